# @package _global_
defaults: [caption/_table, _self_]

corpus: nyuv2

table:
  name: caption/nyuv2
  title: "Kinghorn et al., section 4.2.2.2: describing rooms, having read only COCO"
