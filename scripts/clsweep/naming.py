"""Finds devices by what a user calls them, and gives them the names that the user wants."""

import argparse
import re
from collections.abc import Iterable, Sequence

from .cli import UserError
from .model import DEVICE_KINDS, Device, Result
from .reading.reader import label_devices, usual_name
from .text import plain

# As `clsweep run --devices` reads them.
KINDS = {kind: kind for kind in DEVICE_KINDS} | {"cpu": "cpu-opencl"}

Rename = tuple[str, str]


def add_rename_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--rename",
        type=_old_and_new,
        action="append",
        default=[],
        metavar="OLD=NEW",
        help="the name to print for a device, given by id or part of its name; may be repeated",
    )


def rename(results: Sequence[Result], renames: Iterable[Rename]) -> None:
    """Sets the devices' labels, and puts them into the runs' warnings, advice and findings."""
    devices = [device for result in results for device in result.devices]
    before = {device: device.short_label for device in devices}
    chosen: dict[Device, str] = {}
    for old, new in renames:
        found = find_devices(devices, old, "--rename")
        for result in results:
            own = [device for device in result.devices if device in found]
            if len({(device.kind, device.product) for device in own}) > 1:  # twins keep their ids
                raise ambiguous(own, old, "--rename")
        chosen |= dict.fromkeys(found, new)
    for device, new in chosen.items():
        device.chosen_name = new
    label_devices(results)
    for result in results:
        _reword(result, before)


def find_devices(devices: Sequence[Device], wanted: str, option: str) -> list[Device]:
    """Those that `matching` finds. Raises UserError, with the choices, if there is none."""
    if found := matching(devices, wanted):
        return found
    raise UserError(f'{option}: no device matches "{wanted}"; choose from {_choices(devices)}')


def matching(devices: Sequence[Device], wanted: str) -> list[Device]:
    """By new name, kind, id, shown name or part of a name. "RUN: " before any of them chooses the file."""
    word = _folded(wanted)
    if found := [device for device in devices if word == _folded(device.chosen_name)]:
        return found if word else []
    if word == "all":
        return list(devices)
    if word in KINDS:
        return [device for device in devices if device.kind == KINDS[word]]
    if found := [d for d in devices if word in map(_folded, (d.id, d.label, d.short_label, usual_name(d)))]:
        return found
    for run in dict.fromkeys(device.machine for device in devices if device.machine):
        if word.startswith(prefix := f"{_folded(run)}:"):
            return matching([d for d in devices if d.machine == run], word.removeprefix(prefix))
    return [d for d in devices if any(word in _folded(name) for name in (d.name, d.title, d.short_label))]


def ambiguous(found: Sequence[Device], wanted: str, option: str) -> UserError:
    return UserError(f'{option}: "{wanted}" matches several devices; choose one of {_choices(found)}')


def _choices(devices: Sequence[Device]) -> str:
    def described(device: Device) -> str:
        key = f"{device.machine}: {device.id}" if device.machine else device.id
        return f"{key} ({device.chosen_name or device.product})"

    return ", ".join(map(described, devices)) or "none: the file lists no device"


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())


def _old_and_new(text: str) -> Rename:
    old, _, new = map(plain, text.partition("="))
    if not old or not new:
        raise argparse.ArgumentTypeError(f'"{text}" is not OLD=NEW, such as "cl1.0=Our GPU"')
    return old, new


def _reword(result: Result, before: dict[Device, str]) -> None:
    """The program's sentences call a device by its name or, in older files, by its id."""
    names = {d.id: d.short_label for d in result.devices}
    names |= {before[device]: device.short_label for device in result.devices}
    names |= {f"{before[device]} ({device.id})": device.short_label for device in result.devices}
    if not names:
        return
    # Commands and the names of cases need the id.
    either = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    pattern = re.compile(rf"`[^`]*`|--devices[ =]\S+|(?<![\w/.-])({either})(?![\w/-]|\.\d)")

    def reworded(sentence: str) -> str:
        return pattern.sub(lambda match: names.get(match[1], match[0]), sentence)

    result.warnings, result.advice = list(map(reworded, result.warnings)), list(map(reworded, result.advice))
    result.unanswered = [(reworded(question), command) for question, command in result.unanswered]
    for examination in result.check.devices if result.check else ():
        for finding in examination.findings:
            finding.message = reworded(finding.message)
