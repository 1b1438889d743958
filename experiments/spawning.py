"""Starting one cell's ranks on this machine, as torchrun would.

Lightning's own launcher runs the whole script again, which a loop over cells cannot survive.
"""

import os
import signal
import socket
import sys
from collections.abc import Callable
from multiprocessing import get_context
from typing import Any

import torch
from torch.multiprocessing.spawn import (
    ProcessExitedException,
    ProcessRaisedException,
    start_processes,
)

from deixis.errors import InputError


def spawn(function: Callable[..., None], arguments: tuple[Any, ...], ranks: int) -> None:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    environment = {
        "TORCHELASTIC_RUN_ID": "deixis",
        "MASTER_ADDR": "127.0.0.1",
        "MASTER_PORT": str(port),
        "WORLD_SIZE": str(ranks),
        "LOCAL_WORLD_SIZE": str(ranks),
        "GROUP_RANK": "0",
    }
    messages = get_context("spawn").SimpleQueue()
    threads = max(1, torch.get_num_threads() // ranks)
    try:
        start_processes(_as_rank, (environment, threads, messages, function, arguments), ranks)
    except (ProcessExitedException, ProcessRaisedException) as failure:
        if not messages.empty():
            raise InputError(messages.get()) from None
        if isinstance(failure, ProcessExitedException):
            raise InputError(f"A rank stopped: {failure}. The same command goes on.") from None
        raise


def _as_rank(
    rank: int,
    environment: dict[str, str],
    threads: int,
    messages: Any,
    function: Callable[..., None],
    arguments: tuple[Any, ...],
) -> None:
    os.environ.update(environment, RANK=str(rank), LOCAL_RANK=str(rank))
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # what a rank is sent when its parent dies
    torch.set_num_threads(threads)
    try:
        function(*arguments)
    except (InputError, OSError) as error:
        messages.put(str(error))
        sys.exit(1)
