"""A file that another program rewrote gives what the original does."""

import json

import pytest
from made_up import CPU, GPU, assert_refused, case, document, output, save, script

DEVICE = GPU | {"memory_bytes": 150_000_000_000, "conditions": {"power": 700, "fans": [1, 2]}}
CASES = [
    case(DEVICE, 100, size=1000, local=10, params={"step": 10**12}, metrics={"relative_error": 1}),
    case(DEVICE, 20, "upload", params={"mode": 1}),
    case(CPU, 50, size=1000, local=10, params={"step": 10**12}),
]
RUN = document([DEVICE, CPU], CASES, seed=12345678901, conditions={"nodes": 2, "cores": 8})
OTHER = document([GPU, CPU], CASES)


def rewritten(content):
    text = json.dumps(json.loads(json.dumps(content), parse_int=float), sort_keys=True, indent="\t")
    return text.replace("\t1000.0\n", "\t1e3\n")


@pytest.mark.parametrize(
    "arguments", [["table"], ["compare", "other.json", "--all"], ["report", "--out", "/dev/stdout"]], ids=str
)
def test_numbers_and_the_order_of_keys_make_no_difference(tmp_path, arguments):
    save(tmp_path / "other.json", OTHER)
    printed = []
    for text in (json.dumps(RUN), rewritten(RUN)):
        (tmp_path / "run.json").write_text(text)
        done = script(arguments[0], "run.json", *arguments[1:], cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        printed.append(done.stdout.splitlines())
    assert printed[0] == printed[1]


def test_numbers_in_quotes_are_named_as_the_cause(tmp_path):
    assert_refused(script("table", save(tmp_path / "run.json", RUN | {"format": "1"})), "be a number")


def test_a_respelled_variant_is_not_left_out_in_silence(tmp_path):
    content = document([GPU], [case(GPU, 1, local=64, variant="PLAIN")])
    assert_refused(script("table", save(tmp_path / "run.json", content)), "cases[0]", "plain or tuned")


def test_a_currency_may_be_in_full_width_letters(tmp_path):
    (tmp_path / "prices.csv").write_text("device,price,currency\nG100,50,ＪＰＹ\n")
    assert "per JPY" in output(
        "table", save(tmp_path / "run.json", OTHER), "--specs", tmp_path / "prices.csv"
    )
