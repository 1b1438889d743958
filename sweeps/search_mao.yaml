# A search for mao_onehot, scored on data held back from training.
program: experiments.run
method: bayes
run_cap: 20
metric: {name: holdout/score, goal: maximize}
parameters:
  cells: {value: mao_onehot}
  seeds: {value: 0}
  mao.optimizer.lr: {distribution: log_uniform_values, min: 0.001, max: 0.01}
  mao.model.mmi_weight: {distribution: log_uniform_values, min: 1.0, max: 50.0}
  mao.model.dropout: {distribution: uniform, min: 0.0, max: 0.5}
command:
  - ${env}
  - ${interpreter}
  - -m
  - ${program}
  - +exp=rec/table3
  - holdout=0.15
  - logger=wandb
  - ${args_no_hyphens}
