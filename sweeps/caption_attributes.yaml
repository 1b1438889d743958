# Kinghorn et al., attributes.
program: experiments.run
method: grid
metric: {name: holdout/score, goal: maximize}
parameters:
  cells: {values: [object_lstm, object_linear, object_frequent, person_lstm, person_linear, person_frequent]}
  seeds: {values: [0, 1, 2]}
command:
  - ${env}
  - ${interpreter}
  - -m
  - ${program}
  - +exp=caption/attributes
  - logger=wandb
  - ${args_no_hyphens}
