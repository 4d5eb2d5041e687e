"""Cuts what is most of a large result file before it is parsed, and leaves counts in its place."""

import re
from collections.abc import Callable

_ROUNDS = re.compile(rb'"rounds": ?(\[[^\]]*)')
_POINTS = re.compile(rb'"points": ?\[\s*\{')
_END_OF_POINTS = re.compile(rb"\}\s*\]")
_SPAN = re.compile(rb'"span_seconds":[^,}]*')


def abridged(data: bytes, counts_blocks: bool = False) -> bytes:
    """Without Google Benchmark's rows, the samples and the blocks' times."""
    data = _cut(data, b'"samples":', b"[]", _samples)
    data = _cut(data, b'"blocks":', b"{}", _blocks if counts_blocks else lambda _: b'"blocks":{}')
    return _cut(data, b'"benchmarks":', b"[]", lambda _: b'"benchmarks":[]')


def without_curves(data: bytes) -> bytes:
    """Without the points of a check's soaks, which are most of its file, and hold no list of objects."""
    first, *rest = _POINTS.split(data)
    return b'"points":[]'.join([first, *(_END_OF_POINTS.split(piece, 1)[-1] for piece in rest)])


def _cut(data: bytes, key: bytes, brackets: bytes, stand_in: Callable[[bytes], bytes]) -> bytes:
    """bytes.find is several times as fast as a regular expression."""
    pieces: list[bytes | memoryview] = []
    view, kept_from, at = memoryview(data), 0, data.find(key)
    opening, closing = (brackets[:1], b" " + brackets[:1]), brackets[1:]
    while at >= 0:
        end = at + len(key)
        if data.startswith(opening, end) and (closed := data.find(closing, end) + 1):
            pieces += view[kept_from:at], stand_in(data[end:closed])
            kept_from = end = closed
        at = data.find(key, end)
    return b"".join([*pieces, view[kept_from:]]) if pieces else data


def _length(items: bytes) -> int:
    commas = items.count(b",")
    return commas + 1 if commas or items.strip(b"[] \r\n\t") else 0


def _samples(samples: bytes) -> bytes:
    return b'"sample_count":%d' % _length(samples)


def _blocks(blocks: bytes) -> bytes:
    members = _SPAN.findall(blocks) + [b'"count":%d' % _length(rounds) for rounds in _ROUNDS.findall(blocks)]
    return b'"blocks":{%s}' % b",".join(members)
