"""The chair's and the referee's whole paths through a review phase."""

from playwright.sync_api import expect

from tests.browser.site import PASSWORD, assert_usable, fill, follow, press, tab


def set_up(chair):
    follow(chair, "New conference")
    fill(chair, "Create the conference", Name="Conf", Papers_to_accept="1")
    tab(chair, "Settings")
    follow(chair, "Review form")
    chair.get_by_label("Start from a usual form").select_option("champion")
    press(chair, "Use it")
    chair.get_by_label("Kind").select_option("text")
    fill(chair, "Save the field", Label="Ethics")
    follow(chair, "Tracks")
    fill(chair, "Save the track", Name="Theory")
    tab(chair, "Settings")
    fill(chair, "Save the settings", Review_deadline="2999-05-01T23:59")
    tab(chair, "Committee")
    fill(chair, "Invite", Email_addresses="Ada <ada@example.org>\nBob <bob@example.org>")
    assert_usable(chair)
    links = [chair.get_by_label(f"link for {name}@").input_value() for name in ("ada", "bob")]
    tab(chair, "Add a paper")
    fill(chair, "Add the paper", Title="On fairness", Abstract="We argue for it.")
    for name in ("ada", "bob"):
        fill(chair, "Assign", A_committee_member=f"{name}@example.org")
    return links


def review(referee, link, letter, words):
    referee.goto(link)
    fill(referee, "Make my account and join", Choose_a_password=PASSWORD)
    expect(referee.get_by_text("1 May 2999, 23:59 (Anywhere on Earth)")).to_be_visible()
    assert_usable(referee)
    follow(referee, "On fairness")
    referee.get_by_role("group", name="Score").get_by_label(letter, exact=True).check()
    fill(referee, "Submit the review", Review=words, Ethics="No concern")
    expect(referee.get_by_text("All done")).to_be_visible()


def test_a_committee_reviews_discusses_and_decides(fresh_site, open_page):
    chair, ada, bob = map(open_page, ["phone", "phone", "desktop"])
    chair.goto(fresh_site.links[0])
    fill(
        chair,
        "Make my account",
        Your_name="Chair",
        Email_address="chair@example.org",
        Choose_a_password=PASSWORD,
    )
    links = set_up(chair)
    review(ada, links[0], "A", "A fine paper")

    tab(chair, "Progress")
    expect(chair.get_by_role("row", name="Bob")).to_be_visible()
    assert_usable(chair)
    follow(chair, "Remind")
    press(chair, "Preview")
    assert_usable(chair)

    review(bob, links[1], "C", "Not for me")
    follow(bob, "On fairness")
    expect(bob.get_by_text("A fine paper")).to_be_visible()
    fill(bob, "Comment", Add_a_comment="Why so **keen**?")
    expect(bob.locator(".post strong")).to_have_text("keen")
    follow(ada, "Review offline")
    assert_usable(ada)

    tab(chair, "Papers")
    follow(chair, "On fairness")
    chair.get_by_text("Reply to Bob").click()
    fill(chair, "Send the reply", Your_reply="It has a champion.")
    follow(chair, "Write the meta-review")
    fill(chair, "Save the meta-review", Summary="Accept, with changes.")
    expect(chair.get_by_text("is where it could rank")).to_be_visible()
    chair.get_by_label("Decision").select_option("accept")
    chair.get_by_role("button", name="Record", exact=True).click()
    expect(chair.get_by_role("heading", name="On fairness Accept")).to_be_visible()
    tab(chair, "Log")
    expect(chair.get_by_role("cell", name="Decision set")).to_be_visible()
    assert_usable(chair)
