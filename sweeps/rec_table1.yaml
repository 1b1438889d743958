# Ran et al., Table 1.
program: experiments.run
method: grid
metric: {name: holdout/score, goal: maximize}
parameters:
  cells: {values: [mao_vgg, graph_vgg, graph_local_vgg]}
  seeds: {values: [0, 1, 2]}
command:
  - ${env}
  - ${interpreter}
  - -m
  - ${program}
  - +exp=rec/table1
  - logger=wandb
  - ${args_no_hyphens}
