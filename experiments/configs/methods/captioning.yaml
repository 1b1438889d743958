# @package _global_
# Kinghorn et al. 2018, and the captioner that goes beyond it.

corpus: iapr # one of `corpora`; each experiment names its own
keywords: pixels # or region_labels
coco_split: val2017 # val2017, val2014 or karpathy
manifest: captions.csv # under data_dir, for corpus=own
person_checkpoint: null # a trained attribute LSTM; null names attributes zero-shot
object_checkpoint: null
needs_pixels: [neuraltalk, nic, show_attend_tell, adaptive]

corpora:
  iapr:
    reads: [iaprtc12, saiapr_tc-12, wlist100.txt]
    data:
      test_size: ${real_or_demo:2400,60}
      holdout_size: ${real_or_demo:600,30}
      coco_text: null
  coco:
    reads: [coco, dataset_coco.json]
    data: {split: "${coco_split}"}
  nyuv2:
    reads: [nyuv2, coco, dataset_coco.json]
    data: {coco_text: "${coco_split}"}
  own:
    reads: ["${manifest}"]
    data: {manifest: "${manifest}", split: "${split}", min_count: 2}

chosen_corpus: ${corpora.${corpus}}

captions:
  module: {_target_: lightning_modules.captioning.CaptionModule}
  data:
    _target_: datamodules.corpora.caption_data
    corpus: ${corpus}
    keywords: ${keywords}
    training_keywords: stages
    detector: ${detectors.${detector}}
    encoder: ${encoder}
    backbone: ${backbone}
    attribute_checkpoints: {person: "${person_checkpoint}", object: "${object_checkpoint}"}
    skip_missing_images: ${skip_missing_images}

decoder:
  model:
    dim: ${real_or_demo:256,48}
    dropout: ${real_or_demo:0.25,0.2}
    beam: 3
    length_power: 0.7
  optimizer:
    _target_: torch.optim.AdamW
    lr: ${real_or_demo:0.003,0.006}
    weight_decay: 0.05
    fused: true
  batch_size: ${real_or_demo:80,16}
  epochs: ${real_or_demo:8,20}
  matmul_precision: {training: medium, prediction: medium}

consensus:
  data: {inputs: keywords+gist, training_keywords: boxes}
  model:
    _target_: deixis.captioning.best.ConsensusCaptioner
    topics: 6144
    nearest_topics: ${real_or_demo:6,1}
    samples: 48
    temperature: 0.7
    neighbours: 0
  keep_best: false
  matmul_precision: {prediction: highest} # as `deixis describe` runs it

recipes:
  region:
    label: Region-based, fixed vector
    use: [captions, chosen_corpus, decoder]
    model: {_target_: deixis.captioning.seq2seq.Seq2Seq}
  region_attention:
    label: Region-based, attention
    use: [captions, chosen_corpus, decoder]
    model: {_target_: deixis.captioning.seq2seq.Seq2Seq, attention: true}
  best:
    label: Attention with consensus
    use: [captions, chosen_corpus, decoder, consensus]
  neuraltalk:
    label: NeuralTalk
    use: [captions, chosen_corpus, decoder]
    data: {inputs: vector}
    model: {_target_: deixis.captioning.holistic.NeuralTalk}
  nic:
    label: NIC
    use: [captions, chosen_corpus, decoder]
    data: {inputs: vector}
    model: {_target_: deixis.captioning.holistic.Nic}
  show_attend_tell:
    label: Show, Attend and Tell
    use: [captions, chosen_corpus, decoder]
    data: {inputs: grid}
    model: {_target_: deixis.captioning.holistic.ShowAttendTell}
  adaptive:
    label: Adaptive Attention
    use: [captions, chosen_corpus, decoder]
    data: {inputs: grid}
    model: {_target_: deixis.captioning.holistic.AdaptiveAttention}
  constant:
    label: One constant sentence
    use: [captions, chosen_corpus]
    data: {inputs: nothing}
    model: {_target_: deixis.captioning.controls.ConstantCaption}
  nearest:
    label: Nearest training caption
    use: [captions, chosen_corpus]
    model: {_target_: deixis.captioning.controls.NearestCaption}
  scene:
    label: Scene classifier
    use: [captions, chosen_corpus]
    module: {_target_: lightning_modules.scene.SceneModule}
    data: {_target_: datamodules.photo_scenes.SceneData}
    model: {_target_: deixis.captioning.zero_shot.SceneClassifier}
