#!/usr/bin/env python3
"""Validates results/ and regenerates the Markdown made from it. See --help."""

from clsweep import cli
from clsweep.collection import COMMAND, main

if __name__ == "__main__":
    cli.run(COMMAND, main)
