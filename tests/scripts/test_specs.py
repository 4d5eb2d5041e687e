"""Prices and datasheets, as people type and save them."""

import sys

import pytest
from made_up import GPU, ROOT, assert_refused, case, csv_rows, document, machine, output, save, script

from clsweep import cli
from clsweep.cli import UserError
from clsweep.specs.catalog import read_specs
from clsweep.table import command as table_command

HEADER = "device,price,currency,peak_gflops,peak_gb_per_s\n"
CLEAN = HEADER + "Acme G100,1100,PLN,25000,1250.5\n"
POLISH = "Device;Price;Peak GFLOPS;Peak GB/s\r\nAcme G100;1\u00a0100 zł;25 000;1250,5\r\n"


def read(tmp_path, content):
    (tmp_path / "specs.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    specs, _ = read_specs(tmp_path / "specs.csv")
    return [(s.device.text, s.price, s.currency, s.peak_gflops, s.peak_gb_per_s) for s in specs]


@pytest.fixture
def arguments(tmp_path):
    def make(specs, content=None):
        (tmp_path / "specs.csv").write_text(specs)
        return save(tmp_path / "run.json", content or machine()), "--specs", tmp_path / "specs.csv"

    return make


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        *(POLISH.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1250")),
        CLEAN.replace(",", "\t").replace("\n", "\r"),
        "sep=;\n" + POLISH,
        "Device prices, 2026,,,\n,,,,\n\n" + CLEAN.replace("\n", "\n,,,,\n\n"),
        "Device\n" + CLEAN,
        HEADER.upper() + " Acme G100 , 1100.00 , pln , 2.5E4 GFLOPS , 1250.5 GB/s \n",
        HEADER + 'Acme G100,"PLN 1,100",zł,"25,000","1,250.5"\n',
        "note;peak_gb_per_s;price;device;peak_gflops\nx;1.250,5;1.100,- zł;Acme G100;25.000\n",
        CLEAN + CLEAN,
        f"```csv\n{CLEAN}# list prices\n```\n",
        f"no.,{HEADER}#1,{CLEAN.removeprefix(HEADER)}",
    ],
)
def test_every_spelling_gives_the_same_values(tmp_path, content):
    assert read(tmp_path, content) == [("Acme G100", 1100, "PLN", 25000, 1250.5)]


@pytest.mark.parametrize(
    ("code_page", "name", "price", "currency"),
    [
        ("cp1252", "G100", "£1100", "GBP"),
        ("cp1252", "G100", "€1100", "EUR"),
        ("cp1252", "G100", "1\u00a0100", ""),
        ("cp1252", "Intel® Core™ i7", "1\u00a0100 €", "EUR"),
        ("cp1252", "Carte très chère", "1100 €", "EUR"),
        ("cp1250", "Karta główna", "1100 zł", "PLN"),
        ("cp1250", "G100", "1100 Kč", "CZK"),
    ],
)
def test_a_short_sheet_reads_the_same_in_every_encoding(tmp_path, code_page, name, price, currency):
    for encoding in (code_page, "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"):
        for end in ("", "\n"):  # an even number of bytes could also be UTF-16
            content = f"device,price\n{name},{price}{end}".encode(encoding)
            assert read(tmp_path, content) == [(name, 1100, currency, None, None)], encoding


def test_a_byte_that_no_code_page_knows_spoils_nothing_else(tmp_path):
    assert read(tmp_path, b"device,price,note\nG100,5,f\x81r\n") == [("G100", 5, "", None, None)]


def test_specs_without_the_library_give_the_install_command(arguments, monkeypatch):
    monkeypatch.setitem(sys.modules, "charset_normalizer", None)
    monkeypatch.setattr(cli, "SYSTEM_PYTHON", sys.executable)
    monkeypatch.setattr(sys, "argv", [str(ROOT / "scripts/table.py"), *map(str, arguments(CLEAN))])
    with pytest.raises(UserError, match="apt install python3-charset-normalizer"):
        table_command.main()


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a,1.100", 'line 2, column price: "1.100" is ambiguous'),
        ('a,"1,100"\nb,1.5\nc,"2,5"', 'line 2, column price: "1,100" is ambiguous'),
        ("a,5\nb,cheap", 'line 3, column price: "cheap" is not a positive number'),
        ("a,#DIV/0!", "not a positive number"),
        ("a,-5", "not a positive number"),
        ("a,0", "out of range"),
        ("a,1.2.3", "not a positive number"),
        ("a,10 20", "not a positive number"),
        ("a,30k", "no currency"),
        ("a,1,100,USD", 'line 2, column peak_gflops: "USD"'),
        ("a,5 €,USD", "disagrees with the currency column"),
        ("a,$5\nb,5,CAD", "might be in CAD"),
        ("a,,,66.9 TFLOPS", "column peak_gflops.*another unit"),
        ("a,1,USD,2,3,4", "line 2 has more cells"),
        ('"a,1\nb,2\nc,3', "close its quote"),
        ("a,1\nA,2", "line 3.*other values on line 2"),
        (",1", "not a device's name"),
        ("", "nothing below the header"),
    ],
)
def test_a_doubtful_cell_is_named(tmp_path, rows, message):
    with pytest.raises(UserError, match=message):
        read(tmp_path, HEADER + rows)


def test_value_per_price_and_share_of_the_datasheet(arguments):
    gpu = csv_rows(*arguments(HEADER + "g100,4000,USD,40000,4000\n"), "--view", "peaks")[0]
    assert float(gpu["f32 GFLOPS per unit of price"]) == 5 and float(gpu["GB/s per unit of price"]) == 0.25
    assert (gpu["% of datasheet GFLOPS"], gpu["% of datasheet GB/s"], gpu["currency"]) == ("50", "25", "USD")


def test_each_currency_has_its_own_ranking(arguments):
    tables = output("table", *arguments("device,price\nG100,$4000\nAcme C8,100 €\n")).split("\n\n")
    euros, dollars = (table for table in tables if table.startswith("Value per"))
    assert [line.split()[0] for line in euros.splitlines()[3:6]] == ["OpenMP", "CPU", "serial"]
    assert "G100" not in euros and "G100" in dollars and "OpenMP" not in dollars


def test_what_does_not_match_is_named(arguments):
    given = arguments("device,price,peak_gflop\nG10,1,1\nC8,2,2\n")
    for text in (output("table", *given), script("table", *given, "--format", "csv").stderr):
        assert "match no device: G10\n" in text and "without specs: Acme G100\n" in text
        assert "ignored: peak_gflop\n" in text


def test_the_fullest_name_wins_and_a_vague_one_is_refused(arguments):
    cards = [GPU | {"id": "cl0.0", "name": "Acme RX 60"}, GPU | {"id": "cl0.1", "name": "Acme RX 60 Ti"}]
    content = document(cards, [case(card, 100) for card in cards])
    rows = csv_rows(*arguments("device,price\nrx 60 ti,400\nRX 60,300\n", content))
    assert [row["price"] for row in rows] == ["300", "400"]
    assert_refused(
        script("table", *arguments("device,price\nRX 60,300\n", content)), "line 2", "Acme RX 60 Ti"
    )


@pytest.mark.parametrize(
    ("content", "cause"), [("name,cost\na,1\n", "no column"), ("x" * 2**21, "1 MiB")], ids=[1, 2]
)
def test_a_foreign_or_huge_file_is_refused(arguments, content, cause):
    assert_refused(script("table", *arguments(content)), "specs.csv", cause)
