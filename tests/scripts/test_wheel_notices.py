"""The notices that go into a wheel. tests/slow/test_pip.py looks at those of a real one."""

import json
import runpy

from made_up import ROOT

write_notices = runpy.run_path(str(ROOT / "tools/wheel_notices.py"))["write_notices"]


def test_a_conda_packages_notice_is_copied_and_a_lost_one_is_named(tmp_path, capsys):
    prefix, notices = tmp_path / "env", tmp_path / "notices"
    (prefix / "conda-meta").mkdir(parents=True)
    for name in ("kept", "cleaned"):
        record = {"name": name, "version": "1.2", "build": "h0", "files": [f"lib/lib{name}.so"]}
        record["link"] = {"source": str(tmp_path / name)}
        (prefix / f"conda-meta/{name}.json").write_text(json.dumps(record))
    (tmp_path / "kept/info/licenses").mkdir(parents=True)
    (tmp_path / "kept/info/licenses/COPYING").write_text("terms")

    write_notices(notices, [prefix / "lib/libkept.so", prefix / "lib/libcleaned.so", tmp_path / "libown.so"])
    assert (notices / "kept/COPYING").read_text() == "terms"
    assert "kept 1.2" in (notices / "INDEX.txt").read_text()
    for text in (capsys.readouterr().err, (notices / "MISSING.txt").read_text()):
        assert "notice for libcleaned.so, libown.so." in text


def test_a_header_that_holds_its_own_notice_stands_for_it(tmp_path):
    (tmp_path / "conda-meta").mkdir()
    for name, text in (("signed", "// Copyright 2006 Somebody"), ("bare", "int f();")):
        (tmp_path / f"{name}.h").write_text(text)
        record = {"name": name, "version": "1", "build": "h0", "files": [f"{name}.h"]}
        (tmp_path / f"conda-meta/{name}.json").write_text(json.dumps(record))
    write_notices(tmp_path / "notices", tmp_path.glob("*.h"))
    assert "Somebody" in (tmp_path / "notices/signed/signed.h").read_text()
    assert "notice for bare.h." in (tmp_path / "notices/MISSING.txt").read_text()
