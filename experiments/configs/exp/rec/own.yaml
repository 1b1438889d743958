# @package _global_
defaults: [rec/_table, _self_]

dataset: ${real_or_demo:expressions.csv,refcocog}

attentive:
  data: {further: [], min_count: 1}
  batch_size: 16
  epochs: ${real_or_demo:20,6}

table:
  name: rec/own
  title: A locator for your own expressions
  cells: [best_photo, largest_box]
  also: [best_onehot, graph_onehot, graph_vgg, mao_onehot, mao_vgg]
  seeds: [0]
