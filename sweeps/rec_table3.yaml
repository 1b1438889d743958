# Ran et al., Table 3.
program: experiments.run
method: grid
metric: {name: holdout/score, goal: maximize}
parameters:
  cells: {values: [mao_vgg, graph_vgg, mao_onehot, graph_onehot]}
  seeds: {values: [0, 1, 2]}
command:
  - ${env}
  - ${interpreter}
  - -m
  - ${program}
  - +exp=rec/table3
  - logger=wandb
  - ${args_no_hyphens}
