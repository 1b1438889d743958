# @package _global_
table:
  name: caption/detector
  title: "Kinghorn et al., section 3.1: detecting objects"
  cells: [detr, owlvit, rcnn]
  columns: {mAP: mAP, mAP_50: mAP at IoU 0.5}
  notes: [OWL-ViT is prompted with the data set's own category names.]
