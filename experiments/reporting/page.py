"""report.html: the table, training curves and examples, in one file with no scripts."""

import base64
import io
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader

from deixis.drawing import COLOURS
from deixis.errors import InputError
from deixis.vision.photos import open_photo
from experiments.reporting.finished import Finished, by_name
from experiments.reporting.galleries import caption_gallery, referring_sections
from experiments.reporting.tables import Table, listing

THUMBNAIL = 400


def render_page(spec: dict[str, Any], table: Table, cells: Sequence[Finished]) -> str:
    groups = by_name(cells)
    firsts = [group[0] for group in groups]
    listings = [Table(title, listing(firsts, name), []) for name, title in spec["listings"].items()]
    environment = Environment(
        loader=PackageLoader("experiments.reporting", "."),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("report.html").render(
        table=table,
        is_gallery=spec["shows"] == "gallery",
        listings=[extra for extra in listings if extra.rows],
        sections=referring_sections(groups),
        gallery=caption_gallery(groups),
        curves=[curve for cell in firsts if (curve := _curve(cell))],
        colours=COLOURS,
        embedded=cache(_embedded),
    )


def _curve(cell: Finished) -> dict[str, Any] | None:
    """The held-out score by epoch, as points of a 100 x 40 drawing."""
    key = "holdout/epoch_score"
    scores = [point[key] for point in cell.result["curves"] if key in point]
    if len(scores) < 2:
        return None
    low, span = min(scores), (max(scores) - min(scores)) or 1
    points = [
        f"{100 * index / (len(scores) - 1):.1f},{40 - 40 * (score - low) / span:.1f}"
        for index, score in enumerate(scores)
    ]
    return {"label": cell.label, "points": " ".join(points), "scores": scores}


def _embedded(path: Path | None) -> str:
    """A data URI. It is empty for a photo that cannot be shown: the results do not need it."""
    if path is None:
        return ""
    try:
        photo = open_photo(path, at_least=THUMBNAIL)
    except InputError:
        return ""
    photo.thumbnail((THUMBNAIL, THUMBNAIL))
    buffer = io.BytesIO()
    photo.save(buffer, "JPEG", quality=80)
    return f"data:image/jpeg;base64,{base64.b64encode(buffer.getvalue()).decode()}"
