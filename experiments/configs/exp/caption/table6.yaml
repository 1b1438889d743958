# @package _global_
defaults: [caption/_table, _self_]

corpus: nyuv2

table:
  name: caption/table6
  title: "Kinghorn et al., Table 6: example descriptions of rooms"
  shows: gallery
