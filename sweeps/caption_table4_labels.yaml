# Kinghorn et al., Table 4, from region labels.
program: experiments.run
method: grid
metric: {name: holdout/score, goal: maximize}
parameters:
  cells: {values: [region, constant, nearest]}
  seeds: {values: [0]}
command:
  - ${env}
  - ${interpreter}
  - -m
  - ${program}
  - +exp=caption/table4
  - keywords=region_labels
  - logger=wandb
  - ${args_no_hyphens}
