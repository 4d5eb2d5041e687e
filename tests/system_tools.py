"""What some tests need, and conda-forge or a distribution does not offer."""

import os
import shutil

import pytest


def need(name, package):
    """The path of a program or a file. Without it the test fails, unless test.sh could not install it."""
    path = name if os.path.isabs(name) and os.path.exists(name) else shutil.which(name)
    if not path:
        give_up = pytest.skip if os.environ.get("CLSWEEP_TEST_MAY_LACK") in (package, "any") else pytest.fail
        give_up(f"needs {name}, from Debian's {package}")
    return path
