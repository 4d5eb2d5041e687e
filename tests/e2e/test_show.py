import pytest
from matplotlib.image import imread

EVERYWHERE = pytest.mark.parametrize("device", ["cpu", "openmp", "serial"])


def grid(clsweep, *words, **keywords):
    shown = clsweep("show", *words, **keywords)
    assert shown.status == 0, shown
    return shown.stdout.splitlines()


@EVERYWHERE
def test_group_index(clsweep, device):
    rows = grid(clsweep, "group_index", "--size", "16x16", "--local", "4x4", "--devices", device)
    assert len(rows) == 16
    assert rows[0] == "0 1 2 3 16 17 18 19 32 33 34 35 48 49 50 51"
    assert rows[4].startswith("64 65 66 67 80 ")
    assert rows[15].endswith(" 252 253 254 255")
    rows = grid(clsweep, "group_index", "--size", "10x10", "--local", "5x2", "--devices", device)
    assert rows[1:3] == ["5 6 7 8 9 15 16 17 18 19", "20 21 22 23 24 30 31 32 33 34"]


@EVERYWHERE
def test_a_partial_group_counts_as_a_whole_one(clsweep, device):
    rows = grid(clsweep, "group_index", "--size", "3x3", "--local", "2x2", "--devices", device)
    assert rows == ["0 1 4", "2 3 6", "8 9 12"]


@EVERYWHERE
def test_an_offset_shifts_global_ids_but_not_group_ids(clsweep, device):
    assert grid(clsweep, "index", "--size", "3x2", "--offset", "4", "--devices", device) == ["4 5 6", "7 8 9"]
    shape = ("group_index", "--size", "5x3", "--local", "2x2", "--devices", device)
    assert grid(clsweep, *shape, "--offset", "3x1") == grid(clsweep, *shape)


def test_what_the_device_really_wrote_is_shown_even_if_wrong(clsweep):
    shown = clsweep("show", "fill", "--size", "4", faults=[{"fault": "skip"}])
    assert (shown.status, shown.stdout) == (1, ". . . .\n")


def test_the_seed_decides_the_inputs(clsweep):
    first = grid(clsweep, "multiply", "--seed", "7")
    assert (
        first == grid(clsweep, "multiply", "--seed", "7", "--devices", "serial") != grid(clsweep, "multiply")
    )


def test_mandelbrot_as_a_picture(clsweep, tmp_path):
    assert grid(clsweep, "mandelbrot", "--size", "1024x768", "--out", "set.png") == []
    picture = imread(tmp_path / "set.png")
    assert picture.shape[:2] == (768, 1024)
    assert not picture[384, 700, :3].any() and picture[0, 0, :3].any()
