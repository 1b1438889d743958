# @package _global_
defaults: [rec/_table, _self_]

table:
  name: rec/table2
  title: "Ran et al., Table 2: expressions that need a relation"
  cells: [mao_vgg, graph_vgg, graph_local_vgg]
  also: [mao_onehot, graph_onehot, graph_local_onehot, largest_box]
  columns: {accuracy: All, accuracy_set_a: Set A, accuracy_set_b: Set B}
  quoted:
    mao_vgg: {accuracy_set_a: 67.80, accuracy_set_b: 32.69, accuracy: 40.10}
    graph_vgg: {accuracy_set_a: 86.48, accuracy_set_b: 50.00, accuracy: 44.01}
    graph_local_vgg: {accuracy_set_a: 40.47, accuracy_set_b: 27.02, accuracy: 34.67}
  notes:
    - An answer is right when its box overlaps the target's by more than 0.5 IoU.
    - Set A is training examples and set B test examples. The paper's sets were never published.
      Unless relational_ids names them, ours are a proxy, the expressions with a relation whose
      photo has another object of the target's category.
