"""A real server with its real worker, and real Chromium."""

import os
import shutil

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.browser.site import DEFINE_AXE
from tests.support.installation import Installation

# The headless shell is Chromium without its windows, and needs a quarter less time.
BROWSERS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
# Chromium would set up a new renderer for each page of the same site, which takes a third longer.
ONE_RENDERER = "--disable-features=RenderDocument,ProactivelySwapBrowsingInstance,PaintHolding"
# No script here runs for long enough to repay an optimising compiler.
PLAIN_SCRIPTS = "--js-flags=--no-opt --no-maglev --single-threaded"
SIZES = {"desktop": {"width": 1440, "height": 900}, "phone": {"width": 390, "height": 844}}


# Not for the whole session: Django refuses to query while Playwright's event loop is running.
@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        path = next(filter(None, map(shutil.which, BROWSERS)), None)
        try:
            browser = playwright.chromium.launch(
                executable_path=path, args=[ONE_RENDERER, PLAIN_SCRIPTS]
            )
        except Error:
            if os.environ.get("CI"):
                raise
            pytest.skip(
                "No browser. Install Chromium, or run `.venv/bin/playwright install chromium`."
            )
        expect.set_options(timeout=30_000)
        yield browser
        browser.close()


@pytest.fixture
def open_page(chromium):
    """Open a page for one more person. A script's error or a CSP refusal fails the test."""
    contexts, errors = [], []

    def opened(size="desktop", **options):
        contexts.append(chromium.new_context(viewport=SIZES[size], **options))
        contexts[-1].add_init_script(DEFINE_AXE)
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error.message))
        page.on(
            "console", lambda line: "Content Security" in line.text and errors.append(line.text)
        )
        page.on("dialog", lambda dialog: dialog.accept())
        return page

    yield opened
    for context in contexts:
        context.close()
    assert errors == []


def running(command, folder, links):
    with Installation(folder) as site:
        server = site.serve(command=command)
        site.links = [site.address_from(server) for _ in range(links)]
        yield site
    assert site.logged() == []


@pytest.fixture
def first_start(chromium, tmp_path, monkeypatch):
    """As a newcomer would start it: in a new interpreter, with no data folder."""
    monkeypatch.setattr(Installation, "forks", False)
    yield from running("serve", tmp_path, links=1)


@pytest.fixture
def fresh_site(chromium, prepared, tmp_path):
    prepared.migrated(tmp_path / "data")
    yield from running("serve", tmp_path, links=1)


@pytest.fixture(scope="module")
def demo(chromium, prepared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    prepared.demo(folder / "data")
    yield from running("demo", folder, links=4)
