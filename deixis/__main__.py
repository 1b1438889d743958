"""`python -m deixis` is the `deixis` command."""

from deixis.cli import main

main()
