"""The files of an output folder."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from deixis.files import atomic, write_json, write_text
from deixis.progress import console
from experiments.cells import RESULT_FORMAT
from experiments.reporting.finished import Finished
from experiments.reporting.formats import as_csv, as_latex, as_markdown
from experiments.reporting.page import render_page
from experiments.reporting.tables import build_table

CELL_FILES = {"predictions": "predictions.jsonl", "checkpoint": "model.ckpt", "log": "metrics.csv"}


def write_outputs(config: dict[str, Any], cells: Sequence[Finished], folder: Path) -> None:
    spec, demo = config["table"], not config["data_dir"]
    table = build_table(spec, cells, demo)
    results = {
        "format_version": RESULT_FORMAT,
        "experiment": spec["name"],
        "demo": demo,
        "cells": [_entry(cell, folder) for cell in cells],
        "config": config,
    }
    write_json(folder / "results.json", results)
    write_text(folder / "table.md", as_markdown(table))
    write_text(folder / "table.csv", as_csv(table))
    write_text(folder / "table.tex", as_latex(table))
    write_text(folder / "report.html", render_page(spec, table, cells))
    print(as_markdown(table))
    console.print(f"Report: {folder / 'report.html'}")


def _entry(cell: Finished, folder: Path) -> dict[str, Any]:
    """A cell's part of results.json. Its files are copied, so that the folder stands alone."""
    entry = {"name": cell.name, "seed": cell.seed, **cell.result, "config": cell.recipe}
    for key, name in CELL_FILES.items():
        relative = f"cells/{cell.name}/{cell.seed}/{name}"
        if cell.directory and (cell.directory / name).exists():
            with atomic(folder / relative) as scratch:
                shutil.copyfile(cell.directory / name, scratch)
            entry[key] = relative
    return entry
