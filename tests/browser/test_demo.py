import re

import pytest
from playwright.sync_api import expect

from tests.browser.site import SERIOUS_FINDINGS, assert_usable, fill, follow, press, tab

PAGES = [
    "ranking/",
    "desk/",
    "meeting/",
    "plan/",
    "triage/",
    "compare/",
    "overview/",
    "papers/?show=referees&show=tags&show=topics&show=chance",
    "papers/7/?from=papers",
    "referees/",
    "committee/",
    "uploads/",
    "settings/",
    "report/",
    "bidding/",
    "bids/",
    "call/",
    "received/",
    "release/?kind=reviews",
    "papers/7/preview/?kind=reviews",
    "compare/response/",
    "accepted/",
    "area-chairs/",
    "affinity/",
]


@pytest.fixture
def sign_in(demo, open_page):
    def signed_in(role="chair", *args, **options):
        page = open_page(*args, **options)
        page.goto(demo.links[role == "referee"])
        press(page, "Sign in")
        follow(page, "Invented Conference on Computing")
        expect(
            page.get_by_role(
                "heading", name="What needs doing" if role == "chair" else "My reviews", exact=True
            )
        ).to_be_visible()
        return page

    return signed_in


@pytest.mark.parametrize(("size", "scheme"), [("desktop", "light"), ("phone", "dark")])
def test_a_chairs_pages_are_usable(demo, sign_in, size, scheme):
    page = sign_in("chair", size, color_scheme=scheme)
    for path in PAGES:
        page.goto(f"{demo.url}/c/demo/{path}")
        assert_usable(page)


def test_the_check_for_usability_catches_faults_put_in_on_purpose(demo, open_page):
    page = open_page()
    page.goto(f"{demo.url}/methods/")
    heading = page.get_by_role("heading", level=1)
    heading.evaluate("it => { it.style.color = '#eee'; it.after(document.createElement('input')) }")
    with pytest.raises(AssertionError):
        assert_usable(page)
    assert {rule for rule, _ in page.evaluate(SERIOUS_FINDINGS)} == {"color-contrast", "label"}


def test_the_demo_has_visibly_harsh_and_kind_referees(sign_in):
    page = sign_in()
    tab(page, "Referees")
    expect(page.get_by_role("row", name="Hanna Harsh").locator(".tag")).to_have_text("Harsh")
    expect(page.get_by_role("row", name="Kim Kind").locator(".tag")).to_have_text("Kind")


def test_the_triangle_and_the_table_are_linked_by_hover_click_and_keyboard(sign_in):
    page = sign_in()
    tab(page, "Decisions")
    row, readout = page.locator("tr[data-dots]").first, page.locator(".readout")
    name = row.locator(".id").inner_text()
    row.hover()
    expect(readout).to_contain_text(name)
    expect(page.locator(".ring").first).to_be_visible()

    page.locator(f"[data-dot={row.get_attribute('data-dots').split()[-1]}]").click(force=True)
    expect(row.get_by_role("link")).to_be_focused()

    page.locator(".dots").focus()
    for _ in range(4):
        page.keyboard.press("PageDown")
    worst = re.search(r"\d+", readout.inner_text())[0]
    page.keyboard.press("Enter")  # which is on another page of the table
    expect(page.get_by_text("Showing the papers of one dot")).to_be_visible()
    expect(row.locator(".id")).to_have_text(worst)


def test_the_cut_moves_and_the_top_is_accepted_and_undone(sign_in):
    page = sign_in()
    tab(page, "Desk")
    page.get_by_role("slider").press("ArrowRight")
    page.get_by_role("slider").press("Enter")
    press(page, "Accept the top 19")
    assert_usable(page)
    press(page, "Confirm")
    expect(page.get_by_text("19 decisions recorded")).to_be_visible()
    tab(page, "Decided")
    press(page, "Undo")
    expect(page.get_by_text("19 decisions undone")).to_be_visible()


def test_the_meeting_runs_by_keyboard_and_hides_a_paper_until_the_room_is_clear(demo, sign_in):
    page = sign_in()
    page.goto(f"{demo.url}/c/demo/meeting/?decision=undecided&sort=document&paper=3")
    page.keyboard.press("ArrowRight")
    expect(page.get_by_text("Please leave the room")).to_be_visible()
    expect(page.get_by_text("is where it could rank")).to_be_hidden()
    page.wait_for_load_state()
    page.keyboard.press("s")
    page.keyboard.press("w")
    expect(page.get_by_role("heading", name="Waiting list")).to_be_visible()


def test_a_chair_asks_a_question_and_acts_on_the_answer(sign_in):
    page = sign_in()
    tab(page, "Papers")
    page.get_by_role("searchbox").press_sequentially("re:han")
    expect(page.get_by_role("option", name="Hanna Harsh")).to_be_visible()
    for key in ("ArrowDown", "Enter", "Enter"):
        page.keyboard.press(key)
    page.wait_for_url("**?q=re*")
    page.locator("summary", has_text="Decision").click()
    follow(page, "Undecided")
    expect(page.get_by_role("searchbox")).to_have_value("re:hanna@example.org dec:none")

    page.wait_for_load_state()
    boxes = page.get_by_label("Tick paper")
    boxes.nth(1).click()
    boxes.nth(3).click(modifiers=["Shift"])
    follow(page, "Scores")  # which sorts, and keeps the ticks
    page.wait_for_url("**sort=scores")
    press(page, "Tag")
    fill(page, "Preview", Tag="second look")
    assert_usable(page)
    press(page, "Confirm for 3 papers")
    page.get_by_role("link", name="#second-look").first.click()
    expect(boxes).to_have_count(3)

    page.locator("a.paper").first.click()
    page.wait_for_url("**from=papers")
    page.get_by_label("Add a comment").fill("Half a thought")
    page.get_by_role("heading", level=1).click()
    with page.expect_event("dialog"):  # which asks before the comment is lost
        page.keyboard.press("j")
    expect(page.get_by_text("2 of 3")).to_be_visible()
    tab(page, "Bulk changes")
    press(page, "Undo")
    expect(page.get_by_text("undone for 3 papers")).to_be_visible()


def test_on_a_phone_a_forms_error_is_on_the_screen(demo, sign_in):
    page = sign_in("chair", "phone")
    page.goto(f"{demo.url}/c/demo/settings/")
    page.get_by_label("Expertise scale").fill("nonsense")
    press(page, "Save the settings")
    expect(page.locator(".errorlist")).to_be_in_viewport()
    expect(page.get_by_label("Expertise scale")).to_be_focused()


def test_the_api_reference_renders(demo, open_page):
    page = open_page()
    page.goto(f"{demo.url}/api/v1/docs/")
    expect(page.get_by_role("link", name="/api/v1/conferences/").first).to_be_visible()


def test_a_referee_bids_by_keyboard_and_the_chair_assigns_on_it(sign_in):
    referee, chair = sign_in("referee", "phone"), sign_in()
    tab(referee, "Bid")
    assert_usable(referee)
    for key in "jyn":
        referee.keyboard.press(key)
    expect(referee.get_by_text("Saved", exact=True)).to_have_count(2)
    referee.reload()
    expect(referee.locator("form.bid").nth(1).get_by_label("No", exact=True)).to_be_checked()
    referee.route(
        "**/bidding/", lambda r: r.abort() if r.request.method == "POST" else r.fallback()
    )
    third = referee.locator("form.bid").nth(2)
    third.get_by_label("Maybe", exact=True).check()
    expect(third).to_contain_text("Not saved yet")
    referee.reload()
    expect(third.get_by_label("Maybe", exact=True)).to_be_checked()
    referee.unroute("**/bidding/")
    expect(third.get_by_text("Saved", exact=True)).to_be_visible()

    tab(chair, "Plan")
    press(chair, "Propose referees for this plan")
    expect(chair.get_by_role("img", name="Referees, by papers")).to_be_visible()
    assert_usable(chair)
    press(chair, "Remove")
    press(chair, "Apply")
    expect(chair.get_by_text("assignments made")).to_be_visible()
    press(chair, "Undo")
    expect(chair.get_by_text("Undone.")).to_be_visible()


def test_the_demos_author_has_a_paper_in_every_phase(demo, open_page):
    page = open_page("phone")
    page.goto(demo.links[2])
    press(page, "Sign in")
    for state in ("Draft", "Reviews are in", "Accept", "Reject"):
        follow(page, state)
        expect(page.get_by_role("heading", level=1)).to_contain_text(state)
        assert_usable(page)
        page.go_back()


def test_an_area_chair_finds_a_referee_and_recommends_and_the_chair_sees_it(
    demo, open_page, sign_in
):
    page, chair = open_page("phone"), sign_in()
    page.goto(demo.links[3])
    press(page, "Sign in")
    page.goto(f"{demo.url}/c/demo/area/?only=recommendation")
    expect(page.get_by_text("Could be").first).to_be_visible()
    assert_usable(page)
    paper = page.locator("article .id").first.inner_text()
    follow(page, "Find a referee")
    expect(page.get_by_text("closest publication").first).to_be_visible()
    assert_usable(page)
    press(page, "Assign")
    follow(page, "Write the meta-review")
    page.get_by_label("Recommendation").select_option(label="Reject")
    fill(page, "Save", Summary="Not yet")
    page.wait_for_url("**/area/**")

    chair.goto(f"{demo.url}/c/demo/papers/?q={paper}+rec:reject")
    expect(chair.get_by_label("Tick paper")).to_have_count(1)
    tab(chair, "Integrity")
    press(chair, "Look for hints")
    expect(chair.get_by_role("blockquote").first).to_be_visible()
    assert_usable(chair)


def test_a_referee_gives_a_publication(demo, sign_in):
    page = sign_in("referee", "phone")
    tab(page, "Bid")
    follow(page, "My publications")
    fill(page, "Add", Or_paste_them=r"@article{a, title={On {\L}ukasiewicz engines}}")
    expect(page.get_by_text("On Łukasiewicz engines", exact=True)).to_be_visible()
