# Ran et al., Table 5.
program: experiments.run
method: grid
metric: {name: holdout/score, goal: maximize}
parameters:
  cells: {values: [probe]}
  seeds: {values: [0, 1, 2]}
command:
  - ${env}
  - ${interpreter}
  - -m
  - ${program}
  - +exp=rec/table5
  - logger=wandb
  - ${args_no_hyphens}
