# @package _global_
defaults: [rec/_table, _self_]

table:
  name: rec/best
  title: "Beyond Ran et al.: attention, richer geometry and pixels"
  cells: [graph_onehot, best_onehot, best_photo]
  also: [largest_box]
  seeds: [0]
