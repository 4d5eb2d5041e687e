#!/usr/bin/env python3
"""Says what really changed between two runs. See --help."""

from clsweep import cli
from clsweep.compare.command import COMMAND, main

if __name__ == "__main__":
    cli.run(COMMAND, main)
