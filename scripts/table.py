#!/usr/bin/env python3
"""Prints tables from saved results. See --help."""

from clsweep import cli
from clsweep.table.command import COMMAND, main

if __name__ == "__main__":
    cli.run(COMMAND, main)
