"""A referee's words survive whatever happens to their tab, their connection or their session."""

import re
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from tests.browser.site import PASSWORD, assert_usable, follow, press


@pytest.fixture
def page(demo, open_page):
    page = open_page()
    page.goto(demo.links[1])
    press(page, "Sign in")
    follow(page, "Invented Conference on Computing")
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


def test_a_save_whose_reply_is_lost_is_no_change_in_another_tab(page):
    page.route("**/autosave/", lambda route: (route.fetch(), route.abort()), times=1)
    write(page, "It arrived", "No connection")
    write(page, "It arrived, and more followed")
    expect(text_of(opened_beside(page))).to_have_value("It arrived, and more followed")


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


def test_a_stale_tabs_words_outlast_the_other_tabs_next_save(page):
    address, newer = page.url, opened_beside(page)
    write(newer, "From the quicker tab")
    text_of(page).fill("From the stale tab")
    expect(page.get_by_role("alert").first).to_contain_text("From the quicker tab")
    page.wait_for_load_state()
    text_of(page).fill("From the stale tab, and more")
    write(newer, "From the quicker tab again")

    page.goto(address)
    press(page, "Put it in the form")
    expect(page.locator(".saving")).to_contain_text("Draft saved")
    assert "From the stale tab, and more" in page.request.get(address).text()
    assert page.evaluate("localStorage.length") == 0


def test_a_field_that_is_too_long_costs_the_others_nothing(page):
    write(page, "Short enough")
    write(page, "x" * 100_001, "“Review” is not saved. It has 100,001 characters")
    page.get_by_label("Remarks for the committee").fill("Typed meanwhile")
    expect(page.locator(".saving")).to_contain_text("The rest of your draft is saved")
    expect(page.locator(".errorlist")).to_contain_text("the limit is 100,000")
    assert_usable(page)
    elsewhere = page.request.get(page.url).text()
    assert ("Typed meanwhile" in elsewhere, "Short enough" in elsewhere) == (True, True)
    page.reload()
    expect(text_of(page)).to_have_value("x" * 100_001)
    write(page, "Shortened")
    expect(page.locator(".errorlist")).to_have_count(0)


def held(page):
    page.wait_for_load_state()
    return page.evaluate("JSON.stringify(localStorage)")


@pytest.fixture
def unsent(page, request):
    """A page whose words have reached only the browser's storage."""
    page.context.route("**/autosave/", lambda route: route.abort())
    write(page, f"Unsent in {request.node.name}", "No connection")
    assert "Unsent" in held(page)
    return page


def sign_in(context, link):
    page = context.new_page()
    page.goto(link)
    press(page, "Sign in")
    expect(page.locator("details.account")).to_be_visible()
    return page


def sign_out_by_the_menu(page):
    page.locator("details.account summary").click()
    press(page, "Sign out")


def sign_out_by_its_page(page):
    page.goto(urljoin(page.url, "/accounts/logout/"))
    page.get_by_role("main").get_by_role("button").click()


@pytest.mark.parametrize("sign_out", [sign_out_by_the_menu, sign_out_by_its_page])
def test_signing_out_warns_and_then_drops_the_draft_in_every_tab(unsent, sign_out):
    other, asked = opened_beside(unsent), []
    other.once("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    sign_out(other)
    assert "Signing out discards them" in asked[0]
    assert "Unsent" in held(other)

    other.reload()
    other.once("dialog", lambda dialog: dialog.accept())
    sign_out(other)
    other.wait_for_url("**/accounts/login/**")
    unsent.wait_for_url("**/accounts/login/**")
    assert held(other) == "{}"


def test_signing_out_with_nothing_unsent_does_not_ask(page):
    write(page, "All sent")
    other = opened_beside(page)  # which would dismiss a question
    sign_out_by_the_menu(other)
    other.wait_for_url("**/accounts/login/**")


def test_a_draft_waits_for_its_writer_to_sign_in_again(demo, unsent):
    address, context = unsent.url, unsent.context
    context.clear_cookies(name="sessionid")
    unsent.reload()
    assert "Unsent" in held(unsent)
    page = sign_in(context, demo.links[1])
    page.goto(address)
    expect(text_of(page)).to_have_value(re.compile("Unsent in test_a_draft_waits"))


def test_a_draft_goes_when_someone_else_signs_in(demo, unsent):
    unsent.context.clear_cookies(name="sessionid")
    assert held(sign_in(unsent.context, demo.links[0])) == "{}"
    expect(text_of(unsent)).to_have_count(0)


def test_deleting_the_account_drops_the_draft(fresh_site, open_page):
    page = open_page()
    page.goto(fresh_site.links[0])
    for name, value in {"name": "Ada", "email": "ada@example.org", "password": PASSWORD}.items():
        page.locator(f"[name={name}]").fill(value)
    page.keyboard.press("Enter")
    expect(page.locator("details.account")).to_be_visible()
    page.evaluate("localStorage['fairchair-draft-1'] = JSON.stringify({answers: 'Unsent'})")
    page.goto(urljoin(page.url, "/my-data/delete/"))
    page.locator("[name=password]").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.get_by_label("Type your email address").fill("ada@example.org")
    assert "Unsent" in held(page)  # though it names no writer, as in release 0.1.0
    press(page, "Delete my account")
    expect(page.get_by_text("Your account is deleted")).to_be_visible()
    assert held(page) == "{}"
