"""The HTML report, in a real browser."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from support.tiles import BURIED, EXAMPLE, HEALTHY, LEAKING, UNIVERSAL, totals

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("chromium is not on the PATH")
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)


@pytest.fixture
def show(cli, browser):
    """Opens a command's page, and afterwards holds it to loading nothing else and logging no error."""
    loaded, errors, path = [], [], cli.home / "report.html"

    def open_page(*arguments, **context):
        cli(*arguments, "--format", "html", "--output", path)
        page = browser.new_context(**context).new_page()
        page.on("request", lambda request: loaded.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: errors.append(message.text))
        page.goto(path.as_uri())
        return page

    yield open_page
    assert (set(loaded), errors) == ({path.as_uri()}, [])


def test_leaving_a_scenario_out_by_keyboard_moves_the_mean_as_the_audit_says(cli, show):
    (suite,) = cli.report("audit", EXAMPLE).json["suites"]
    page, without = show("audit", EXAMPLE), suite["leave_one_out"][0]
    expect(page.locator("#mean")).to_contain_text("{lift:+.2f} ({low:+.2f} to {high:+.2f})".format(**suite))
    page.get_by_label(without["scenario"], exact=True).focus()
    page.keyboard.press("Space")
    expect(page.locator("#mean")).to_contain_text("{mean_without:+.2f} ({low:+.2f} to {high:+.2f})".format(**without))
    page.get_by_role("button", name="Count all again").press("Enter")
    expect(page.locator("#mean")).to_contain_text("7 counted")


def test_filtering_by_action_shows_its_evidence_and_diff(show):
    page = show("triage", EXAMPLE)
    page.locator("#action").select_option("fix-task")
    verdict = page.locator(".verdict:visible")
    expect(verdict).to_have_count(1)
    expect(verdict).to_contain_text(LEAKING)
    expect(verdict.locator("mark.leak").first).to_contain_text("CREATE INDEX CONCURRENTLY")
    expect(verdict.locator(".diff .added").last).to_contain_text("Build the index.")


def test_switching_judge_changes_the_mean_and_the_reasoning(show, make_tile):
    hostile = "</script><img src=x onerror=alert(1)> [/bold]"
    tile = make_tile(BURIED, UNIVERSAL).scores(BURIED, [0], [100], judge="kind", reasoning="Fine.")
    page = show("audit", tile.scores(BURIED, [0], [50], judge="harsh", reasoning=hostile))
    expect(page.locator("#mean")).to_contain_text("+100.00")
    page.locator("#suite").select_option(index=1)
    expect(page.locator("#mean")).to_contain_text("+50.00")
    page.locator("#grid button").first.focus()
    expect(page.locator("#reasoning")).to_contain_text(hostile)


def test_light_and_dark(show):
    pages = [show("triage", EXAMPLE, color_scheme=scheme) for scheme in ("light", "dark")]
    light, dark = (page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]") for page in pages)
    assert int(light) > 200
    assert int(dark) < 60


def test_nothing_overflows_a_phone(show, make_tile):
    tile, name = make_tile(HEALTHY), "a-very-long-name-" * 6
    tile.scenario(name, "x" * 300, [("y" * 200, "z" * 200, 1)]).flat(name).scores(HEALTHY, [0] * 6, [100] * 6)
    for folder in (tile, EXAMPLE):
        page = show("triage", folder, viewport={"width": 360, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_five_hundred_scenarios(cli, show):
    page = show("triage", "--results", totals(cli.home / "r.csv", [50] + [0] * 499, runs=3))
    page.get_by_label("s0", exact=True).uncheck()
    expect(page.locator("#mean")).to_contain_text("+0.00")
    page.locator("#scenario").select_option("s499")
    expect(page.locator("#grid button")).to_have_count(6)
