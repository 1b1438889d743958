"""Progress bars and status lines, on standard error."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, ProgressColumn

Item = TypeVar("Item")

console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)


def progress_bar(count: ProgressColumn | None = None) -> Progress:
    """A bar that vanishes when it ends, and shows only on a terminal."""
    return Progress(
        *Progress.get_default_columns(),
        count or MofNCompleteColumn(),
        console=console,
        transient=True,
        redirect_stdout=sys.stdout.isatty(),  # answers that are piped stay on standard output
        refresh_per_second=4,
        disable=not console.is_terminal,
    )


def tracked(items: Iterable[Item], description: str) -> Iterator[Item]:
    with progress_bar() as bar:
        yield from bar.track(items, description=description)
