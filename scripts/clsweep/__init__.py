"""Verified GB/s and GFLOPS for GPUs, CPUs through OpenCL, OpenMP and serial C++.

    result = clsweep.run(devices=["gpu", "openmp"], sizes=[1 << 20])
    result.to_pandas()

The names here are the package's interface. Its modules serve the commands, and may change.
"""

from .api.commands import devices, last_result, load, run, tune, workloads
from .api.errors import ProgramError, UsageError
from .api.result import Result

__all__ = [
    "ProgramError",
    "Result",
    "UsageError",
    "devices",
    "last_result",
    "load",
    "run",
    "tune",
    "workloads",
]
