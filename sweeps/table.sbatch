#!/usr/bin/env bash
# A whole table on one node. From the checkout, with your cluster's own options first:
#   sbatch --gpus=4 sweeps/table.sbatch +exp=table3 data_dir=DIR trainer=ddp
# Or one cell on many nodes, with a task for each GPU:
#   sbatch --nodes=2 --ntasks-per-node=4 --gpus-per-node=4 sweeps/table.sbatch +exp=table3 cells=graph_vgg seeds=0
#SBATCH --job-name=deixis
#SBATCH --time=04:00:00
#SBATCH --requeue
#SBATCH --signal=B:USR1@60
#SBATCH --open-mode=append
set -euo pipefail

# Near the time limit, go back into the queue. The same command resumes from its last epoch.
trap 'scontrol requeue "$SLURM_JOB_ID"' USR1
srun --kill-on-bad-exit "${PYTHON:-.venv/bin/python}" -m experiments.run "$@" &
wait $!
