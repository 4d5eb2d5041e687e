"""The report page, in a real browser."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from made_up import (
    GPU,
    HOSTILE,
    OPENMP,
    ROOT,
    M,
    advise,
    case,
    document,
    failed,
    machine,
    output,
    save,
    script,
)
from made_up_check import three_devices
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait
from system_tools import need

from clsweep.reading.reader import parse_result
from clsweep.report import curves, heat_maps

PLOTTED = ("comparison", "devices", "bandwidth", "local", "shapes", "roofline", "transfers", "threads")
MATH = r"_$\frac{$ 显卡"


@pytest.fixture(scope="module")
def browser():
    driver = need("chromedriver", "chromium-driver")
    options = webdriver.ChromeOptions()
    for flag in (
        "--headless=new",
        "--no-sandbox",
        "--disable-dev-shm-usage",
        "--disable-background-networking",
    ):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(service=Service(driver), options=options) as chrome:
        yield chrome


@pytest.fixture(scope="module")
def real_page(tmp_path_factory):
    page = tmp_path_factory.mktemp("real") / "page.html"
    output("report", ROOT / "results", "--out", page)
    return page


@pytest.fixture(scope="module")
def hostile_page(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hostile")
    content = machine(HOSTILE, label=MATH, command=HOSTILE, warnings=[HOSTILE])
    content["cases"].append(failed(case(GPU, 1, "fill"), "error", f'"><img src="x.png">{HOSTILE}'))
    (folder / "specs.csv").write_text("device,price\nC8,100\n<b>,1\n")
    options = [
        "--out",
        folder / "page.html",
        "--figures",
        folder / "figures",
        "--specs",
        folder / "specs.csv",
    ]
    output("report", save(folder / "run.json", content), *options)
    return folder / "page.html"


@pytest.fixture(params=["real_page", "hostile_page"])
def page(request):
    return request.getfixturevalue(request.param)


def set_scheme(browser, scheme, media=""):
    look = {"media": media, "features": [{"name": "prefers-color-scheme", "value": scheme}]}
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", look)


def visit(browser, page, width=1280, scheme="light", media=""):
    size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
    set_scheme(browser, scheme, media)
    browser.get("about:blank")
    for log in ("browser", "performance"):
        browser.get_log(log)
    browser.get(page.as_uri())
    loaded = "return document.URL == arguments[0] && document.readyState == 'complete'"
    WebDriverWait(browser, 60).until(
        lambda _: browser.execute_script(loaded, page.as_uri()), "no page loaded"
    )


def texts(browser, selector):
    return browser.execute_script(
        "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector
    )


def test_no_console_error_and_no_request(browser, page):
    visit(browser, page)
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    urls = {e["params"]["request"]["url"] for e in events if e["method"] == "Network.requestWillBeSent"}
    assert {url for url in urls if not url.startswith("data:")} == {page.as_uri()}
    assert browser.get_log("browser") == []
    assert texts(browser, "#devices svg") and texts(browser, "#bandwidth svg")


def test_tables_sort_and_filter(browser, page):
    visit(browser, page)
    column = texts(browser, "#workloads th").index("GB/s") + 1
    for descending in (True, False):
        browser.find_element(By.CSS_SELECTOR, f"#workloads th:nth-child({column}) button").click()
        cells = texts(browser, f"#workloads td:nth-child({column})")
        rates = browser.execute_script(
            f"return [...document.querySelectorAll('#workloads td:nth-child({column})[data-value]')]"
            ".map(cell => Number(cell.dataset.value))"
        )
        assert len(set(rates)) > 3 and rates == sorted(rates, reverse=descending)
        assert all(cells[: len(rates)]), "empty cells go last"
    browser.find_element(By.CSS_SELECTOR, "#workloads input").send_keys("SERIAL fma")
    shown = texts(browser, "#workloads tbody tr:not([hidden])")
    assert shown and all("serial" in row and "fma" in row for row in shown)


@pytest.mark.parametrize("width", [360, 1280])
def test_the_page_reads_at_any_width_in_light_and_dark(browser, page, width):
    visit(browser, page, width=width)
    browser.execute_script(Path(__file__).with_name("page_faults.js").read_text())
    assert browser.execute_script("return document.documentElement.scrollWidth") <= width
    assert len(texts(browser, "svg text")) > 200
    assert browser.execute_script("return faultsOfLayout()") == []
    for scheme in ("light", "dark"):
        set_scheme(browser, scheme)
        assert browser.execute_script("return faultsOfContrast()") == []


def test_a_checks_page_reads_at_any_width_in_light_and_dark(browser, tmp_path):
    output("report", save(tmp_path / "check.json", three_devices()), "--out", tmp_path / "page.html")
    for width, scheme in ((360, "dark"), (1280, "light")):
        visit(browser, tmp_path / "page.html", width, scheme)
        browser.execute_script(Path(__file__).with_name("page_faults.js").read_text())
        assert browser.execute_script("return document.documentElement.scrollWidth") <= width
        assert len(texts(browser, "#health svg")) == 4
        assert browser.execute_script("return [...faultsOfLayout(), ...faultsOfContrast()]") == []


@pytest.mark.parametrize(
    ("scheme", "media", "dark"), [("light", "", 0), ("dark", "", 1), ("dark", "print", 0)]
)
def test_plots_follow_the_colour_scheme_but_print_on_white(browser, hostile_page, scheme, media, dark):
    visit(browser, hostile_page, scheme=scheme, media=media)

    def red(selector, name):
        colour = browser.find_element(By.CSS_SELECTOR, selector).value_of_css_property(name)
        return int(colour.partition("(")[2].partition(",")[0])

    assert (red("body", "background-color") < 128) == dark
    assert (red("svg text", "fill") > 128) == dark


def test_names_stay_text_in_the_page_and_its_plots(browser, hostile_page):
    visit(browser, hostile_page)
    assert len(texts(browser, "script")) == 1 and texts(browser, "img, b") == []
    assert HOSTILE in texts(browser, "#devices td") and texts(browser, "pre") == [HOSTILE]
    assert texts(browser, "#problems td")[3] == f'"><img src="x.png">{HOSTILE}'
    assert HOSTILE[:30] in " ".join(texts(browser, "#bandwidth svg text"))
    assert texts(browser, "h1")[0].startswith(f"clsweep {MATH}: {HOSTILE}")
    assert HOSTILE[:30] in texts(browser, ".verdict")[0]
    assert f"{MATH}: f32" in texts(browser, "#roofline svg text")


def test_every_section_is_there_in_order(browser, hostile_page):
    visit(browser, hostile_page)
    ids = [section.get_attribute("id") for section in browser.find_elements(By.TAG_NAME, "section")]
    ending = ["workloads", "method", "conditions", "problems", "skipped", "gaps"]
    assert ids == ["answer", "comparison", "devices", "advice", *PLOTTED[2:], *ending]
    assert len(texts(browser, "#gaps li code")) == 5
    assert texts(browser, "header a") == ["1 failed", "1 skipped"]
    assert texts(browser, "#skipped td")[2:] == ["skipped", "above the limit of 1024"]
    assert all(texts(browser, f"#{name} svg") for name in PLOTTED)
    assert {"L2", "L3", "memory"} <= {text.strip() for text in texts(browser, "#bandwidth svg text")}
    assert "Value per unit of price" in texts(browser, "h3")


def test_each_plot_is_saved_in_three_formats(hostile_page):
    drawings = list(hostile_page.parent.glob("figures/*.svg"))
    assert len(drawings) == hostile_page.read_text().count("<svg")
    for svg in drawings:
        assert not [node for node in ElementTree.parse(svg).iter() if node.tag.endswith("script")]
        assert svg.with_suffix(".png").read_bytes().startswith(b"\x89PNG")
        assert svg.with_suffix(".pdf").read_bytes().startswith(b"%PDF")


def test_plots_hold_the_measured_values(tmp_path):
    result = parse_result(tmp_path, machine())
    last = next(curves.bandwidth(result)).series[0].points[-1]
    assert (last.x, last.y, last.low, last.high) == pytest.approx(
        (12 * 64 * M, 900, 900 / 1.001, 900 / 0.999)
    )
    assert [(p.x, round(p.y)) for p in next(curves.thread_scaling(result)).series[0].points] == [
        (1, 9),
        (2, 18),
        (4, 36),
    ]
    shapes = next(heat_maps.group_shapes(result))
    assert shapes.cells[shapes.columns.index("16"), shapes.rows.index("4")][1] == pytest.approx(484 / 496)


def test_the_page_has_current_advice_or_none(tmp_path):
    stale = {"advice": {"headline": ["It never beats OpenMP."]}}
    path = save(tmp_path / "run.json", document([GPU, OPENMP], [case(GPU, 900), case(OPENMP, 30)]) | stale)

    def page(**options):
        assert script("report", path, "--out", tmp_path / "page.html", **options).returncode == 0
        return (tmp_path / "page.html").read_text()

    advised, bare = page(), page(program=tmp_path / "absent")
    assert json.loads(advise(path, "--json"))["headline"][0].replace("cl1.0", GPU["name"]) in advised
    assert re.search(r"30.0x <span[^>]*>±\d+% faster\s\*</span>", advised)
    assert "set CLSWEEP" in bare and "30.0x" not in bare and "has no roofs" in bare
    assert "never beats" not in advised + bare


def test_a_run_without_one_ok_case_still_gives_a_page(tmp_path):
    content = document([GPU], [failed(case(GPU, 1), "timeout", "No answer in 5 s.")])
    output("report", save(tmp_path / "run.json", content), "--out", tmp_path / "page.html")
    text = (tmp_path / "page.html").read_text()
    assert "No answer in 5 s." in text and "clsweep run --workloads transfer" in text and "<svg" not in text
