import json
import os
import re
import subprocess
import sys
from pathlib import Path
from urllib.request import Request, urlopen

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
PASSWORD = "a long, odd phrase"
OWN_SETTINGS = ("DATABASE_URL", "REDIS_URL", "FAIRCHAIR", "DJANGO", "EMAIL")


class Site:
    """`fairchair serve` or `fairchair demo`, as a newcomer would start it."""

    def __init__(self, command, folder, links):
        environment = {k: v for k, v in os.environ.items() if not k.startswith(OWN_SETTINGS)}
        self._errors = folder / "errors.log"
        with self._errors.open("w") as errors:
            self._process = subprocess.Popen(
                [
                    sys.executable,
                    "-m",
                    "fairchair",
                    command,
                    "--data",
                    folder / "data",
                    "--port",
                    "0",
                ],
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
                cwd=ROOT,
                env=environment,
            )
        lines = [self._process.stdout.readline() for _ in range(1 + 2 * links)]
        assert all(lines), self._errors.read_text()
        address, *self.links = re.findall(r"http://\S+", "".join(lines))
        self.url = address.rstrip("/")

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self._process.terminate()
        self._process.communicate(timeout=20)
        assert "Traceback" not in self._errors.read_text()

    def get(self, path, token):
        request = Request(f"{self.url}/api/v1/{path}", headers={"Authorization": f"Bearer {token}"})
        with urlopen(request) as response:
            return json.load(response)


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def fill(page, button, **fields):
    for label, value in fields.items():
        page.get_by_label(label.replace("_", " "), exact=True).fill(value)
    assert_usable(page)
    press(page, button)


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def tab(page, name):
    page.get_by_role("navigation", name="Conference").get_by_role("link", name=name).click()


def assert_usable(page):
    """No serious finding by axe, and nothing wider than the screen."""
    page.wait_for_load_state()
    expect(page.get_by_text("Working out the ranking")).to_have_count(0)
    found = Axe().run(page).response["violations"]
    serious = [v for v in found if v["impact"] in ("serious", "critical")]
    assert [(v["id"], v["nodes"][0]["html"][:200]) for v in serious] == [], page.url
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url
