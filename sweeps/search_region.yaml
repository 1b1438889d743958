# A search for region, scored on data held back from training.
program: experiments.run
method: bayes
run_cap: 20
metric: {name: holdout/score, goal: maximize}
parameters:
  cells: {value: region}
  seeds: {value: 0}
  decoder.optimizer.lr: {distribution: log_uniform_values, min: 0.0005, max: 0.01}
  decoder.model.dropout: {distribution: uniform, min: 0.1, max: 0.5}
  decoder.model.length_power: {distribution: uniform, min: 0.3, max: 1.2}
command:
  - ${env}
  - ${interpreter}
  - -m
  - ${program}
  - +exp=caption/table4
  - keywords=region_labels
  - logger=wandb
  - ${args_no_hyphens}
