"""Laying a download out, with nothing half-written and nothing outside its folder."""

import shutil
import tarfile
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from deixis.errors import InputError


def lay_out(download: Path, folder: Path, expected: Path) -> None:
    """Unpack beside the download, then move into `folder`. No file that is there is replaced.

    An archive may wrap its content in a folder of its own, which is looked through.
    """
    staging = download.with_name(f"{download.name}.unpacked")
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir()
    try:
        _unpack(download, staging)
        inner = expected.relative_to(folder)
        roots = [root for root in (staging, *staging.iterdir()) if (root / inner).exists()]
        if not roots:
            raise InputError(f"{download} does not hold {inner}. Delete it and try again.")
        _merge(roots[0], folder)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _unpack(download: Path, staging: Path) -> None:
    try:
        if download.suffix == ".zip":
            with zipfile.ZipFile(download) as archive:
                for name in map(PurePosixPath, archive.namelist()):
                    if name.is_absolute() or ".." in name.parts:
                        raise zipfile.BadZipFile(f"{name} would lie outside the folder")
                archive.extractall(staging)
        elif download.suffix == ".tgz":
            with tarfile.open(download) as tar:
                tar.extractall(staging, filter=_plain_member)
        else:
            shutil.copyfile(download, staging / download.name)
    except (zipfile.BadZipFile, tarfile.TarError, EOFError, zlib.error) as error:
        download.unlink()
        raise InputError(
            f"{download.name} is damaged or unsafe, and is discarded: {error}"
        ) from error


def _plain_member(member: tarfile.TarInfo, folder: str) -> tarfile.TarInfo | None:
    """No links: one that stays inside here could point outside once it has moved."""
    checked = tarfile.data_filter(member, folder)
    return checked if member.isfile() or member.isdir() else None


def _merge(source: Path, target: Path) -> None:
    target.mkdir(parents=True, exist_ok=True)
    for entry in source.iterdir():
        if not (target / entry.name).exists():
            shutil.move(entry, target / entry.name)
        elif entry.is_dir():
            _merge(entry, target / entry.name)
