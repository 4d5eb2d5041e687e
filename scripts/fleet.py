#!/usr/bin/env python3
"""Runs clsweep on many nodes through Slurm, and flags those that are slower than their like."""

from clsweep import cli
from clsweep.fleet.command import main

if __name__ == "__main__":
    cli.run("clsweep fleet", main)
