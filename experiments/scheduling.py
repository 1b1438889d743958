"""Running a list of cells: check them all, prepare them all, then compute each in turn."""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

from filelock import FileLock

from datamodules.cache.keys import digest
from deixis.errors import InputError
from deixis.progress import console
from experiments.cells import Cell
from experiments.ranks import is_rank_zero, launched, world_size
from experiments.tracking import Tracker, tracking

if TYPE_CHECKING:  # a table of finished cells never imports torch
    from datamodules.base import CellData


def run_cells(cells: Sequence[Cell], tracker: Tracker) -> None:
    if launched() and len(cells) > 1:
        raise InputError(
            f"torchrun and srun start one cell a launch, and these are {len(cells)}. "
            f"Add cells=[{cells[0].name}] seeds=[{cells[0].seed}], or use trainer=ddp."
        )
    pending = [cell for cell in cells if not cell.is_finished]
    ranks = world_size(cells[0].trainer)
    loaded = _checked(pending, cells) if pending else {}
    if pending and ranks == 1:
        _prepare(pending, loaded)
    for cell in cells:
        if ranks == 1 or cell not in pending:
            run_cell(cell, tracker, loaded.get(data_key(cell)))
        elif launched():
            run_rank(cell, tracker)
        else:
            from experiments.spawning import spawn

            loaded.clear()
            with _lock(cell):
                if not cell.is_finished:
                    spawn(run_rank, (cell, tracker), ranks)


def run_cell(cell: Cell, tracker: Tracker, data: "CellData | None") -> None:
    """In this process alone. Whoever else wants the same cell waits, and finds it finished."""
    if not is_rank_zero():
        return
    with tracking(cell, tracker) as loggers, nullcontext() if cell.is_finished else _lock(cell):
        if cell.is_finished:
            console.print(f"{cell.title}: cached")
        else:
            from experiments.training import compute

            compute(cell, data, loggers())


def run_rank(cell: Cell, tracker: Tracker) -> None:
    """As one of several ranks, which read their own data and share out the extraction."""
    from torch import distributed

    from experiments.training import compute

    with tracking(cell, tracker) as loggers:
        compute(cell, None, loggers())
    distributed.destroy_process_group()


def _lock(cell: Cell) -> FileLock:
    return FileLock(cell.directory / "lock")


def data_key(cell: Cell) -> str:
    return digest(cell.recipe["data"], cell.recipe.get("checkpoint"))


def _checked(pending: Sequence[Cell], cells: Sequence[Cell]) -> dict[str, Any]:
    """Each cell's data, read. One that cannot be read stops the run, naming those that can."""
    from experiments.building import read_data

    loaded: dict[str, Any] = {}
    for cell in pending:
        try:
            loaded[data_key(cell)] = loaded.get(data_key(cell)) or read_data(cell)
        except InputError as error:
            loaded[data_key(cell)] = error
    errors = {c.name: e for c in pending if isinstance(e := loaded[data_key(c)], InputError)}
    if not errors:
        return loaded
    causes = "\n".join(dict.fromkeys(map(str, errors.values())))
    working = ",".join(dict.fromkeys(cell.name for cell in cells if cell.name not in errors))
    advice = f"\nThat stops {', '.join(errors)}. The others run with 'cells=[{working}]'."
    raise InputError(causes + (advice if working else ""))


def _prepare(pending: Sequence[Cell], loaded: dict[str, Any]) -> None:
    """Extract features and build every model, so that nothing fails after training has begun."""
    from experiments.building import build_module, build_trainer

    device = build_trainer(pending[0], logger=False).strategy.root_device
    for data in loaded.values():
        data.encode(device)
    for cell in list({cell.name: cell for cell in pending}.values())[1:]:
        if cell.recipe["epochs"]:
            build_module(cell, loaded[data_key(cell)])
