"""Headless Chromium, for the tools that look at built pages."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, Page, sync_playwright

NAMES = ["chromium", "chromium-browser", "google-chrome"]
DESKTOP = 1400


@contextmanager
def chromium() -> Iterator[Browser]:
    """The browser that ``CHROMIUM`` names, or one on the PATH, or else Playwright's own."""
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


def visit(page: Page, url: str) -> None:
    """Open a page, and wait until its mathematics is typeset."""
    page.goto(url, timeout=120_000)
    page.evaluate("async () => { await window.MathJax?.startup?.promise }")
