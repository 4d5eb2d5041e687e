"""`show` on users' kernels of further shapes. Each launch takes a compiler's time."""

import numpy as np
import pytest
from harness import ROOT, Clsweep, fault
from matplotlib.image import imread
from test_show_kernel import SAXPY, numbers

SOURCE = """
kernel void place(global int* out) {
  const size_t x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  out[(z * H + y) * W + x] = 100 * z + 10 * y + x;
}
kernel void paint(write_only image2d_t picture, global float* height) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(picture, at, (float4)(at.x / 4.0f, at.y, 0, 1));
  if (at.x > 0) height[at.y * 4 + at.x] = at.x;
}
"""


@pytest.fixture
def clsweep(tmp_path):
    runner = Clsweep(tmp_path.resolve(), tmp_path / "pocl-cache")
    yield runner
    runner.close()


@pytest.fixture
def show(clsweep, tmp_path):
    (tmp_path / "mine.cl").write_text(SOURCE)

    def run(kernel, *words, status=0):
        shown = clsweep("show", "mine.cl", "--kernel", kernel, "-D", "W=3", "-D", "H=2", *words)
        assert shown.status == status, shown
        return shown

    return run


def test_layers_and_an_offset(show, tmp_path):
    (tmp_path / "grid.txt").write_text("(1,.) .\n\n. (2,3)\n")  # as an earlier `show` may have left it
    show("place", "--size", "3x2x2", "--local", "3x1x1", "--out", "grid.txt")
    z, y, x = np.indices((2, 2, 3))
    layers = (tmp_path / "grid.txt").read_text().split("\n\n")
    assert np.array_equal([numbers(layer) for layer in layers], 100 * z + 10 * y + x)
    assert show("place", "--size", "2x1x1", "--offset", "1x1").stdout == ". . .\n. 11 12\n"


def test_pictures(show, tmp_path):
    words = ("paint", "--size", "4x2", "--out", "p.png")
    assert "--buffer picture" in show(*words, status=2).stderr
    show(*words, "--buffer", "picture")
    y, x = np.indices((2, 4))
    assert np.allclose(imread(tmp_path / "p.png"), np.dstack([x / 4, y, 0 * x]), atol=1 / 255)
    show(*words, "--buffer", "height")
    brightness = imread(tmp_path / "p.png")[..., :3].sum(axis=2)
    assert brightness.shape == (2, 4) and not brightness[:, 0].any() and (np.diff(brightness) > 0).all()


def test_a_buffer_of_one_element_for_each_group(clsweep, tmp_path):
    np.save(tmp_path / "values.npy", np.arange(24, dtype=np.float32))
    words = ("show", ROOT / "examples/reduce.cl", "--arg", "in=values.npy", "--length", "partial=groups")
    assert np.array_equal(numbers(clsweep(*words).stdout), [np.arange(24).reshape(3, 8).sum(axis=1)])


@pytest.mark.parametrize(("name", "said"), [("hang", "had not finished"), ("skip", "changed no buffer")])
def test_a_launch_that_hangs_or_does_nothing_fails(clsweep, name, said):
    shown = clsweep("show", *SAXPY, "--arg", "n=size", "--timeout", "8", faults=[fault(name, kernel="saxpy")])
    assert shown.status == 1 and said in shown.stderr and set(shown.stdout.split()) <= {"."}
