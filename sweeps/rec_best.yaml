# The referring models beyond the paper.
program: experiments.run
method: grid
metric: {name: holdout/score, goal: maximize}
parameters:
  cells: {values: [graph_onehot, best_onehot, best_photo]}
  seeds: {values: [0]}
command:
  - ${env}
  - ${interpreter}
  - -m
  - ${program}
  - +exp=rec/best
  - logger=wandb
  - ${args_no_hyphens}
