"""Loads result files. Only the fields that every version writes are required."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Literal, TypeVar

from ..checkup import Checkup
from ..cli import UserError
from ..files import read_limited
from ..model import HOST_NAMES, Case, Device, Fact, Result, fact_text
from ..text import plain, shorten
from . import advice, excerpt, fields
from .abridge import abridged, without_curves
from .case_reader import read_case
from .check_reader import read_check
from .fields import FieldError, Json
from .strict_json import MAX_BYTES, parse_json

FORMAT = 1
LABEL_LENGTH = 32

_RUN_FACTS = ("version", "os", "compiler", "flags", "build_type", "seed")
_DEVICE_FACTS = ("vendor", "driver", "version", "compute_units", "clock_mhz", "memory_bytes")

# Beyond this, the program takes longer over a file without advice than all the rest does.
MANY_CASES = 20_000
Scope = Literal["all", "largest", "optional"]  # the comparisons that are needed of such a file

T = TypeVar("T")
EachCase = Callable[[Case, Json], None]  # is shown every case, with all that the file says of it


def load_result(
    path: Path,
    with_advice: bool = False,
    each_case: EachCase | None = None,
    scope: Scope = "all",
    with_curves: bool = True,
) -> Result:
    """Raises UserError, naming the file and the cause, for anything but a result file."""
    data = read_limited(path, MAX_BYTES)
    data = data if with_curves else without_curves(data)
    document = parse_json(
        path, data, partial(abridged, counts_blocks=bool(each_case)), _early_cases(each_case)
    )
    result = parse_result(path, document)
    if each_case and isinstance(document, dict):
        for case, source in zip(result.cases, document["cases"], strict=True):
            if source is not case:
                each_case(case, source)
    if with_advice and isinstance(document, dict):
        add_advice(result, document, data, scope)
    return result


def add_advice(result: Result, document: Json, data: bytes, scope: Scope = "all") -> None:
    """The file's own if that is current, and otherwise the program's. data is the file's bytes."""
    try:
        stored = fields.mapping(document, "advice")
        if advice.is_current(stored):
            advice.add(result, stored)
        else:
            result.unanswered = advice.unanswered(stored)
            _ask_program(result, document, data, scope if len(result.cases) > MANY_CASES else "all")
    except FieldError as error:
        raise _damaged(result.path, f"in advice, {error}") from None


def load_results(
    paths: Iterable[Path], with_advice: bool = False, each_case: EachCase | None = None, scope: Scope = "all"
) -> list[Result]:
    """Loads files that are shown together. A folder stands for the JSON files in it."""
    results = [load_result(file, with_advice, each_case, scope) for path in paths for file in _files_at(path)]
    label_devices(results)
    return results


def parse_result(path: Path, document: object) -> Result:
    if isinstance(document, dict) and "cases" in document and isinstance(document.get("format"), str):
        raise _damaged(path, '"format" must be a number, not text in quotes')
    if not isinstance(document, dict) or type(document.get("format")) not in (int, float):
        raise UserError(f"{path}: not a clsweep result file; use one written by `clsweep run`")
    if document["format"] > FORMAT:
        newer = fact_text(document["format"])
        raise UserError(f"{path}: format {newer} is newer than this version reads ({FORMAT}); update clsweep")
    try:
        result = _result(path, document)
    except FieldError as error:
        raise _damaged(path, str(error)) from None
    label_devices([result])
    return result


def label_devices(results: Sequence[Result]) -> None:
    """Gives each run and each device a short name that no other among these has."""
    _make_names_unique(results)
    short = {result: _short_labels(result.devices) for result in results}
    uses = Counter(label for labels in short.values() for label in labels.values())
    for result in results:
        for device in result.devices:
            device.machine = result.name if len(results) > 1 else ""
            label = short[result][device.id]
            stands_alone = not device.machine or (device.chosen_name and uses[label] == 1)
            device.label = label if stands_alone else f"{device.machine}: {label}"


def device_names(document: Json) -> dict[str, str]:
    """The label of each device of one file, by id."""
    return _short_labels(list(map(_device, fields.objects(document, "devices"))))


def _short_labels(devices: Sequence[Device]) -> dict[str, str]:
    names = {device.id: device.chosen_name or usual_name(device) for device in devices}
    uses = Counter(names.values())
    return {key: name if uses[name] == 1 else f"{name} ({key})" for key, name in names.items()}


def _ask_program(result: Result, document: Json, data: bytes, scope: Scope) -> None:
    if scope == "optional":
        result.no_advice = "the file holds no comparisons, and is large; --view speedup waits for them"
    elif scope == "largest" and (part := excerpt.at_largest_sizes(result, document, data)):
        advice.add_from_program(result, part, is_whole_file=False)
        result.advice, result.roofs, result.matrix_roofs = [], [], []  # these need the other cases too
        result.only_largest = not result.no_advice
    else:
        advice.add_from_program(result, data)


def _early_cases(each_case: EachCase | None) -> Callable[[Json], Json | Case]:
    """Makes a case at once, so that its JSON is freed. A bad one stays, to be reported with its position."""

    def convert(source: Json) -> Json | Case:
        if "status" not in source:
            return source
        try:
            case = read_case(source)
        except FieldError:
            return source
        if each_case:
            each_case(case, source)
        return case

    return convert


def _make_names_unique(results: Sequence[Result]) -> None:
    uses = Counter(result.name for result in results)
    for result in results:
        if uses[result.name] > 1:
            result.name = plain(result.path.stem)
    uses = Counter(result.name for result in results)
    for position, result in enumerate(results, 1):
        if uses[result.name] > 1:
            result.name += f" #{position}"


def usual_name(device: Device) -> str:
    if device.kind == "cpu-opencl":
        return "CPU OpenCL"
    return HOST_NAMES.get(device.kind) or shorten(device.product, LABEL_LENGTH) or device.id


def _files_at(path: Path) -> list[Path]:
    try:
        files = sorted(path.glob("*.json")) if path.is_dir() else None
    except OSError:
        files = None  # reading it as a file gives the message
    if files is None:
        return [path]
    files = [file for file in files if file.name != "schema.json" and not file.name.startswith(".")]
    if not files:
        raise UserError(f"{path}: no .json file in this folder; name a result file")
    return files


def _damaged(path: Path, cause: str) -> UserError:
    return UserError(f"{path}: damaged result file: {cause}; copy it again or repeat the run")


def _parse_each(path: Path, document: Json, key: str, kind: type[T], parse: Callable[[Json], T]) -> list[T]:
    if document.get(key) is None:
        raise FieldError(key, "a list")
    parsed: list[T] = []
    sources = fields.items(document, key)
    try:
        for source in sources:
            if type(source) not in (dict, kind):
                raise FieldError(key, "a list of objects")
            parsed.append(source if type(source) is kind else parse(source))
    except FieldError as error:
        raise _damaged(path, f"in {key}[{len(parsed)}], {error}") from None
    return parsed


def _result(path: Path, document: Json) -> Result:
    devices = _parse_each(path, document, "devices", Device, _device)
    cases = _parse_each(path, document, "cases", Case, read_case)
    by_id = {device.id: device for device in devices}
    if len(by_id) < len(devices):
        raise _damaged(path, "two devices have the same id")
    for case in cases:
        if case.device not in by_id:
            raise _damaged(path, f'a case names the unknown device "{shorten(case.device, 40)}"')
        by_id[case.device].cases.append(case)
    run = fields.mapping(document, "run")
    return Result(
        path=path,
        name=fields.text(run, "label") or plain(path.stem),
        devices=devices,
        cases=cases,
        label=fields.text(run, "label"),
        complete=fields.flag(run, "complete", True),
        date=fields.text(run, "date"),
        command=fields.text(run, "command"),
        options={name: str(value) for name, value in fields.mapping(run, "options").items()},
        facts=_facts(run, _RUN_FACTS),
        warnings=fields.sentences(run, "problems") + fields.sentences(run, "warnings"),
        check=_check(path, document, by_id),
    )


def _check(path: Path, document: Json, devices: Container[str]) -> Checkup | None:
    if document.get("check") is None:
        return None
    source = fields.mapping(document, "check")
    try:
        check = read_check(source)
    except FieldError as error:
        raise _damaged(path, f"in check, {error}") from None
    for found in check.devices:
        if found.device not in devices:
            raise _damaged(path, f'check names the unknown device "{shorten(found.device, 40)}"')
    return check


def _facts(source: Json, keys: Sequence[str]) -> dict[str, Fact]:
    conditions = dict(sorted(fields.mapping(source, "conditions").items()))
    return fields.facts({key: source.get(key) for key in keys} | conditions)


def _device(source: Json) -> Device:
    theoretical = fields.mapping(source, "theoretical")
    platform = fields.facts({"platform": fields.mapping(source, "platform").get("name")})
    caches = fields.objects(source, "caches")
    return Device(
        id=fields.text(source, "id", required=True),
        kind=fields.text(source, "kind", required=True),
        name=fields.text(source, "name", required=True),
        board_name=fields.text(source, "board_name"),
        pci_address=fields.text(source, "pci_address"),
        cache_bytes=fields.count(source, "cache_bytes"),
        caches={fields.count(cache, "level"): fields.count(cache, "bytes") for cache in caches},
        theoretical_gb_per_s=fields.number(theoretical, "gb_per_s"),
        theoretical_gflops=fields.number(theoretical, "gflops_f32"),
        theoretical_source=fields.text(theoretical, "source"),
        facts=platform | _facts(source, _DEVICE_FACTS),
    )
