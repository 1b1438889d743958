"""What every command sets up in its process."""

import atexit
import gc
import sys


def start_command() -> None:
    # Escape, and do not fail on, what the encoding of standard output lacks.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    # Importing torch makes a million lasting objects. Spare the collector its walks through them.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
