wandb: null # nothing leaves the machine
