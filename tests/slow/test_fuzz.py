"""The parsers under libFuzzer, with ASan and UBSan."""

import io
import re
import subprocess
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
SOURCES = "runner/options model/sizes model/text model/extent model/workload model/device"
SOURCES += " model/types model/quantities model/kernel_text platform/files platform/descriptors"
SOURCES += " platform/linux/files"
SOURCES += " user_kernel/expression user_kernel/npy user_kernel/numbers user_kernel/npy_types"
SOURCES += " user_kernel/tokens user_kernel/operations user_kernel/oclgrind_log"
SOURCES += " model/type_origins cli/t1_values"


def test_parsers_refuse_or_accept_but_never_crash(tmp_path):
    sources = [ROOT / "tests/fuzz/parsers.cpp", *(ROOT / f"bench/{name}.cpp" for name in SOURCES.split())]
    flags = ["-std=c++20", "-O1", "-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all"]
    subprocess.run(
        [
            "clang++",
            *flags,
            f"-I{ROOT}",
            f"-I{ROOT}/bench",
            *sources,
            "-lfmt",
            "-luv",
            "-o",
            tmp_path / "fuzz",
        ],
        check=True,
    )

    array = io.BytesIO()
    np.save(array, np.ones((2, 3), ">f4", order="F"))
    seeds = [
        b"\x002^10..1M,64MiB,16x16",
        b"\x01auto,4x4",
        b"\x04mode=pinned",
        b"\x08(size+3)/4",
        b"\x08size in [1,2] or 1<min(size,2)<3 ? ceil(size/3) : !size",
        b"\x0c#if A\ntypedef struct { int x[B]; } vec;\n#endif\n#define J(a,b) a##b",
        b"\x0d[1, 'a'] + [2**i for i in range(1, 9, 2) if i > 1]",
        b"\x0eInvalid read of size 4 at local memory\n\tAt line 3 (column 7) of input.cl:\n\t  x",
        b"\x09" + array.getvalue(),
        b"\x0benum { X, Y }; int f(int d) { return 1 ? get_local_id(d) : 0; } void k() { if (0) f(Y); }",
    ]
    (tmp_path / "corpus").mkdir()
    for number, seed in enumerate(seeds):
        (tmp_path / f"corpus/{number}").write_bytes(seed)
    command = ["./fuzz", "corpus", "-max_total_time=60", "-max_len=256", "-seed=1"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stderr[-3000:]
    runs = int(re.search(r"Done (\d+) runs", done.stderr)[1])
    print(f"{runs} inputs")
    assert runs > 50_000
