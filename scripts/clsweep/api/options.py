"""The keywords of run, tune and check, for editors and type checkers. Each is the option of the same name."""

import os
from collections.abc import Iterable, Mapping
from typing import Literal, SupportsIndex, TypedDict

File = str | os.PathLike[str]
Names = str | Iterable[str]
Seconds = float | str
Side = SupportsIndex | float | str
Shape = Side | tuple[Side, ...]
Shapes = Shape | Iterable[Shape]
Values = Side | Iterable[Side]


class SweepOptions(TypedDict, total=False):
    devices: Names
    sizes: Shapes
    local: Shape | Iterable[Shape | None] | None
    cold: bool
    repetitions: int
    min_time: Seconds
    case_time: Seconds
    warm_up: Seconds
    budget: Seconds
    timeout: Seconds
    seed: int
    label: str
    out: File | None
    resume: bool
    dry_run: bool
    verbose: bool
    benchmark_filter: str


class RunOptions(SweepOptions, total=False):
    workloads: Names
    types: Names
    variants: Names
    params: str | Mapping[str, Values]
    threads: int | Iterable[int]
    quick: bool


class CheckOptions(TypedDict, total=False):
    devices: Names
    duration: Seconds
    memory: float | str
    against: File | Iterable[File]
    timeout: Seconds
    seed: int
    label: str
    out: File | None
    verbose: bool


class TuneOptions(SweepOptions, total=False):
    kernel: str
    lengths: Mapping[str, Side]
    rtol: float
    atol: float
    reduce: Names | Mapping[str, str]
    ignore: Names
    include: File | Iterable[File]
    build_options: str
    pad: bool
    bytes: float | str
    ops: float | str
    search: Literal["model", "random", "all"]
    no_audit: bool
    save: File | Iterable[File]
    t4: File
