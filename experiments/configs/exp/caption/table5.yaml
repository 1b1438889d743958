# @package _global_
defaults: [caption/_table, _self_]

table:
  name: caption/table5
  title: "Kinghorn et al., Table 5: example descriptions of holiday photos"
  shows: gallery
