# @package _global_
table:
  name: rec/table4
  title: "Ran et al., Table 4: the words that score highest with each category"
  cells: [graph_onehot]
  shows: words
