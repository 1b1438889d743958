# The captioner beyond the paper.
program: experiments.run
method: grid
metric: {name: holdout/score, goal: maximize}
parameters:
  cells: {values: [region, best, constant, nearest]}
  seeds: {values: [0]}
command:
  - ${env}
  - ${interpreter}
  - -m
  - ${program}
  - +exp=caption/best
  - logger=wandb
  - ${args_no_hyphens}
