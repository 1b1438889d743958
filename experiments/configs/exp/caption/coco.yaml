# @package _global_
defaults: [caption/_table, _self_]

corpus: coco

decoder:
  epochs: ${real_or_demo:5,6}

table:
  name: caption/coco
  title: Describing COCO's photos from their pixels
  notes: ["CHAIR is the share of named objects that are not there, on the photos that have boxes."]
