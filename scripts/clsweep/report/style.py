"""The colours, markers and type of every plot."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib.style

# The page replaces these with its own, which follow the reader's light or dark setting.
PAPER, INK, FAINT_INK, RULE, BLUE = "#ffffff", "#1c2128", "#5b6470", "#d8dde3", "#0072b2"
CACHE_BAND, MEMORY_BAND = "#56b4e9", "#e69f00"

# By Device.look. The first are Okabe and Ito's for colour-blind readers, darkened to show on white.
_DEVICE_COLOURS = (
    *(BLUE, "#d55e00", "#c98500", "#009e73", "#c56a9c"),
    *("#7a7fe0", "#6f9a1e", "#a0785a", "#3d9bd1", "#e0646e", "#6b8794", "#a868b8"),
)
_DEVICE_MARKERS = "oPsX^Dv<>phd"
# For what is not a device, so that a device's colour means nothing else.
OTHER_COLOURS = ("#9467d6", "#d9485f", "#1596a8", "#8f8a1c", "#8c8c8c", "#c94fc0")
OTHER_MARKERS = "osD^vP"

TEXT_SIZE = 7.5  # points, of all but titles

_SETTINGS: dict[Any, Any] = {
    "font.size": TEXT_SIZE,
    "text.parse_math": False,  # a $ in a name is a dollar sign
    "text.color": INK,
    "axes.labelcolor": FAINT_INK,
    "axes.edgecolor": RULE,
    "axes.facecolor": "none",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titley": 1.0,  # else Matplotlib measures every label to place a title that is not there
    "xtick.color": RULE,
    "ytick.color": RULE,
    "xtick.labelcolor": FAINT_INK,
    "ytick.labelcolor": FAINT_INK,
    "grid.color": RULE,
    "grid.linewidth": 0.6,
    "hatch.linewidth": 0.7,
    "legend.frameon": False,
}


@contextmanager
def applied() -> Iterator[None]:
    with matplotlib.style.context(["default", _SETTINGS]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", message="Glyph .* missing")  # a browser has more fonts
        yield


def colour_of(look: int) -> str:
    return _DEVICE_COLOURS[look % len(_DEVICE_COLOURS)]


def marker_of(look: int) -> str:
    return _DEVICE_MARKERS[look % len(_DEVICE_MARKERS)]
