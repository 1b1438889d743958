# @package _global_
table:
  seeds: [0, 1, 2]
  columns: {accuracy: Accuracy}
  percent: true
  quoted_note: The paper's figures are quoted from Ran et al. 2017, on all of Google's split.
  notes: [An answer is right when its box overlaps the target's by more than 0.5 IoU.]
