"""The commands and their options."""

import json
from pathlib import Path
from typing import Annotated

import typer

from deixis.errors import InputError

app = typer.Typer(
    help="Connect words to regions of a picture. Boxes are x1,y1,x2,y2 in pixels.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

Photo = Annotated[Path | None, typer.Argument(metavar="PHOTO", show_default=False)]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
Draw = Annotated[Path | None, typer.Option(help="Draw the answer here; for many, a folder.")]
Model = Annotated[Path | None, typer.Option(help="Your own .safetensors or model.ckpt.")]
Boxes = Annotated[Path | None, typer.Option(help='Your own boxes: JSON [{"box", "label"}].')]
Batch = Annotated[Path | None, typer.Option(help="A JSONL or CSV file, one question a row.")]


@app.command()
def locate(
    photo: Photo = None,
    expression: Annotated[str | None, typer.Argument(metavar="EXPRESSION")] = None,
    boxes: Boxes = None,
    batch: Batch = None,
    as_json: AsJson = False,
    draw: Draw = None,
    model: Model = None,
) -> None:
    """Find the region that an expression means. Batch rows: image, expression, boxes."""
    from deixis.cli.answering import answer_all, questions

    rows = questions(batch, photo, boxes, expression=expression)
    from deixis.photo.locator import Locator

    ask = Locator(model).locate
    answer_all(rows, lambda r: ask(r["image"], r.get("expression", ""), r["boxes"]), as_json, draw)


@app.command()
def refer(
    photo: Photo = None,
    box: Annotated[str | None, typer.Option(metavar="X1,Y1,X2,Y2")] = None,
    boxes: Boxes = None,
    batch: Batch = None,
    as_json: AsJson = False,
    draw: Draw = None,
    model: Model = None,
) -> None:
    """Say words that single a region out. Batch rows: image, box, boxes."""
    from deixis.cli.answering import answer_all, questions
    from deixis.manifests import box_of

    rows = questions(batch, photo, boxes, box=box)
    from deixis.photo.locator import Locator

    ask = Locator(model).refer
    answer_all(rows, lambda r: ask(r["image"], box_of(r), r["boxes"]), as_json, draw)


@app.command()
def describe(
    photos: Annotated[list[Path], typer.Argument(metavar="PHOTO...", help="Files or folders.")],
    as_json: AsJson = False,
    draw: Draw = None,
    model: Model = None,
) -> None:
    """Describe photos, with their objects, attributes and scene."""
    from deixis.cli.answering import answer_all, photos_in

    rows = photos_in(photos)
    from deixis.photo.describer import Describer

    ask = Describer(model).describe
    answer_all(rows, lambda row: ask(row["image"]), as_json, draw)


@app.command()
def score(predictions: Path, references: Path, as_json: AsJson = False) -> None:
    """COCO's caption metrics. Reads COCO's files, or {"id": ["text", ...]}."""
    from deixis.metrics.files import read_pairs

    pairs = read_pairs(predictions, references)
    from deixis.metrics.coco import caption_scores

    print(json.dumps(caption_scores(*pairs), indent=None if as_json else 1))


@app.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
    host: Annotated[str, typer.Option(help="Any but loopback needs a token.")] = "127.0.0.1",
    token: Annotated[str | None, typer.Option(envvar="DEIXIS_TOKEN")] = None,
    model: Annotated[list[Path] | None, typer.Option(help="Your own locator or describer.")] = None,
) -> None:
    """Serve a page, and locate, describe and refer over HTTP."""
    from deixis.server.guard import is_loopback

    if not token and not is_loopback(host):
        raise InputError(f"Others can reach {host!r}, so it needs --token or DEIXIS_TOKEN.")
    from deixis.server.app import run_server

    run_server(host, port, token, model or [])
