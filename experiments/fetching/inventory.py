"""What a data_dir holds, and what can run on it. The real readers decide."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from deixis.errors import InputError
from experiments.building import read_data
from experiments.cells import Cell, plan_cells
from experiments.config import experiments, load_config
from experiments.fetching.sources import DATA_SETS
from experiments.scheduling import data_key

FALLBACKS = ("", "skip_missing_images=true", "keywords=region_labels")


def inventory(data_dir: Path, overrides: Sequence[str]) -> Iterator[str]:
    yield f"Data sets in {data_dir}"
    for name, data_set in DATA_SETS.items():
        wanted = [download.gives for download in data_set.downloads] or [name]
        missing = [part for part in wanted if not (data_dir / part).exists()]
        yield f"  {name:<22}{f'missing {missing[0]}' if missing else 'there'}"
    yield "Experiments"
    faults: dict[str, str] = {}
    for name in experiments():
        yield from _verdict(name, overrides, faults)


def _verdict(name: str, overrides: Sequence[str], faults: dict[str, str]) -> Iterator[str]:
    ran: set[str] = set()
    cause = ""
    for fallback in FALLBACKS:
        cells = plan_cells(load_config([f"+exp={name}", "seeds=0", *overrides, *fallback.split()]))
        failed = {cell.name: fault for cell in cells if (fault := _fault(cell, faults))}
        working = [cell.name for cell in cells if cell.name not in failed]
        cause = cause or next(iter(failed.values()), "")
        if set(working) - ran:
            needs = [fallback, f"cells=[{','.join(working)}]" if failed else ""]
            yield f"  {name:<22}{' with '.join(filter(None, ['runs', ' '.join(needs).strip()]))}"
        ran.update(working)
        if not failed:
            return
    yield f"  {name:<22}{'the rest' if ran else 'cannot run'}: {cause}"


def _fault(cell: Cell, faults: dict[str, str]) -> str:
    key = data_key(cell)
    if key not in faults:
        try:
            read_data(cell)
            faults[key] = ""
        except InputError as error:
            faults[key] = str(error).partition(" docs/data.md")[0]
    return faults[key]
