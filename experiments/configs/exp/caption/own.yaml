# @package _global_
defaults: [caption/_table, _self_]

corpus: ${real_or_demo:own,coco}

decoder:
  batch_size: 16
  epochs: ${real_or_demo:20,6}

table:
  name: caption/own
  title: A describer for your own captions
  cells: [best, constant, nearest]
  also: [region, region_attention, neuraltalk, nic, show_attend_tell, adaptive]
