"""Where a cell's files are."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Storage:
    data_dir: Path
    cache_dir: Path
    fingerprint: str  # of every file that the data set may read

    def relative(self, path: Path) -> str:
        """A photo's name in results, which stays true when `data_dir` moves."""
        inside = path.is_relative_to(self.data_dir)
        return (path.relative_to(self.data_dir) if inside else path).as_posix()
