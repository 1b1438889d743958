# Kinghorn et al., detectors.
program: experiments.run
method: grid
metric: {name: holdout/score, goal: maximize}
parameters:
  cells: {values: [detr, owlvit, rcnn]}
  seeds: {values: [0]}
command:
  - ${env}
  - ${interpreter}
  - -m
  - ${program}
  - +exp=caption/detector
  - logger=wandb
  - ${args_no_hyphens}
