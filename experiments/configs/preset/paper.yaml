# @package _global_
# The sizes and the training text of Kinghorn et al. They want a GPU.
backbone: ${real_or_demo:torchvision/alexnet,thumbnail}
detector: ${real_or_demo:owlvit,demo} # the 200 names of ILSVRC13

corpora:
  iapr:
    reads: [iaprtc12, saiapr_tc-12, wlist100.txt, coco, dataset_coco.json]
    data: {coco_text: "${coco_split}"}

captions:
  data: {training_keywords: nouns_and_adjectives}

decoder:
  module: {decay: false}
  model: {dim: 1000, beam: 10}
  optimizer: {_target_: torch.optim.Adadelta, lr: 1.0, rho: 0.95, weight_decay: 0.0, fused: null}
  batch_size: 80
  epochs: 20

rcnn:
  data:
    train: {limit: null}
    backbone: ${backbone}
    proposals: 2000
