"""How every entry point ends: with one message for what the user can put right."""

import sys
from collections.abc import Callable

from deixis.errors import InputError
from deixis.files import print_any_text
from deixis.progress import console


def run_command(command: Callable[[list[str]], object]) -> None:
    print_any_text()
    try:
        command(sys.argv[1:])
    except (InputError, OSError) as error:
        console.print(f"Error: {error}")
        sys.exit(1)
    except KeyboardInterrupt:
        console.print("Interrupted. The same command goes on from here.")
        sys.exit(130)
