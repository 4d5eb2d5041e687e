"""Verified GB/s and GFLOPS for GPUs, CPUs through OpenCL, OpenMP and serial C++.

    result = clsweep.run(devices=["gpu", "openmp"], sizes=[1 << 20])
    result.to_pandas()

The names here are the package's interface. Its modules serve the commands, and may change.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .api.commands import check, devices, last_result, load, run, tune, workloads
    from .api.errors import ProgramError, UsageError
    from .api.result import Result
else:
    # The commands import this package too, and need none of these. A type checker must not see
    # __getattr__, or it would accept any name.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        home = "errors" if name.endswith("Error") else "result" if name == "Result" else "commands"
        return getattr(importlib.import_module(f".api.{home}", __name__), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "ProgramError",
    "Result",
    "UsageError",
    "check",
    "devices",
    "last_result",
    "load",
    "run",
    "tune",
    "workloads",
]
