"""METEOR 1.5, as COCO runs it."""

import subprocess
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import IO

from deixis.metrics.java import PYCOCOEVALCAP, start_java


@contextmanager
def meteor_process() -> Iterator[subprocess.Popen[bytes]]:
    """It loads its tables for some seconds, so start it before any other work."""
    jar = PYCOCOEVALCAP / "meteor" / "meteor-1.5.jar"
    java = start_java("-Xms1G", "-Xmx2G", "-jar", str(jar), "-", "-", "-stdio", "-l", "en", "-norm")
    with suppress(BrokenPipeError), java:
        try:
            yield java
        finally:
            java.kill()


def meteor(
    java: subprocess.Popen[bytes], captions: Sequence[str], references: Sequence[Sequence[str]]
) -> float:
    """The corpus score of tokenised text. All lines are sent at once, not one by one."""
    requests = [
        " ||| ".join(["SCORE", *(text.replace("|||", "") for text in (*texts, caption))])
        for caption, texts in zip(captions, references, strict=True)
    ]
    statistics = _exchange(java, requests, len(requests))
    return float(_exchange(java, [" ||| ".join(["EVAL", *statistics])], len(requests) + 1)[-1])


def _exchange(java: subprocess.Popen[bytes], lines: Sequence[str], answers: int) -> list[str]:
    assert java.stdin and java.stdout and java.stderr

    def send(pipe: IO[bytes]) -> None:
        pipe.write("".join(f"{line}\n" for line in lines).encode())
        pipe.flush()

    with ThreadPoolExecutor(1) as writer:  # or both sides would wait on full pipes
        writer.submit(send, java.stdin)
        received = [java.stdout.readline().decode().strip() for _ in range(answers)]
    if not all(received):
        java.kill()
        raise OSError(f"METEOR failed: {java.stderr.read().decode(errors='replace')[-300:]}")
    return received
