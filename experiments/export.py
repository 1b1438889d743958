"""Turn a cell's checkpoint into the small file that `--model` takes.

python -m experiments.export OUT/cells/best_photo/0/model.ckpt locator.safetensors
"""

from collections.abc import Sequence
from pathlib import Path

from deixis.errors import InputError
from experiments.entry import run_command


def main(arguments: Sequence[str]) -> None:
    if not arguments or arguments[0] in ("--help", "-h"):
        print(__doc__)
        return
    if len(arguments) != 2 or not arguments[1].endswith(".safetensors"):
        raise InputError(f"Give a checkpoint and a .safetensors file to write.\n{__doc__}")
    from deixis.weights import export_weights, read_weights

    export_weights(read_weights(Path(arguments[0]).expanduser()), Path(arguments[1]).expanduser())


if __name__ == "__main__":
    run_command(main)
