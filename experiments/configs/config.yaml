defaults:
  - _self_
  - methods/referring
  - methods/captioning
  - methods/vision
  - trainer: default
  - logger: csv
  - preset: default

# Where things are. With no data_dir, experiments run on demo scenes.
data_dir: ${oc.env:DEIXIS_DATA_DIR,null}
cache_dir: ${oc.env:DEIXIS_CACHE_DIR,'~/.cache/deixis'}
output_dir: null # outputs/EXPERIMENT

# What to run. Null means what the experiment names.
cells: null
seeds: null
checkpoint: null # score this model.ckpt, with no training
skip_missing_images: false

# Pretrained networks: timm or transformers hub names.
backbone: ${real_or_demo:timm/vgg16.tv_in1k,thumbnail}
encoder: ${real_or_demo:google/siglip-base-patch16-224,demo}
detector: ${real_or_demo:detr,demo} # one of `detectors`

# An experiment fills this in.
table:
  name: null
  title: null
  cells: []
  also: [] # allowed in `cells`, and not run by default
  seeds: [0]
  shows: metrics # or gallery, or the name of a listing
  columns: {}
  percent: false
  listings: {} # further ones for report.html
  quoted: {}
  quoted_note: null
  notes: []
