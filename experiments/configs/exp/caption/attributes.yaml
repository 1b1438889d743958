# @package _global_
table:
  name: caption/attributes
  title: "Kinghorn et al., section 4.2.1: predicting attributes"
  cells: [object_lstm, object_linear, object_frequent, person_lstm, person_linear, person_frequent]
  seeds: [0, 1, 2]
  columns: {Bleu_1: BLEU-1, mean_f1: Mean F1}
  listings: {f1: F1 of each attribute}
  quoted:
    object_lstm: {Bleu_1: 0.62}
    person_lstm: {Bleu_1: 0.61}
  quoted_note: The paper's figures are quoted from Kinghorn et al. 2018.
  notes: [Mean F1 is over the attributes that the test has. Ambiguous labels do not count.]
