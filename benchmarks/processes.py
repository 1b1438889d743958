"""Whole commands: how they start, how they grow, and how the server holds up."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path
from random import Random
from statistics import quantiles
from unittest.mock import patch

import requests
from PIL import Image

import deixis
from benchmarks.timing import measured
from deixis.files import read_json, write_json, write_jsonl

CLIENTS, SECONDS = 16, 60
GOOGLE = "google_refexp/google_refexp_{}_201511.json"
INSTANCES = "coco/annotations/instances_train2014.json"


def _cost(*arguments: object) -> str:
    return "{:.2f} s, {:.2f} GB".format(*measured(*arguments))


def _resident(process: int) -> str:
    status = Path(f"/proc/{process}/status").read_text()
    return f"{int(status.split('VmRSS:')[1].split()[0]) / 2**20:.2f} GB"


def _photos(data_dir: Path) -> list[Path]:
    return sorted((data_dir / "coco/val2017").iterdir())


def starts(data_dir: Path) -> Iterator[str]:
    """Each command from a cold process, with its models on disk."""
    photo = _photos(data_dir)[0]
    novel = "deixis", "locate", photo, "the lamp by the window"
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, HF_ASSETS_CACHE=folder):
        yield f"describe, the first time: {_cost('deixis', 'describe', photo)}"
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, HF_ASSETS_CACHE=folder):
        yield f"locate with a novel noun, the first time: {_cost(*novel)}"
    yield f"--help: {_cost('deixis', '--help')}"
    yield f"locate: {_cost('deixis', 'locate', photo, 'the dark chair')}"
    yield f"locate with a novel noun: {_cost(*novel)}"
    yield f"describe: {_cost('deixis', 'describe', photo)}"
    yield f"refer: {_cost('deixis', 'refer', photo, '--box', '290,218,352,316')}"
    with tempfile.TemporaryDirectory() as folder:
        table = "experiments.run", "+exp=table3", "seeds=0", f"output_dir={folder}"
        _cost(*table)
        yield f"a cached table: {_cost(*table)}"


def growth(data_dir: Path) -> Iterator[str]:
    """Each job at two sizes, and the largest single inputs."""
    photos, random = _photos(data_dir), Random(0)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for size in (4, 40):
            yield f"describe, {size} photos: {_cost('deixis', 'describe', *photos[:size])}"
            rows = [
                {"image": str(photo), "expression": "the left person"} for photo in photos[:size]
            ]
            write_jsonl(folder / "batch.jsonl", rows)
            cost = _cost("deixis", "locate", "--batch", folder / "batch.jsonl")
            yield f"locate, {size} rows: {cost}"
        captions = read_json(data_dir / "coco/annotations/captions_train2017.json")
        texts = [one["caption"] for one in captions["annotations"]]
        for size in (2400, 24000):
            write_json(folder / "said.json", dict(enumerate(texts[1 : size + 1])))
            write_json(folder / "known.json", dict(enumerate(texts[:size])))
            cost = _cost("deixis", "score", folder / "said.json", folder / "known.json")
            yield f"score, {size}: {cost}"
        for copies in (1, 10):
            larger = _multiplied(data_dir, folder / str(copies), copies)
            cell = "+exp=table3", "cells=graph_onehot", "seeds=0", "graph.epochs=1"
            places = f"data_dir={larger}", f"cache_dir={folder}", f"output_dir={folder}"
            cost = _cost("experiments.run", *cell, *places)
            yield f"prepare and train one epoch, {copies}x: {cost}"

        locator = deixis.Locator()
        locator.locate(photos[0], "the dark chair")
        Image.open(photos[0]).resize((8000, 6000)).save(folder / "huge.jpg")
        corners = [(random.uniform(0, 500), random.uniform(0, 300)) for _ in range(100)]
        boxes = [
            {"box": (x, y, x + 90, y + 90), "label": random.choice(["cup", "dog"])}
            for x, y in corners
        ]
        for title, arguments in {
            "48 megapixels": (folder / "huge.jpg", "the dark chair"),
            "100 boxes, 8 phrases": (photos[0], " near ".join(["the dog", "a cup"] * 4), boxes),
        }.items():
            started = time.perf_counter()
            locator.locate(*arguments)
            yield f"{title}, warm: {time.perf_counter() - started:.2f} s"


def _multiplied(data_dir: Path, target: Path, copies: int) -> Path:
    """Google's release with its training part repeated under new ids."""
    instances, train = read_json(data_dir / INSTANCES), read_json(data_dir / GOOGLE.format("train"))

    def repeated(entries: list[dict], *keys: str) -> list[dict]:
        def shifted(value: int | list[int], by: int) -> object:
            return [one + by for one in value] if isinstance(value, list) else value + by

        return [
            e | {k: shifted(e[k], n * 10**8) for k in keys} for n in range(copies) for e in entries
        ]

    instances["images"] = repeated(instances["images"], "id")
    instances["annotations"] = repeated(instances["annotations"], "id", "image_id")
    train["annotations"] = repeated(train["annotations"], "annotation_id", "image_id", "refexp_ids")
    train["refexps"] = repeated(train["refexps"], "refexp_id")
    write_json(target / INSTANCES, instances)
    write_json(target / GOOGLE.format("train"), train)
    write_json(target / GOOGLE.format("val"), read_json(data_dir / GOOGLE.format("val")))
    return target


def server(data_dir: Path) -> Iterator[str]:
    """Sixteen clients for a minute, each with its own photo, against their answers when alone."""
    command = [sys.executable, "-m", "deixis", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = next(line for line in process.stderr if line.startswith("Serving")).split()[-1]
            jobs = list(zip(cycle(["locate", "describe"]), _photos(data_dir)[:CLIENTS]))

            def ask(job: tuple[str, Path]) -> tuple[float, str]:
                started, upload = time.perf_counter(), {"image": job[1].read_bytes()}
                response = requests.post(
                    f"{url}/{job[0]}", {"expression": "the person"}, files=upload, timeout=120
                )
                response.raise_for_status()
                return time.perf_counter() - started, json.dumps(response.json())

            def client(job: tuple[str, Path]) -> list[tuple[float, bool]]:
                answers = []
                while time.perf_counter() < end:
                    seconds, answer = ask(job)
                    answers.append((seconds, answer == alone[job]))
                return answers

            alone = {job: ask(job)[1] for job in jobs}
            before, end = _resident(process.pid), time.perf_counter() + SECONDS
            with ThreadPoolExecutor(CLIENTS) as pool:
                timed = [one for some in pool.map(client, jobs) for one in some]
            seconds, same = zip(*timed, strict=True)
            cuts = quantiles(seconds, n=100)
            yield f"{len(same)} requests, {same.count(False)} with another answer"
            yield f"latency: median {cuts[49]:.1f} s, 95% {cuts[94]:.1f} s, 99% {cuts[98]:.1f} s"
            yield f"memory: {before} before, {_resident(process.pid)} after"
        finally:
            process.terminate()
