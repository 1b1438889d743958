# Ran et al., Table 4.
program: experiments.run
method: grid
metric: {name: holdout/score, goal: maximize}
parameters:
  cells: {values: [graph_onehot]}
  seeds: {values: [0]}
command:
  - ${env}
  - ${interpreter}
  - -m
  - ${program}
  - +exp=rec/table4
  - logger=wandb
  - ${args_no_hyphens}
