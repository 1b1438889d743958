"""Digests of settings, files and source code, from which cache keys are made."""

import ast
import hashlib
import json
import os
import sys
import sysconfig
from functools import cache
from pathlib import Path

import xxhash

from deixis.files import PHOTO_SUFFIXES, reading

PROJECT_ROOT = Path(__file__).parents[2]
PROJECT_PACKAGES = ("deixis", "datamodules", "lightning_modules", "callbacks", "experiments")
BULKY_BYTES = 1 << 30


def digest(*values: object) -> str:
    """Of plain values, whatever the order of their keys."""
    return xxhash.xxh3_128_hexdigest(json.dumps(values, sort_keys=True).encode())


def file_digest(*paths: Path) -> str:
    """Of the files' contents."""
    state = xxhash.xxh3_128()
    for path in paths:
        with reading(path, "a readable file"), path.open("rb") as file:
            while block := file.read(1 << 22):
                state.update(block)
    return state.hexdigest()


def tree_digest(root: Path) -> str:
    """Of a file, or of all under a folder. Photos and other bulky files count by size and time."""
    found = [(root, "")] if root.is_file() else []
    for folder, _, names in os.walk(root, followlinks=True):
        inner = os.path.relpath(folder, root)
        found += [(Path(folder, name), f"{inner}/{name}") for name in names if name[0] != "."]
    return digest(sorted((name, _version(path)) for path, name in found))


def _version(path: Path) -> str:
    if not path.exists():  # a dangling link
        return ""
    stat = path.stat()
    if path.suffix.lower() in PHOTO_SUFFIXES or stat.st_size > BULKY_BYTES:
        return f"{stat.st_size} {stat.st_mtime_ns}"
    return file_digest(path)


def source_digest(*names: str) -> str:
    """Of the code behind dotted names and all that it imports, installed libraries apart."""
    waiting, found = list(names), {}
    while waiting:
        module = _module_file(waiting.pop())
        if module and module not in found:
            found[module], imports = _summarise(module, module.read_bytes())
            waiting += imports
    return digest(sorted(found.values()))


@cache
def _module_file(name: str) -> Path | None:
    """The file of the longest module that starts `name`, found without importing it."""
    parts = name.split(".")
    roots = [PROJECT_ROOT] if parts[0] in PROJECT_PACKAGES else _user_roots()
    for length in range(len(parts), 0, -1):
        for root in roots:
            stem = root.joinpath(*parts[:length])
            for path in (stem.with_suffix(".py"), stem / "__init__.py"):
                if path.is_file():
                    return path
    return None


@cache
def _user_roots() -> list[Path]:
    installed = [sysconfig.get_path(kind) for kind in ("stdlib", "purelib", "platlib")]
    roots = [Path(entry).resolve() for entry in sys.path]
    return [root for root in roots if not any(map(root.is_relative_to, installed))]


@cache
def _summarise(path: Path, source: bytes) -> tuple[str, list[str]]:
    """A module's digest, which ignores comments and layout, and the names that it imports."""
    tree, imports = ast.parse(source, path), []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            package = path.parts[-1 - node.level : -node.level] if node.level else ()
            module = [*package, node.module] if node.module else [*package]
            imports += [".".join([*module, alias.name]) for alias in node.names]
    return digest(ast.dump(tree)), imports


def lot(group: object) -> float:
    """A number in [0, 1) that depends on `group` alone, by which groups are dealt into parts."""
    return int(hashlib.md5(str(group).encode()).hexdigest()[:8], 16) / 16**8
