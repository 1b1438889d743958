# A search for best_onehot, scored on data held back from training.
program: experiments.run
method: bayes
run_cap: 20
metric: {name: holdout/score, goal: maximize}
parameters:
  cells: {value: best_onehot}
  seeds: {value: 0}
  attentive.optimizer.lr: {distribution: log_uniform_values, min: 0.001, max: 0.01}
  attentive.model.dropout: {distribution: uniform, min: 0.1, max: 0.5}
  attentive.model.dim: {values: [128, 256]}
command:
  - ${env}
  - ${interpreter}
  - -m
  - ${program}
  - +exp=rec/best
  - holdout=0.15
  - logger=wandb
  - ${args_no_hyphens}
