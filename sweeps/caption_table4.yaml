# Kinghorn et al., Table 4. Table 5 shows the same cells.
program: experiments.run
method: grid
metric: {name: holdout/score, goal: maximize}
parameters:
  cells: {values: [region, neuraltalk, nic, show_attend_tell, adaptive, constant, nearest]}
  seeds: {values: [0]}
command:
  - ${env}
  - ${interpreter}
  - -m
  - ${program}
  - +exp=caption/table4
  - logger=wandb
  - ${args_no_hyphens}
