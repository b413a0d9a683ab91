from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

from conference.web.navigation import PHASES

PASSWORD = "a long, odd phrase"
# Every page is given this as it opens, so that Chromium is sent axe once, and compiles it once.
DEFINE_AXE = f"window.loadAxe = () => {{ if (!window.axe) {{ {AXE_SCRIPT}\n }} }}"
# A finding has the impact of its rule, so the milder rules need not run. Contrast is the slowest
# to check, and is checked for one of each set of texts that look alike, as in a table's rows.
SERIOUS_FINDINGS = """async () => {
    const looks = new Map([[null, ""]]), checked = new Set();
    for (const element of document.querySelectorAll("*")) {
        const {color, background, opacity, fontSize, fontWeight} = getComputedStyle(element);
        const own = [element.tagName, color, background, opacity, fontSize, fontWeight];
        const look = `${looks.get(element.parentElement)} ${own}`;
        looks.set(element, look);
        const texts = [...element.childNodes].filter(node => node instanceof Text);
        const words = texts.map(text => text.data).join("") + (element.value ?? "");
        const isFirst = /\\w\\w/.test(words) && element.checkVisibility() && !checked.has(look);
        element.toggleAttribute("data-contrast", !checked.has(look));
        if (isFirst) checked.add(look);
    }
    axe.configure({rules: [{id: "color-contrast", selector: "[data-contrast]"}]});
    const mild = axe._audit.rules.filter(rule => ["minor", "moderate"].includes(rule.impact));
    const rules = Object.fromEntries(mild.map(rule => [rule.id, {enabled: false}]));
    const {violations} = await axe.run({rules, resultTypes: ["violations"]});
    return violations.map(found => [found.id, found.nodes[0].html.slice(0, 200)]);
}"""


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
    """Go to a page by its tab, and first by that of its phase if it is in another."""
    phases, pages = (
        page.get_by_role("navigation", name=n) for n in ("Conference", "In this phase")
    )
    page.wait_for_load_state()
    if phases.get_by_role("link", name=name, exact=True).count():
        return phases.get_by_role("link", name=name, exact=True).click()
    phase = next(phase for phase, own in PHASES.items() if name in (each.label for each in own))
    if not pages.get_by_role("link", name=name, exact=True).count():
        phases.get_by_role("link", name=phase).click()
    return pages.get_by_role("link", name=name, exact=True).click()


def assert_usable(page):
    """No serious finding by axe, and nothing wider than the screen."""
    page.wait_for_load_state()
    expect(page.get_by_text("Working out the ranking")).to_have_count(0)
    page.evaluate("loadAxe()")
    assert page.evaluate(SERIOUS_FINDINGS) == [], page.url
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url
