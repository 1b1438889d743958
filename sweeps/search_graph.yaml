# A search for graph_onehot, scored on data held back from training.
program: experiments.run
method: bayes
run_cap: 20
metric: {name: holdout/score, goal: maximize}
parameters:
  cells: {value: graph_onehot}
  seeds: {value: 0}
  graph.optimizer.lr: {distribution: log_uniform_values, min: 0.001, max: 0.03}
  graph.model.word_dropout: {distribution: uniform, min: 0.0, max: 0.3}
  graph.model.latent: {values: [sample, max, marginal]}
command:
  - ${env}
  - ${interpreter}
  - -m
  - ${program}
  - +exp=rec/table3
  - holdout=0.15
  - logger=wandb
  - ${args_no_hyphens}
