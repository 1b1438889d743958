defaults: [default, _self_]

devices: auto # every GPU; on a CPU, give a number
