"""A referee's words survive whatever happens to their tab, their connection or their session."""

import pytest
from playwright.sync_api import expect

from tests.browser.site import follow, press


@pytest.fixture
def page(demo, open_page):
    page = open_page()
    page.goto(demo.links[1])
    press(page, "Sign in")
    page.locator("a.entry").first.click()
    expect(text_of(page)).to_be_visible()
    page.wait_for_load_state()
    return page


def text_of(page):
    return page.get_by_role("textbox", name="Review", exact=True)


def write(page, words, status="Draft saved"):
    text_of(page).fill(words)
    expect(page.locator(".saving")).to_contain_text(status)


def opened_beside(page):
    other = page.context.new_page()
    other.goto(page.url)
    return other


def test_a_draft_is_saved_as_it_is_typed(page):
    write(page, "Typed, and never sent by hand")
    assert page.evaluate("localStorage.length") == 0
    expect(text_of(opened_beside(page))).to_have_value("Typed, and never sent by hand")


def test_a_draft_survives_a_dropped_connection(page):
    page.context.set_offline(True)
    write(page, "Written in a tunnel", "No connection")
    page.context.set_offline(False)
    expect(page.locator(".saving")).to_contain_text("Draft saved")


def test_a_draft_survives_a_tab_closed_while_offline(page):
    address, context = page.url, page.context
    context.set_offline(True)
    write(page, "Written before the lid closed", "No connection")
    page.close()
    context.set_offline(False)
    page = context.new_page()
    page.goto(address)
    expect(text_of(page)).to_have_value("Written before the lid closed")
    expect(page.locator(".saving")).to_contain_text("Draft saved")


def test_a_draft_survives_an_expired_session(demo, page):
    page.context.clear_cookies(name="sessionid")
    write(page, "Written after hours", "signed out")
    other = page.context.new_page()
    other.goto(demo.links[1])
    press(other, "Sign in")
    expect(page.locator(".saving")).to_contain_text("Draft saved")


def test_a_draft_survives_a_failed_validation(page):
    text_of(page).fill("All but the score")
    press(page, "Submit the review")
    expect(page.get_by_text("Give a score")).to_be_visible()
    follow(page, "My reviews")
    follow(page, "Continue your draft")
    expect(text_of(page)).to_have_value("All but the score")


def test_a_stale_tab_shows_both_versions_and_overwrites_nothing(page):
    newer = opened_beside(page)
    write(newer, "From the newer tab")
    text_of(page).fill("From the stale tab")
    expect(page.get_by_role("alert").first).to_contain_text("From the newer tab")
    expect(text_of(page)).to_have_value("From the stale tab")

    newer.reload()
    expect(text_of(newer)).to_have_value("From the newer tab")
    expect(newer.locator("#unsaved")).to_contain_text("From the stale tab")
    press(newer, "Discard it")
