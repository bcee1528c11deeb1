import shutil

import pytest
from playwright.sync_api import Error

from bookbuild import check_site, page_rules
from bookbuild.browser import chromium

IMAGE = '<img src="{}" alt="{}">'
FIGURE = '<figure id="f">{}<span class="caption-text">A caption.</span></figure>'


@pytest.fixture(scope="module")
def browser():
    try:
        with chromium():
            pass
    except Error:
        pytest.skip("Chromium is not installed")


def test_the_sample_book_passes(browser, site):
    assert list(check_site.faults(site)) == []


def test_a_damaged_book_fails_each_check(browser, site, tmp_path, monkeypatch):
    monkeypatch.setattr(check_site, "SEARCH_WORD", "zeppelin")
    monkeypatch.setattr(check_site, "PATIENCE", 500)
    shutil.copytree(site, tmp_path, dirs_exist_ok=True)
    page = tmp_path / "book" / "01-sample.html"
    html = page.read_text("utf-8").replace("oninput=", "data-unused=")
    html = html.replace("solution dropdown", "solution").replace(r"\boldsymbol", r"\nosuch")
    extra = '<div style="width: 900px">Wide</div><script>missing()</script><b class="math">x</b>'
    extra += "<style>figure { padding: 1rem !important }</style>"
    page.write_text(html.replace("<p>It has", f"{extra}<p>It has"), "utf-8")

    report = "\n".join(check_site.faults(tmp_path))
    for fault in [
        "changes nothing",
        "does not start folded",
        r"mistake: \nosuch",
        "not typeset: x",
        "wider than a phone",
        "of a phone's 375 pixels",
        "missing is not defined",
        "nothing is found",
    ]:
        assert fault in report


def test_a_request_from_outside_the_site_is_reported(site, browser):
    found = []
    with chromium() as opened, check_site._serve(site) as server:
        # The site is said to be one folder of the server, so the rest of it is outside.
        with check_site._watched(opened, f"{server}/book", found) as page:
            page.goto(f"{server}/book/01-sample.html")
        assert any(f"it asks for {server}/_static/book.css" in fault for fault in found)


@pytest.mark.parametrize(
    ("html", "fault"),
    [
        ('<a href="gone.html">x</a>', "gone.html is broken"),
        ('<a href="#nowhere">x</a>', "#nowhere is broken"),
        (IMAGE.format("a.png", "A ring of five nodes."), "no caption"),
        (FIGURE.format(IMAGE.format("a.png", "../_images/a.png")), "no real alt text"),
        ('<div class="cell_output">FutureWarning: soon</div>', "a warning"),
        ('<div class="cell_output"> 40%|##  | 4/10</div>', "a progress bar"),
        ('<div class="cell_output">Saved /tmp/x/report.html</div>', "a local path"),
        ('<div class="cell_output">&lt;Axes: &gt;</div>', "bare name"),
        ("<p>It has {glue:text}ties</p>", "the text shows {glue:text}"),
        (f"<!-- {'x' * 3_000_000} -->", "weighs 3.0 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_each_rule_finds_its_fault(tmp_path, html, fault):
    page = tmp_path / "page.html"
    page.write_text(f"<article>{html}</article>", "utf-8")
    [found] = [found for rule in page_rules.RULES for found in rule(page)]
    assert fault in found


def test_a_missing_site_does_not_pass(tmp_path):
    assert "holds no pages" in next(check_site.faults(tmp_path))
