"""Saves the gradient of a cell's first step: `torchrun -m ... FILE OVERRIDES`."""

import sys
from dataclasses import replace

import torch
from lightning import Callback

from experiments.building import build_module, build_trainer, read_data
from experiments.cells import plan_cells
from experiments.config import load_config


class SaveGradient(Callback):
    def __init__(self):
        self.gradient = None

    def on_before_optimizer_step(self, trainer, module, optimizer):
        self.gradient = torch.cat(
            [p.grad.flatten() for p in module.parameters() if p.grad is not None]
        )


def first_gradient(overrides):
    (cell,) = plan_cells(load_config([*overrides, "seeds=0"]))
    cell, saver = replace(cell, recipe=cell.recipe | {"batch_size": 12}), SaveGradient()
    options = {
        "max_steps": 1,
        "limit_val_batches": 0,
        "logger": False,
        "enable_checkpointing": False,
    }
    trainer, data = build_trainer(cell, callbacks=[saver], **options), read_data(cell)
    data.encode(trainer.strategy.root_device)
    data.batch_size, data.parts["train"] = 12, data.parts["train"][:12]
    trainer.fit(build_module(cell, data), datamodule=data)
    return saver.gradient.cpu()


# With nothing random, so that ranks and one process see the same numbers.
CASES = [
    ["+exp=table3", "cells=graph_onehot", "graph.model.latent=max", "graph.model.word_dropout=0"],
    ["+exp=table3", "cells=mao_onehot", "mao.model.dropout=0", "mao.model.negatives=9"],
    [
        "+exp=rec/best",
        "cells=best_photo",
        *(
            f"attentive.model.{rate}=0"
            for rate in ("dropout", "word_dropout", "mirror", "unknown_rate")
        ),
    ],
    ["+exp=table5", "probe.model.dropout=0"],
    ["+exp=caption/table4", "cells=region_attention", "decoder.model.dropout=0"],
    ["+exp=caption/table4", "cells=show_attend_tell", "decoder.model.dropout=0"],
    ["+exp=caption/attributes", "cells=object_lstm", "attribute_lstm.model.dropout=0"],
    ["+exp=caption/detector", "cells=rcnn"],
]

if __name__ == "__main__":
    gradients = [first_gradient([*case, *sys.argv[2:]]) for case in CASES]
    if torch.distributed.get_rank() == 0:
        torch.save(gradients, sys.argv[1])
    torch.distributed.destroy_process_group()
