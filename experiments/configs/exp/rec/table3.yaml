# @package _global_
defaults: [rec/_table, _self_]

table:
  name: rec/table3
  title: "Ran et al., Table 3: VGG features against one-hot categories"
  cells: [mao_vgg, graph_vgg, mao_onehot, graph_onehot]
  also: [graph_local_vgg, graph_local_onehot, graph_vgg_shuffled, largest_box]
  quoted:
    mao_vgg: {accuracy: 40.10}
    graph_vgg: {accuracy: 44.01}
    mao_onehot: {accuracy: 57.69}
    graph_onehot: {accuracy: 61.77}
