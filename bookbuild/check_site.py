"""Use the built book as a reader would: ``python -m bookbuild.check_site _build/html``."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from playwright.sync_api import Browser, Page, Route, expect

from .browser import DESKTOP, chromium, visit
from .legibility import PHONE
from .page_rules import RULES

SEARCH_WORD = "betweenness"
PATIENCE = 15_000  # milliseconds
SQUEEZED = """images => images.some(image =>
    Math.abs(image.height - image.width * image.naturalHeight / image.naturalWidth) > 5)"""


def faults(site: Path) -> Iterator[str]:
    """Everything that is wrong with the site in a folder."""
    files = sorted(site.resolve().glob("book/**/*.html"))
    if not files:
        yield f"{site} holds no pages. Run `make book` first."
        return
    with _serve(site) as address, chromium() as browser:
        for file in files:
            name = file.relative_to(site.resolve()).as_posix()
            found = [fault for rule in RULES for fault in rule(file)]
            with _watched(browser, address, found) as page:
                visit(page, f"{address}/{name}")
                for check in [_mathematics, _sliders, _solutions, _phone]:
                    found += check(page)
            yield from (f"{name}: {fault}" for fault in dict.fromkeys(found))

        found = []
        with _watched(browser, address, found) as page:
            found += _search(page, address)
        yield from (f"search: {fault}" for fault in found)


def _mathematics(page: Page) -> Iterator[str]:
    for tex in page.locator("article .math:not(:has(mjx-container))").all_text_contents():
        yield f"mathematics is not typeset: {tex.strip()[:60]}"
    # MathJax paints an unknown command red, and marks any other mistake with `merror`.
    for tex in page.locator("mjx-container :is(merror, mtext[mathcolor=red])").all_text_contents():
        yield f"mathematics has a mistake: {tex}"


def _sliders(page: Page) -> Iterator[str]:
    for box in page.locator(".explorable").all():
        slider, pictures = box.locator("input"), []
        for step in range(box.locator("img").count()):
            slider.fill(str(step))
            pictures += box.locator("img:visible").evaluate_all("all => all.map(img => img.src)")
        if len(pictures) != step + 1 or len(set(pictures)) < 2:
            yield f"the slider '{box.locator('label span').inner_text()}' changes nothing"


def _solutions(page: Page) -> Iterator[str]:
    for number, solution in enumerate(page.locator(".solution").all(), start=1):
        content = solution.locator("> section")
        folded = content.evaluate("part => part.offsetHeight") == 0
        solution.locator("> .admonition-title").click()
        if not (folded and content.evaluate("part => part.offsetHeight") > 0):
            yield f"solution {number} does not start folded and then unfold"


def _phone(page: Page) -> Iterator[str]:
    images = page.locator("article img:visible")
    full_widths = images.evaluate_all("all => all.map(image => image.width)")
    page.set_viewport_size({"width": PHONE, "height": 700})
    article = page.locator("article.bd-article")
    if article.evaluate("article => article.scrollWidth") > PHONE:
        yield "something is wider than a phone's screen, and does not scroll by itself"
    if images.evaluate_all(SQUEEZED):
        yield "a figure loses its shape on a phone"
    # The least size of text in `legibility` assumes that a figure has the whole screen.
    for image, full_width in zip(images.all(), full_widths, strict=True):
        if (width := image.evaluate("image => image.width")) < min(full_width, PHONE):
            yield f"a figure gets only {width} of a phone's {PHONE} pixels"


def _search(page: Page, address: str) -> Iterator[str]:
    visit(page, f"{address}/search.html?q={SEARCH_WORD}")
    try:
        expect(page.locator("#search-results li a").first).to_be_visible(timeout=PATIENCE)
    except AssertionError:
        yield f"nothing is found for '{SEARCH_WORD}'"


@contextmanager
def _watched(browser: Browser, address: str, found: list[str]) -> Iterator[Page]:
    """A tab that reaches only `address`, and adds its errors and other requests to `found`."""

    def refuse(route: Route) -> None:
        found.append(f"it asks for {route.request.url}")
        route.abort()

    page = browser.new_page(viewport={"width": DESKTOP, "height": 900}, reduced_motion="reduce")
    page.route(lambda url: not url.startswith(f"{address}/"), refuse)
    page.on("pageerror", lambda error: found.append(f"script error: {error.message}"))
    page.on("console", lambda line: line.type == "error" and found.append(f"console: {line.text}"))
    yield page
    page.close()


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def _serve(site: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietHandler, directory=site)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


if __name__ == "__main__":
    problems = list(faults(Path(sys.argv[1])))
    print("\n".join(problems) or "Every page passed.")
    sys.exit(bool(problems))
