# @package _global_
defaults: [caption/_table, _self_]

consensus:
  model: {neighbours: 24}

table:
  name: caption/best
  title: "Beyond Kinghorn et al.: describing by consensus"
  cells: [region, best, constant, nearest]
  also: [region_attention]
