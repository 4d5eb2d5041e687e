"""The `clsweep` command that pip installs: it runs the Python commands, or becomes the program."""

import importlib
import os
import signal
import sys
from typing import NoReturn

from . import cli, program

# The program would start these under the python3 on the PATH, which need not have this package.
PYTHON_COMMANDS = {
    "table": "clsweep.table.command",
    "report": "clsweep.report.command",
    "compare": "clsweep.compare.command",
    "fleet": "clsweep.fleet.command",
}


def main() -> NoReturn:
    if len(sys.argv) > 1 and sys.argv[1] in PYTHON_COMMANDS:
        name = sys.argv.pop(1)
        cli.run(f"clsweep {name}", lambda: _python_command(name))
    cli.run("clsweep", _become_program)


def _python_command(name: str) -> int:
    if own := program.own():
        os.environ["CLSWEEP"] = os.environ.get("CLSWEEP") or own
    status: int = importlib.import_module(PYTHON_COMMANDS[name]).main()
    return status


def _become_program() -> NoReturn:
    # $CLSWEEP and the PATH may both lead back to this command. So the one is used once, and the other never.
    named = os.environ.get("CLSWEEP")
    path = program.find() if named else program.own()
    if not path:
        raise cli.UserError(
            f"CLSWEEP is '{named}', which is not a program; unset it, or set it to the program's path"
            if named
            else "the program was not found; build it, install it with pip, or set CLSWEEP to its path"
        )
    os.environ.pop("CLSWEEP", None)
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores these, and that outlasts an exec
        signal.signal(number, signal.SIG_DFL)
    try:
        os.execv(path, [path, *sys.argv[1:]])
    except OSError as error:
        raise cli.UserError(f"cannot start {path}: {error.strerror}; build it on this machine") from None
