"""How every entry point ends: with one message for what the user can put right."""

import sys
from collections.abc import Callable

from deixis.errors import InputError
from deixis.progress import console
from deixis.startup import start_command


def run_command(command: Callable[[list[str]], object]) -> None:
    start_command()
    try:
        command(sys.argv[1:])
    except (InputError, OSError) as error:
        console.print(f"Error: {error}")
        sys.exit(1)
    except KeyboardInterrupt:
        console.print("Interrupted. The same command goes on from here.")
        sys.exit(130)
