# Arguments of Lightning's Trainer. Add any other with +trainer.NAME=VALUE.
accelerator: auto
devices: 1
num_nodes: 1 # more need torchrun or srun, which set it themselves
precision: 32-true # or bf16-mixed, 16-mixed
max_epochs: null # in place of each cell's own
