#!/usr/bin/env python3
"""Prints tables from saved results. See --help."""

from clsweep_tools import cli
from clsweep_tools.table_command import COMMAND, main

if __name__ == "__main__":
    cli.run(COMMAND, main)
