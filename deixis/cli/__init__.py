"""The `deixis` command. Networks are imported inside the commands, so that --help is quick."""

import sys

from deixis.errors import InputError
from deixis.startup import start_command


def main() -> None:
    from deixis.cli.commands import app

    start_command()
    try:
        app()
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
