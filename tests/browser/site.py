from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PASSWORD = "a long, odd phrase"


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
