"""A community event of 60 talks, from an empty site to the public list."""

from playwright.sync_api import expect

from tests.browser.site import PASSWORD, assert_usable, fill, follow, press, tab

TALKS = 60


def set_up(chair, link):
    chair.goto(link)
    for label, text in {
        "Your name": "Chair",
        "Email address": "chair@example.org",
        "Choose a password": PASSWORD,
    }.items():
        chair.get_by_label(label).fill(text)
    press(chair, "Make my account")
    follow(chair, "New conference")
    chair.get_by_label("A community event").check()
    chair.get_by_label("Name", exact=True).fill("Day")
    press(chair, "Create the conference")

    follow(chair, "Check the submission form")
    expect(chair.get_by_label("Choices")).to_be_hidden()
    chair.get_by_label("Label").fill("Which laptop?")
    chair.get_by_label("Kind").select_option("line")
    chair.get_by_label("Only with this answer").select_option(label="Length: 45 minutes")
    chair.get_by_label("An answer is required").check()
    fill(chair, "Save the field")
    tab(chair, "Call")
    chair.get_by_label("Submissions are open").check()
    press(chair, "Save the call")
    tab(chair, "Committee")
    chair.get_by_label("Email addresses").fill("Ada <ada@example.org>")
    press(chair, "Invite")
    return chair.get_by_label("link for ada@").input_value()


def propose(speaker, site):
    speaker.goto(f"{site.url}/c/day/")
    follow(speaker, "Submit a talk")
    for label, text in {
        "Email": "ann@example.org",
        "Password": PASSWORD,
        "Your name": "Ann",
    }.items():
        speaker.get_by_label(label).fill(text)
    press(speaker, "Sign up")
    speaker.get_by_label("Title").fill("Talk 1")
    speaker.get_by_label("Abstract").fill("About engines")
    press(speaker, "Add an author")
    speaker.keyboard.type("Ben")
    biographies = speaker.get_by_role("textbox", name="Biography")
    for box, text in zip(biographies.all(), ["Hers", "His"], strict=True):
        box.fill(text)
    expect(speaker.get_by_label("Which laptop?")).to_be_hidden()
    speaker.get_by_label("45 minutes").check()
    press(speaker, "Submit the talk")
    expect(speaker.locator(".errorlist")).to_contain_text(
        ["“Level” needs", "“Which laptop?” needs"]
    )
    speaker.get_by_label("Beginner").check()
    speaker.get_by_label("Which laptop?").fill("Mine")
    fill(speaker, "Submit the talk")
    expect(speaker.get_by_role("main")).to_contain_text("Biography: Ben His")


def add_the_other_talks(speaker, site):
    """Send the same form again, as a browser would, but without drawing each page."""
    address, cookies = f"{site.url}/c/day/submit/", speaker.context.cookies()
    token = next(cookie["value"] for cookie in cookies if cookie["name"] == "csrftoken")
    usual = {"abstract": "More", "authors-name": "Ann", "authors-email": "ann@example.org"}
    usual |= {
        "fields.level": "Advanced",
        "fields.length": "10 minutes",
        "csrfmiddlewaretoken": token,
    }
    for number in range(2, TALKS + 1):
        sent = speaker.request.post(
            address, form=usual | {"title": f"Talk {number}"}, max_redirects=0
        )
        assert sent.status == 302


def score_them_all(referee, invitation):
    """Give talks 1, 2 and 3 the best three scores, and the others the worst."""
    referee.goto(invitation)
    referee.get_by_label("Choose a password").fill(PASSWORD)
    press(referee, "Make my account and join")
    follow(referee, "Score one after another")
    assert_usable(referee)
    referee.evaluate("window.isTheSamePage = true")
    referee.keyboard.press("s")
    for done in range(TALKS):
        referee.wait_for_selector(f"text=/^{done} scored.*{'skipped' * (done < TALKS - 1)}/")
        if done == TALKS - 1:
            press(referee, "Go through them again")
        number = int(referee.locator("h1 .id").inner_text())
        referee.keyboard.press(str(6 - number if number <= 3 else 1))
    expect(referee.get_by_text("That was all")).to_be_visible()
    assert referee.evaluate("window.isTheSamePage")


def release(chair):
    tab(chair, "Tell authors")
    press(chair, "Release to the authors")
    expect(chair.get_by_text("can now see it")).to_be_visible()


def test_a_community_event_runs_to_its_public_list(fresh_site, open_page):
    chair, referee, speaker = open_page(), open_page("phone"), open_page("phone")
    invitation = set_up(chair, fresh_site.links[0])
    propose(speaker, fresh_site)
    add_the_other_talks(speaker, fresh_site)
    score_them_all(referee, invitation)

    tab(chair, "Places")
    fill(
        chair,
        "Fill from the ranking",
        Places_to_fill_of_Accept="2",
        Places_to_fill_of_Waiting_list="1",
    )
    chair.get_by_label("Reject the other ranked talks").check()
    press(chair, "Confirm")
    release(chair)
    speaker.reload()
    fill(speaker, "Confirm")
    expect(speaker.get_by_role("heading", name="You have confirmed")).to_be_visible()
    speaker.goto(f"{fresh_site.url}/c/day/submissions/2/")
    press(speaker, "Decline")
    expect(speaker.get_by_text("You have declined")).to_be_visible()

    tab(chair, "Overview")
    follow(chair, "1 place is free")
    press(chair, "Make it Accept")
    press(chair, "Confirm")
    release(chair)
    tab(chair, "Public list")
    chair.get_by_label("is public").check()
    press(chair, "Save the list")
    expect(chair.get_by_text("The list is saved")).to_be_visible()
    stranger = open_page("phone")
    stranger.goto(f"{fresh_site.url}/c/day/")
    follow(stranger, "Accepted talks")
    expect(stranger.get_by_role("heading", level=2)).to_have_text(["Talk 1", "Talk 3"])
    expect(stranger.get_by_role("article").first).to_contain_text("Length45 minutes")
    assert "Mine" not in stranger.content()
    assert_usable(stranger)
