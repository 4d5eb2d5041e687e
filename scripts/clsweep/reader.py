"""Loads result files. Only the fields that every version writes are required."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from . import advice, fields
from .cli import UserError
from .fields import FieldError, Json
from .files import read_limited
from .migration import migrate
from .model import FAILURES, HOST_NAMES, NOISY_ABOVE, Case, Device, Fact, Result, Trial, fact_text
from .strict_json import MAX_BYTES, parse_json
from .text import plain, shorten

FORMAT = 1
LABEL_LENGTH = 32

_RUN_FACTS = ("version", "os", "compiler", "flags", "build_type", "seed")
_DEVICE_FACTS = ("vendor", "driver", "version", "compute_units", "clock_mhz", "memory_bytes")

T = TypeVar("T")
EachCase = Callable[[Case, Json], None]  # is shown every case, with all that the file says of it


def load_result(path: Path, with_advice: bool = False, each_case: EachCase | None = None) -> Result:
    """Raises UserError, naming the file and the cause, for anything but a result file."""
    data = read_limited(path, MAX_BYTES)
    document = parse_json(path, data, None if each_case else _abridged, partial(_early_case, each_case))
    result = parse_result(path, document)
    if each_case and isinstance(document, dict):
        for case, source in zip(result.cases, document["cases"], strict=True):
            if source is not case:
                each_case(case, source)
    if with_advice and isinstance(document, dict):
        add_advice(result, document, data)
    return result


def add_advice(result: Result, document: Json, data: bytes) -> None:
    """The file's own if that is current, and otherwise the program's. data is the file's bytes."""
    try:
        stored = fields.mapping(document, "advice")
        if advice.is_current(stored):
            advice.add(result, stored)
        else:
            result.unanswered = advice.unanswered(stored)
            advice.add_from_program(result, data)
    except FieldError as error:
        raise _damaged(result.path, f"in advice, {error}") from None


def load_results(
    paths: Iterable[Path], with_advice: bool = False, each_case: EachCase | None = None
) -> list[Result]:
    """Loads files that are shown together. A folder stands for the JSON files in it."""
    results = [load_result(file, with_advice, each_case) for path in paths for file in _files_at(path)]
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


def _abridged(data: bytes) -> bytes:
    """Cuts what is most of a file and unused: Google Benchmark's rows, blocks' times, samples beyond 6."""
    # One pass, since each holds two more copies of what it keeps.
    unused = rb'"(?:samples": ?\[(?:[^\],]*,){5}[^\]]*\]|benchmarks": ?\[[^\]]*\]|blocks": ?\{[^}]*\})'
    stand_ins = {b"samples": b"[0,0,0,0,0,0]", b"benchmarks": b"[]", b"blocks": b"{}"}

    def cut(match: re.Match[bytes]) -> bytes:
        key = data[match.start() + 1 : data.index(b'"', match.start() + 1)]
        return b'"%s":%s' % (key, stand_ins[key])

    return re.sub(unused, cut, data)


def _early_case(each_case: EachCase | None, source: Json) -> Json | Case:
    """Makes a case at once, so that its JSON is freed. A bad one stays, to be reported with its position."""
    try:
        return _case(source) if "status" in source else source
    except FieldError:
        return source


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
    cases = _parse_each(path, document, "cases", Case, _case)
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
    )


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


def _case(source: Json) -> Case:
    params = fields.mapping(source, "params")
    case = Case(
        name=fields.text(source, "name", required=True),
        workload=fields.text(source, "workload", required=True),
        group=fields.text(source, "group") or "user",
        type=fields.text(source, "type", required=True),
        variant=fields.text(source, "variant", required=True),
        device=fields.text(source, "device", required=True),
        size=fields.extent(source, "size"),
        local=None if source.get("local") is None else fields.extent(source, "local"),
        params=tuple(sorted(fields.facts(params).items())) if params else (),
        status=fields.text(source, "status", required=True),
        reason=fields.text(source, "reason"),
        bytes=fields.count(source, "bytes"),
        ops=fields.count(source, "ops"),
        working_set_bytes=fields.count(source, "working_set_bytes"),
        role=fields.text(source, "role"),
        twin=fields.text(source, "twin"),
        from_blocks=source.get("blocks") is not None,
        disturbed=fields.flag(source, "disturbed", False),
        pending=fields.flag(source, "pending", False),
    )
    if trial := fields.mapping(source, "trial"):
        by_chance, raced = fields.flag(trial, "by_chance", True), fields.flag(trial, "raced", False)
        case.trial = Trial(fields.count(trial, "number"), by_chance, raced, fields.number(trial, "seconds"))
    if case.variant not in ("plain", "tuned"):
        raise FieldError("variant", "plain or tuned")
    migrate(source, case)
    if case.ok:  # whatever the file says, any other case gets no rate
        _add_measurement(case, source)
    elif case.status not in ("skipped", *FAILURES):
        raise FieldError("status", f"one of ok, skipped, {', '.join(FAILURES)}")
    return case


def _add_measurement(case: Case, source: Json) -> None:
    seconds = fields.mapping(source, "seconds")
    median = fields.number(seconds, "median")
    if median is None:
        raise FieldError("seconds.median", "a number in an ok case")
    case.median = median
    case.low = min(fields.number(seconds, "low") or median, median)
    case.high = max(fields.number(seconds, "high") or median, median)
    case.sample_count = min(len(fields.items(seconds, "samples")), 6)
    case.wall_seconds = fields.number(source, "wall_seconds") or 0.0
    case.gb_per_s = fields.number(source, "gb_per_s")
    case.gops = fields.number(source, "gops")
    case.timer = fields.text(source, "timer")
    case.regime = fields.text(source, "regime")
    case.noisy = fields.flag(source, "noisy", case.margin > NOISY_ABOVE)
    case.zero_copy = fields.flag(source, "zero_copy", False)
    case.form = fields.text(fields.mapping(source, "form"), "name")
    if "caveat" in (codes := fields.items(source, "note_codes")):
        notes = zip(codes, fields.sentences(source, "notes"), strict=False)
        case.caveat = " ".join(note for code, note in notes if code == "caveat")
    metrics = fields.mapping(source, "metrics")
    if case.role == "load_latency":
        case.loads, case.ns_per_load = (
            fields.number(metrics, "loads") or 0,
            fields.number(metrics, "ns_per_load"),
        )
    error = metrics.get("relative_error")
    if isinstance(error, int | float) and abs(error) < 1e300:
        case.relative_error = float(abs(error))
