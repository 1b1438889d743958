"""One W&B run for each cell, when the user asks for W&B. The CSV log is always written."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from deixis.errors import InputError
from deixis.files import read_jsonl
from experiments.cells import Cell
from experiments.ranks import is_rank_zero

EXAMPLES = 24


@dataclass(frozen=True)
class Tracker:
    experiment: str
    demo: bool
    output_dir: str
    wandb: dict[str, Any] | None  # the arguments of `wandb.init`


@contextmanager
def tracking(cell: Cell, tracker: Tracker) -> Iterator[Callable[[], list[Any]]]:
    """Yield a maker of Lightning loggers. A cached cell wants none: its curves are replayed."""
    if tracker.wandb is None or not is_rank_zero():
        yield list
        return
    live: list[Any] = []

    def loggers() -> list[Any]:
        from lightning.pytorch.loggers import WandbLogger

        live.append(WandbLogger(experiment=run))
        return live

    with _start(cell, tracker) as run:
        try:
            yield loggers
        except SystemExit:  # by SIGTERM: ask the sweep to hand this trial out again
            run.mark_preempting()
            raise
        for point in [] if live else cell.result()["curves"]:
            run.log(point)
        _publish(run, cell)


def _start(cell: Cell, tracker: Tracker) -> Any:
    import wandb

    assert tracker.wandb is not None
    config = {
        "experiment": tracker.experiment,
        "demo": tracker.demo,
        "cell": cell.name,
        "label": cell.label,
        "seed": cell.seed,
        "recipe": cell.recipe,
    }
    options: dict[str, Any] = {
        "name": cell.title,
        "group": tracker.experiment,
        "dir": tracker.output_dir,
    }
    try:
        run = wandb.init(**options | tracker.wandb, config=config)
    except wandb.Error as error:
        raise InputError(f"W&B did not start: {error}") from error
    run.define_metric("train/*", step_metric="epoch")
    run.define_metric("holdout/epoch_score", step_metric="epoch")
    return run


def _publish(run: Any, cell: Cell) -> None:
    import wandb

    result = cell.result()
    scores = {f"test/{name}": value for name, value in result["metrics"].items()}
    if result["holdout_score"] is not None:
        scores["holdout/score"] = result["holdout_score"]
    run.log({**scores, "examples": _examples(cell)})
    run.summary["result"] = json.dumps(result)  # from which `experiments.collect` makes the table
    artifact = wandb.Artifact(f"predictions-{run.id}", type="predictions")
    for name in ("predictions.jsonl", "result.json"):
        artifact.add_file(str(cell.directory / name))
    run.log_artifact(artifact)


def _examples(cell: Cell) -> Any:
    """A table of predictions, with their boxes drawn where the photo is there."""
    import wandb

    from deixis.drawing import draw_boxes
    from deixis.vision.photos import open_photo

    rows = read_jsonl(cell.directory / "predictions.jsonl")
    photos = [cell.storage.data_dir / row.get("photo", "") for row in rows]
    shown = sorted(zip(rows, photos, strict=True), key=lambda pair: not pair[1].is_file())
    names = ("image_id", "expression", "box", "caption", "label", "attributes", "target")
    columns = [name for name in names if name in rows[0]]
    table = wandb.Table(columns=["photo", *columns])
    for row, path in shown[:EXAMPLES]:
        boxes = [(mention["box"], mention["phrase"]) for mention in row.get("mentions", [])]
        picture = None
        if path.is_file():
            picture = wandb.Image(draw_boxes(open_photo(path), boxes, row.get("size")))
        table.add_data(picture, *(str(row[name]) for name in columns))
    return table
