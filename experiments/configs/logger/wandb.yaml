wandb: # arguments of wandb.init
  project: ${oc.env:WANDB_PROJECT,deixis}
  entity: ${oc.env:WANDB_ENTITY,null}
