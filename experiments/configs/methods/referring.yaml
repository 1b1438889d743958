# @package _global_
# Ran et al. 2017, and the models that go beyond it.

dataset: refcocog # refcocog, refcoco, refcoco+, or the name of a manifest or Parquet folder
scheme: null # google or umd for RefCOCOg, unc for the others; null takes the first
split: val
candidates: annotated # annotated, multibox or detected
word_vectors: null # a word2vec file or hub name; null trains them on the training text
relational_ids: null # a file of sentence ids, in place of the rule for Table 2's sets
holdout: 0.05 # the share of training images that picks checkpoints

references:
  reads:
    - ${dataset}
    - refcocog
    - refcoco
    - refcoco+
    - google_refexp
    - coco/annotations/instances_train2014.json
    - coco/train2014
    - train2014
    - images/mscoco/images/train2014
  data:
    dataset: ${dataset}
    scheme: ${scheme}
    split: ${split}
    holdout: ${holdout}
    skip_missing_images: ${skip_missing_images}

expressions:
  data:
    _target_: datamodules.referring.ReferringData
    features: onehot
    candidates: ${candidates}
    detector: ${detectors.${detector}}
    word_vectors: ${word_vectors}
    relational_ids: ${relational_ids}

vgg:
  data: {features: cnn, backbone: "${backbone}"}
  model: {feature_dropout: 0.5}
  module:
    lr_factors: {fc8: 0.001}

graph:
  module: {_target_: lightning_modules.graph.GraphModule}
  model:
    _target_: deixis.referring.graph.GraphModel
    dim: ${real_or_demo:300,64}
    latent: sample # sample, max or marginal
    margin: 1.0
    word_dropout: 0.1
  optimizer: {_target_: torch.optim.Adam, lr: 0.01, fused: true}
  batch_size: 16
  epochs: ${real_or_demo:10,6}

mao:
  module: {_target_: lightning_modules.referring.ReferringModule}
  data:
    pad_by: words
    min_count: 4
  model:
    _target_: deixis.referring.mao.MaoModel
    dim: ${real_or_demo:128,48}
    objective: mmi # likelihood or mmi
    mmi_weight: 20.0
    negatives: 3
    dropout: 0.2
  optimizer: {_target_: torch.optim.Adam, lr: 0.004, fused: true}
  batch_size: 32
  epochs: 6
  matmul_precision: {training: medium, prediction: medium}

mao_on_vgg: # in place of the same settings of `mao` and `vgg`
  data: {min_count: 2}
  module:
    lr_factors: {fc8: 0.003}
  epochs: ${real_or_demo:14,6}

attentive:
  module:
    _target_: lightning_modules.referring.ReferringModule
    lr_factors: {rescoring: 3.0}
  data:
    _target_: datamodules.grounding.GroundingData
    further: [refcoco]
    never_see: []
  model:
    _target_: deixis.referring.attentive.AttentiveModel
    dim: ${real_or_demo:128,32}
    dropout: 0.3
    word_dropout: 0.1
    mirror: 0.5
    unknown_rate: 0.03
    shortlist: 4
  optimizer: {_target_: torch.optim.AdamW, lr: 0.004, weight_decay: 0.05, fused: true}
  batch_size: 64
  epochs: 12
  keep_best: false
  matmul_precision: {training: medium}

probe:
  module: {_target_: lightning_modules.probe.ProbeModule}
  data: {_target_: datamodules.probe.ProbeData, backbone: "${backbone}"}
  model: {_target_: deixis.referring.probe.Probe, hidden: 512, dropout: 0.5}
  optimizer: {_target_: torch.optim.Adam, lr: 0.001, fused: true}
  batch_size: 64
  epochs: ${real_or_demo:20,5}

recipes:
  graph_onehot:
    label: Graph, one-hot
    use: [references, expressions, graph]
  graph_vgg:
    label: Graph, VGG
    use: [references, expressions, graph, vgg]
  graph_local_onehot:
    label: Graph with no global score, one-hot
    use: [references, expressions, graph]
    model: {global_score: false}
  graph_local_vgg:
    label: Graph with no global score, VGG
    use: [references, expressions, graph, vgg]
    model: {global_score: false}
  graph_vgg_shuffled:
    label: Graph, VGG features shuffled among objects
    use: [references, expressions, graph, vgg]
    data: {features: shuffled}
  mao_onehot:
    label: Mao et al., one-hot
    use: [references, expressions, mao]
  mao_vgg:
    label: Mao et al., VGG
    use: [references, expressions, mao, vgg, mao_on_vgg]
  largest_box:
    label: The largest box
    use: [references, expressions]
    module: {_target_: lightning_modules.referring.ReferringModule}
    model: {_target_: deixis.referring.controls.LargestBox}
  probe:
    label: Two layers on VGG features
    use: [references, probe]
  best_onehot:
    label: Attentive graph, no pixels
    use: [references, expressions, attentive]
  best_photo:
    label: Attentive graph, with pixels
    use: [references, expressions, attentive]
    data: {encoder: "${encoder}"}
