# @package _global_
defaults: [rec/_table, _self_]

table:
  name: rec/table1
  title: "Ran et al., Table 1: the graph model against the baseline"
  cells: [mao_vgg, graph_vgg, graph_local_vgg]
  also: [mao_onehot, graph_onehot, graph_local_onehot, largest_box]
  quoted:
    mao_reported: {label: "Mao et al., as they report it", accuracy: 42.50}
    mao_vgg: {accuracy: 40.01}
    graph_vgg: {accuracy: 44.01}
    graph_local_vgg: {accuracy: 34.67}
