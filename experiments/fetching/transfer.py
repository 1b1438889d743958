"""One download, which an interruption does not waste."""

from pathlib import Path

import requests
from rich.progress import DownloadColumn

from deixis.errors import InputError
from deixis.progress import progress_bar

TIMEOUT = 60


def fetch(url: str, path: Path) -> None:
    """`path` appears only when it is whole. A part is continued if the file is still the same."""
    partial, stamp = (path.with_name(f"{path.name}.{end}") for end in ("partial", "version"))
    start = partial.stat().st_size if partial.exists() else 0
    headers = {"Accept-Encoding": "identity"}
    if start:
        headers["Range"] = f"bytes={start}-"
        if stamp.exists() and stamp.read_text():
            headers["If-Range"] = stamp.read_text()
    try:
        with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT) as response:
            if response.status_code == 416 and start:  # our part is no part of this file
                partial.unlink()
                return fetch(url, path)
            response.raise_for_status()
            if "text/html" in response.headers.get("Content-Type", ""):
                raise requests.HTTPError("it is a web page, and not the file")
            stamp.write_text(
                response.headers.get("ETag") or response.headers.get("Last-Modified", "")
            )
            _save(response, partial, start if response.status_code == 206 else 0)
    except requests.RequestException as error:
        raise InputError(
            f"Cannot download {url}: {error}\nThe same command goes on from what has arrived. "
            f"If the link is dead, get the file elsewhere and save it as {path}."
        ) from error
    partial.replace(path)
    stamp.unlink()


def _save(response: requests.Response, partial: Path, start: int) -> None:
    length = response.headers.get("Content-Length")
    with progress_bar(DownloadColumn()) as bar, partial.open("ab" if start else "wb") as file:
        task = bar.add_task(
            partial.stem, total=start + int(length) if length else None, completed=start
        )
        for block in response.iter_content(1 << 16):
            file.write(block)
            bar.advance(task, len(block))
