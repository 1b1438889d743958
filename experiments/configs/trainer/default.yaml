# Arguments of Lightning's Trainer. Add any other with +trainer.NAME=VALUE.
accelerator: auto
devices: 1
precision: 32-true
max_epochs: null # in place of each cell's own
