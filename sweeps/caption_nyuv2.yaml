# Kinghorn et al. on NYUv2. Table 6 shows the same cells.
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
  - +exp=caption/nyuv2
  - logger=wandb
  - ${args_no_hyphens}
