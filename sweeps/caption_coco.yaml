# Captions of COCO's photos.
program: experiments.run
method: grid
metric: {name: holdout/score, goal: maximize}
parameters:
  cells: {values: [region, neuraltalk, nic, show_attend_tell, adaptive, constant, nearest]}
  seeds: {values: [0]}
command:
  - ${env}
  - ${interpreter}
  - -m
  - ${program}
  - +exp=caption/coco
  - logger=wandb
  - ${args_no_hyphens}
