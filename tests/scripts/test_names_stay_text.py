"""A device's name is text in every format, as judged by that format's own reader."""

import html
import re
import subprocess
import unicodedata

import pytest
from made_up import GPU, HOSTILE, OPENMP, case, csv_rows, failed, machine, output, save
from made_up_check import checked, examination
from markdown_it import MarkdownIt
from system_tools import need

from clsweep import cli
from clsweep.layout.render import render
from clsweep.layout.tables import Table
from clsweep.table import views


def everywhere(tmp_path, name):
    gpu = GPU | {"name": name, "driver": name}
    cases = [case(gpu, 100, local=4), failed(case(gpu, 1, local=8), "error", name)]
    cases.append(case(gpu, 100, name, local=4, params={name: name}))
    cases.append(case(OPENMP, 10))
    content = checked([examination(gpu, link=("pass", name))], [gpu, OPENMP], cases, warnings=[name])
    return save(tmp_path / "run.json", content)


@pytest.mark.parametrize("name", [HOSTILE, "![a](b) `c` **d** ~~e~~ &amp; $f$ \\| x\\", "- 1. # http://a.b"])
def test_markdown(tmp_path, name):
    text = output("table", everywhere(tmp_path, name), "--format", "markdown", "--view", "local")
    page = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text)
    assert set(re.findall(r"<(\w+)", page)) == {"h3", "table", "thead", "tbody", "tr", "th", "td", "ul", "li"}
    cells = [html.unescape(cell) for cell in re.findall(r"<(?:td|li)[^>]*>(.*)</", page)]
    assert cells.count(name) >= 2 and f"[1] {name}" in cells


@pytest.mark.parametrize("name", [HOSTILE, "+1", "-1", "@SUM(A1)", "\t=1", "\r\n=1", 'a,"b"'])
@pytest.mark.parametrize("view", views.VIEWS)
def test_csv(tmp_path, name, view):
    rows = csv_rows(everywhere(tmp_path, name), "--view", view)
    fields = [field for row in rows for pair in row.items() for field in pair]
    assert not [field for field in fields if field.lstrip().startswith(("=", "+", "-", "@"))]
    assert any(field.removeprefix("'").startswith(name.strip()) for field in fields)


@pytest.mark.parametrize("output_format", ["text", "markdown", "csv", "latex"])
def test_control_characters_never_reach_the_terminal(tmp_path, output_format):
    name = "a\x1b[2Jb\x07\x00\x9b\r\u202ec\ud800"
    text = output("table", everywhere(tmp_path, name), "--format", output_format)
    assert "2Jb" in text
    assert {c for c in text if unicodedata.category(c).startswith("C")} == {"\n"}


def test_an_error_message_cannot_carry_control_characters(capsys):
    cli.warn("clsweep table", "no\x1b[2J\nsuch file")
    assert capsys.readouterr().err == "clsweep table: no [2J such file\n"


def test_latex_compiles_and_prints_the_name(tmp_path):
    path = save(tmp_path / "run.json", machine(HOSTILE))
    tables = [output("table", path, "--format", "latex", "--view", view) for view in views.VIEWS]
    names = ["[1]", "*", "\\input{none} $ # & ^ ~ }", "Łódź 显卡 € \ufffd", "!` --"]
    tables.append(render([Table("odd", ["name"], [[name] for name in names])], "latex"))
    preamble = r"\documentclass{article}\usepackage[paperwidth=50cm,margin=1cm]{geometry}\begin{document}"
    (tmp_path / "page.tex").write_text("\n".join([preamble, *tables, r"\end{document}"]))
    pdflatex = need("pdflatex", "texlive-latex-base")
    compile_it = [pdflatex, "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", "page.tex"]
    done = subprocess.run(compile_it, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-2000:]
    pdftotext = need("pdftotext", "poppler-utils")
    printed = subprocess.check_output([pdftotext, "-layout", "page.pdf", "-"], cwd=tmp_path, text=True)
    # LaTeX's default font draws an underscore as a rule, which has no text.
    assert re.sub(r"[\s_]", "", HOSTILE) in re.sub(r"[\s_]", "", printed)
    assert "\\input{none}" in printed
