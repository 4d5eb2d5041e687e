"""The Python commands on a file of `clsweep check`."""

import pytest
from made_up import GPU, assert_refused, save, script
from made_up_check import checked, examination, soak


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"verdict": "fine"}, 'in check, "verdict" must be one of pass, warn, fail'),
        ({"device": "cl9.9"}, 'check names the unknown device "cl9.9"'),
        ({"soak": soak(points=[{"gops": ["fast"]}])}, 'in check, "gops" must be a number'),
    ],
)
def test_a_damaged_check_is_refused_in_one_line(tmp_path, change, words):
    content = checked([examination(GPU)])
    content["check"]["devices"][0] |= change
    assert_refused(script("table", save(tmp_path / "a.json", content)), "a.json: damaged", words)
