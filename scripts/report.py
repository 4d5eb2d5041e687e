#!/usr/bin/env python3
"""Writes one self-contained page from saved results. See --help."""

from clsweep import cli
from clsweep.report.command import COMMAND, main

if __name__ == "__main__":
    cli.run(COMMAND, main)
