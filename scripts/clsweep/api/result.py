"""A result file for Python programs and notebooks."""

import json
import math
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from ..cli import UserError
from ..files import check_output, is_stream, read_limited, write_atomic
from ..reading import reader
from ..reading.strict_json import MAX_BYTES, parse_json
from .errors import as_usage_error
from .options import File

if TYPE_CHECKING:
    import pandas
    from matplotlib.figure import Figure

Json = dict[str, Any]


class Result:
    """What `run`, `tune`, `check` and `load` return. It prints, and shows in a notebook, as tables.

    cases, devices, advice and run are the members of the result file, as lists and dicts.
    So is check, which is None unless the result is that of a health check.
    """

    def __init__(self, path: Path, data: bytes) -> None:
        with as_usage_error():
            document = parse_json(path, data)
            self._model = reader.parse_result(path, document)
            self._document = cast(Json, document)
            reader.add_advice(self._model, self._document, data)
        self._data = data
        self.cases: list[Json] = self._document["cases"]
        self.devices: list[Json] = self._document["devices"]
        self.advice: Json = self._document.get("advice") or {}
        self.run: Json = self._document.get("run") or {}
        self.check: Json | Any = self._document.get("check")  # Any stands for None, as in `best`

    @classmethod
    def from_file(cls, path: Path) -> "Result":
        with as_usage_error():
            return cls(path, read_limited(path, MAX_BYTES))

    @classmethod
    def empty(cls) -> "Result":
        document = {"format": 1, "run": {}, "devices": [], "cases": [], "advice": {"version": 2}}
        return cls(Path("dry run"), json.dumps(document).encode())

    @property
    def winners(self) -> list[Json]:
        """For your own kernel, the winning case on each device at each size."""
        names = {answer.winner.name for answer in self._model.answers}
        return [case for case in self.cases if case["name"] in names]

    @property
    def best(self) -> Json | Any:  # Any stands for None, so that best["params"] passes a type checker
        """The winning case of `tune`; its macros are best["params"]. None if no case of it was ok.

        Of several it is the one that `save=` writes: the fastest at the largest size, warm before cold.
        """
        return max(self.winners, key=_rank, default=None)

    def to_pandas(self) -> "pandas.DataFrame":
        """One row for each case, as `clsweep table --view cases` has them. A failed case has no rate."""
        import pandas

        from ..table.case_rows import COLUMNS, case_rows, columns_of

        rows = case_rows(self._document, run=self._model.name)
        frame = pandas.DataFrame(rows, columns=columns_of(rows))
        return frame.astype({name: float for name, kind in COLUMNS.items() if kind is float})

    def plots(self) -> "dict[str, Figure]":
        """The plots of `clsweep report` as Matplotlib figures, by name, the leading one first."""
        from ..report.figures import figures

        return figures([self._model])

    def save(self, path: File) -> None:
        """Writes the result file, for `clsweep.load` and the commands. It replaces only another one."""
        place = Path(path).expanduser()
        with as_usage_error():
            check_output(place, [])
            if not is_stream(place) and place.exists() and place.stat().st_size:
                try:
                    reader.load_result(place)
                except UserError:
                    raise UserError(
                        f"{place}: holds something other than a result file, which would be lost; "
                        "choose another name, or remove it first"
                    ) from None
            write_atomic(place, self._data)

    def __repr__(self) -> str:
        from .display import as_text

        return as_text(self._model)

    def _repr_html_(self) -> str:
        from .display import as_html

        return as_html(self._model)


def _rank(case: Json) -> tuple[bool, int, float]:
    return "cold" not in case["params"], math.prod(case["size"]), -case["seconds"]["median"]
