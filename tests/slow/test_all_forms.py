"""What tests/e2e/test_kernel_forms.py leaves out for the sake of time."""

import pytest
from test_kernel_forms import assert_right_and_clean


@pytest.mark.parametrize(("size", "types"), [("1", "first-type"), ("1003", "all-types")])
def test_every_form_is_right_and_clean(tmp_path, size, types):
    assert_right_and_clean(tmp_path, size, types)
