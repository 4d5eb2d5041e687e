"""The module's exceptions. A case that failed is data, and raises neither."""

import contextlib
from collections.abc import Iterator

from ..cli import UserError


class UsageError(ValueError):
    """Bad usage or input, for which the command exits with 2. Nothing was measured."""


class ProgramError(RuntimeError):
    """The program is missing, was killed, or could not write its results."""


@contextlib.contextmanager
def as_usage_error() -> Iterator[None]:
    """Around code that the module shares with the commands."""
    try:
        yield
    except UserError as error:
        raise UsageError(str(error)) from None
