"""Choosing the examples that a report shows. The choice is by rule, never by looks."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from deixis.boxes import hits
from deixis.files import Row
from experiments.reporting.finished import Finished

PAIRS = (  # Figures 5-8 of Ran et al.
    ("mao_vgg", "graph_vgg"),
    ("mao_onehot", "graph_onehot"),
    ("graph_vgg", "graph_onehot"),
    ("graph_local_vgg", "graph_vgg"),
    ("graph_local_onehot", "graph_onehot"),
    ("graph_onehot", "best_onehot"),
    ("best_onehot", "best_photo"),
)
EXAMPLES_PER_SECTION = 3
GALLERY_SIZE = 8


class Comparison(NamedTuple):
    photo: Path | None
    answers: list[tuple[str, Row, bool]]  # system, its prediction, and whether that is right


class GalleryItem(NamedTuple):
    image_id: int
    photo: Path | None
    sentences: list[tuple[str, str]]  # system and sentence, the reference first
    keywords: list[str]


def referring_sections(groups: Sequence[Sequence[Finished]]) -> dict[str, list[Comparison]]:
    """Wins and failures of each pair of systems, or of each system that is in no pair."""
    cells = {group[0].name: group[0] for group in groups if group[0].predicts("mentions")}
    pairs = [[cells[name] for name in pair] for pair in PAIRS if cells.keys() >= set(pair)]
    paired = {cell.name for pair in pairs for cell in pair}
    sections = {}
    for systems in pairs + [[cell] for name, cell in cells.items() if name not in paired]:
        first, last = systems[0].label, systems[-1].label
        outcomes: dict[tuple[bool, ...], str] = {
            (True,): f"{last}: right",
            (False,): f"{last}: wrong",
        }
        if len(systems) == 2:
            outcomes = {
                (False, True): f"“{last}” is right where “{first}” is wrong",
                (True, False): f"“{first}” is right where “{last}” is wrong",
                (False, False): f"“{first}” and “{last}” are both wrong",
            }
        comparisons = _comparisons(systems)
        for outcome, title in outcomes.items():
            found = [one for one in comparisons if tuple(a[2] for a in one.answers) == outcome]
            sections[title] = list({one.photo or id(one): one for one in found}.values())
    return {title: found[:EXAMPLES_PER_SECTION] for title, found in sections.items() if found}


def _comparisons(systems: Sequence[Finished]) -> list[Comparison]:
    """Examples that all the systems answered: those with a photo, then a relation, first."""
    answered = [{(r["sentence_id"], r["annotation_id"]): r for r in cell.rows} for cell in systems]
    comparisons = []
    for key in answered[0]:
        if all(key in rows for rows in answered):
            answers = [
                (cell.label, rows[key], hits(rows[key]["box"], rows[key]["target"]))
                for cell, rows in zip(systems, answered, strict=True)
            ]
            comparisons.append(Comparison(systems[0].photo(answers[0][1]), answers))
    return sorted(comparisons, key=lambda one: (not one.photo, not one.answers[0][1]["relational"]))


def caption_gallery(groups: Sequence[Sequence[Finished]]) -> list[GalleryItem]:
    """Test images at even intervals, from those with a photo if there are enough."""
    cells = [group[0] for group in groups if group[0].predicts("caption")]
    if not cells:
        return []
    answered = [{row["image_id"]: row for row in cell.rows} for cell in cells]
    shared = [row for row in cells[0].rows if all(row["image_id"] in rows for rows in answered)]
    pictured = [row for row in shared if cells[0].photo(row)]
    others = [row for row in shared if not cells[0].photo(row)]
    items = []
    for row in (_spread(pictured) + _spread(others))[:GALLERY_SIZE]:
        own = [rows[row["image_id"]] for rows in answered]
        sentences = [(cell.label, r["caption"]) for cell, r in zip(cells, own, strict=True)]
        keywords = max((r["keywords"] for r in own), key=len)
        reference = ("Reference", row["references"][0])
        items.append(
            GalleryItem(row["image_id"], cells[0].photo(row), [reference, *sentences], keywords)
        )
    return items


def _spread(rows: list[Row]) -> list[Row]:
    return rows[:: max(1, len(rows) // GALLERY_SIZE)]
