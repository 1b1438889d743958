"""Fetch data sets and lay them out, or see what a folder holds.

    python -m experiments.download NAME... data_dir=DIR [mirror=URL]
    python -m experiments.download --check data_dir=DIR

With a mirror, each file is fetched from URL/FILE_NAME.
"""

from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock

from deixis.errors import InputError, require_choice
from deixis.progress import console
from experiments.config import load_config
from experiments.entry import run_command
from experiments.fetching.sources import DATA_SETS, Download
from experiments.fetching.transfer import fetch
from experiments.fetching.unpacking import lay_out


def main(arguments: Sequence[str]) -> None:
    names = [argument for argument in arguments if "=" not in argument]
    if not names or {"--help", "-h"} & set(names):
        print(f"{__doc__}\nNames: {', '.join(DATA_SETS)}")
        return
    mirrors = [
        argument.partition("=")[2] for argument in arguments if argument.startswith("mirror=")
    ]
    overrides = [a for a in arguments if "=" in a and not a.startswith("mirror=")]
    folder = load_config(overrides)["data_dir"]
    if not folder:
        raise InputError("Say where the data is or goes: data_dir=DIR.")
    data_dir = Path(folder).expanduser()
    if names == ["--check"]:
        from experiments.fetching.inventory import inventory

        for line in inventory(data_dir, overrides):
            print(line, flush=True)
        return
    for name in names:
        require_choice("data set", name, DATA_SETS)
    for name in names:
        downloads, by_hand = DATA_SETS[name]
        if not downloads:
            raise InputError(by_hand)
        for download in downloads:
            _install(download, data_dir, mirrors[-1] if mirrors else None)
        console.print(f"{name} is in {data_dir}. {by_hand}".strip())


def _install(download: Download, data_dir: Path, mirror: str | None) -> None:
    """A mark says that it is laid out: a folder that merely exists may hold only a part."""
    path = data_dir / ".downloads" / download.file_name
    done, expected = path.with_name(f"{path.name}.done"), data_dir / download.gives
    with FileLock(path.with_name(f"{path.name}.lock")):
        if done.exists() and expected.exists():
            return
        if not path.exists():
            console.print(f"Downloading {download.file_name}")
            fetch(f"{mirror.rstrip('/')}/{download.file_name}" if mirror else download.url, path)
        lay_out(path, data_dir / download.into, expected)
        done.touch()
        path.unlink()


if __name__ == "__main__":
    run_command(main)
