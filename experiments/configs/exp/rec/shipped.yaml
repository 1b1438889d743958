# @package _global_
defaults: [rec/_table, _self_]

scheme: google
skip_missing_images: true
candidates: detected
holdout: 0.0

attentive:
  data:
    never_see:
      - refcocog/google/val
      - refcocog/umd/val
      - refcocog/umd/test
      - refcoco/unc/val
      - refcoco/unc/testA
      - refcoco/unc/testB

table:
  name: rec/shipped
  title: The shipped locator, which sees no image of any evaluation split
  cells: [best_photo]
  seeds: [0]
