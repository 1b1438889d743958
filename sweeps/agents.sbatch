#!/usr/bin/env bash
# An array of W&B agents, which may share one cache. From the checkout:
#   DEIXIS_DATA_DIR=DIR sbatch --array=1-8 --gpus=1 sweeps/agents.sbatch ENTITY/PROJECT/SWEEP_ID
#SBATCH --job-name=deixis-agent
#SBATCH --array=1-4
#SBATCH --time=04:00:00
#SBATCH --requeue
#SBATCH --signal=B:USR1@60
#SBATCH --open-mode=append
set -euo pipefail

# Trials run as `python`, so the environment must come first on the path.
PATH="$(cd "$(dirname "${PYTHON:-.venv/bin/python}")" && pwd):$PATH"
trap 'scontrol requeue "$SLURM_JOB_ID"' USR1
srun wandb agent --forward-signals "$1" &
wait $!
