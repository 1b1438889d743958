"""The `deixis` command. Networks are imported inside the commands, so that --help is quick."""

import sys

from deixis.errors import InputError
from deixis.files import print_any_text


def main() -> None:
    from deixis.cli.commands import app

    print_any_text()
    try:
        app()
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
