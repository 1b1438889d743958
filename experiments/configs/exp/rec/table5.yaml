# @package _global_
defaults: [rec/_table, _self_]

table:
  name: rec/table5
  title: "Ran et al., Table 5: an object's category from its VGG features"
  cells: [probe]
  columns: {accuracy: Test, accuracy_train: Training}
  quoted:
    probe: {accuracy: 33.4, accuracy_train: 38.4}
  notes: [Each object that an expression refers to is classified once.]
