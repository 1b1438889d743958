# @package _global_
# The vision stages of Kinghorn et al. 2018.

detectors:
  detr: {backend: detr, model: facebook/detr-resnet-50, side: 480, min_score: 0.6}
  owlvit: {backend: owlvit, model: google/owlvit-base-patch32, prompts: ilsvrc13, min_score: 0.12}
  rcnn: {backend: rcnn, model: null, min_score: 0.5}
  demo: {backend: demo, model: shapes}

boxes:
  module: {_target_: lightning_modules.detector.DetectorModule}
  data:
    _target_: datamodules.coco_boxes.CocoBoxData
    test: # paths under data_dir
      boxes: coco/annotations/instances_val2017.json
      photos: coco/val2017
      limit: ${real_or_demo:null,8}
    skip_missing_images: ${skip_missing_images}
  reads: ["${boxes.data.test.boxes}", "${boxes.data.test.photos}"]

rcnn:
  data:
    train:
      boxes: coco/annotations/instances_train2014.json
      photos: coco/train2014
      limit: ${real_or_demo:400,120}
    backbone: ${real_or_demo:'timm/resnet18.a1_in1k@112',thumbnail}
    proposals: 200
  reads:
    - ${boxes.data.test.boxes}
    - ${boxes.data.test.photos}
    - ${rcnn.data.train.boxes}
    - ${rcnn.data.train.photos}
  model: {_target_: deixis.detection.rcnn.RcnnHead, positive_weight: 10.0}
  optimizer: {_target_: torch.optim.AdamW, lr: 0.002, weight_decay: 1.0, fused: true}
  batch_size: 8
  epochs: 10

objects:
  reads: [imagenet_attributes]
  module: {_target_: lightning_modules.attributes.AttributeModule}
  data:
    _target_: datamodules.imagenet_attributes.ImageNetAttributeData
    skip_missing_images: ${skip_missing_images}

people:
  reads: [pubfig, lfw, lfw_attributes.txt]
  module: {_target_: lightning_modules.attributes.AttributeModule}
  data:
    _target_: datamodules.pubfig.PubFigData
    skip_missing_images: ${skip_missing_images}

attribute_lstm:
  data: {backbone: "${backbone}"}
  model:
    _target_: deixis.captioning.attributes.AttributeLstm
    dim: ${real_or_demo:256,64}
    dropout: ${real_or_demo:0.5,0.1}
    beam: 3
    length_power: 1.0
    ambiguous_rate: 0.0 # higher trades BLEU for F1
  optimizer: {_target_: torch.optim.AdamW, lr: "${real_or_demo:0.001,0.01}", fused: true}
  batch_size: 32
  epochs: ${real_or_demo:30,12}

attribute_linear:
  data: {backbone: "${backbone}"}
  model: {_target_: deixis.captioning.attributes.LinearAttributes, dropout: 0.5}
  optimizer: {_target_: torch.optim.AdamW, lr: "${real_or_demo:0.001,0.01}", fused: true}
  batch_size: 32
  epochs: ${real_or_demo:30,12}

attribute_frequent:
  model: {_target_: deixis.captioning.attributes.FrequentAttributes}

recipes:
  detr:
    label: DETR
    use: [boxes]
    model: {_target_: deixis.detection.pretrained.PretrainedDetector, detector: "${detectors.detr}"}
  owlvit:
    label: OWL-ViT
    use: [boxes]
    model: {_target_: deixis.detection.pretrained.PretrainedDetector, detector: "${detectors.owlvit}"}
  rcnn: {label: R-CNN, use: [boxes, rcnn]}
  object_lstm: {label: "Objects, LSTM", use: [objects, attribute_lstm]}
  object_linear: {label: "Objects, linear", use: [objects, attribute_linear]}
  object_frequent: {label: "Objects, most frequent", use: [objects, attribute_frequent]}
  person_lstm: {label: "People, LSTM", use: [people, attribute_lstm]}
  person_linear: {label: "People, linear", use: [people, attribute_linear]}
  person_frequent: {label: "People, most frequent", use: [people, attribute_frequent]}
