"""From an empty installation to a ranking that a referee moves and a REST client pulls."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.site import assert_usable, follow, press, tab
from tests.support.installation import Client
from tests.support.world import SHARED_DATA, needs_shared_data

PASSWORD = "a long, odd phrase"


def invented_scores(folder):
    scores = np.random.default_rng(0).integers([1, 1], [9, 6], (360, 2))
    rows = (
        f"p{n // 3},r{n % 31},{score},{expertise}\n" for n, (score, expertise) in enumerate(scores)
    )
    path = folder / "scores.csv"
    path.write_text("paper,referee,score,confidence\n" + "".join(rows))
    return path


@pytest.mark.parametrize(
    ("size", "find_file", "papers"),
    [
        ("phone", invented_scores, "120 papers"),
        pytest.param(
            "desktop",
            lambda _: SHARED_DATA / "iclr2019.csv",
            "1,565 papers",
            marks=needs_shared_data,
        ),
    ],
)
def test_a_newcomer_ranks_a_conference(first_start, open_page, tmp_path, size, find_file, papers):
    chair, referee = open_page(size), open_page(size)
    chair.goto(first_start.links[0])
    chair.get_by_label("Your name").fill("First Chair")
    chair.get_by_label("Email address").fill("chair@example.org")
    chair.get_by_label("Choose a password").fill(PASSWORD)
    press(chair, "Make my account")
    follow(chair, "New conference")
    chair.get_by_label("Name", exact=True).fill("Conf")
    chair.get_by_label("Papers to accept").fill("40")
    chair.get_by_label("Scores file").set_input_files(find_file(tmp_path))
    press(chair, "Create the conference")
    expect(chair.get_by_text(f"{papers},")).to_be_visible()
    assert_usable(chair)
    press(chair, "Import")
    expect(chair.get_by_role("img", name=f"opinion triangle of {papers}")).to_be_visible()

    tab(chair, "Committee")
    chair.get_by_label("Email address").first.fill("ada@example.org")
    press(chair, "Invite")
    invitation = chair.get_by_label("Invitation link").input_value()
    tab(chair, "Add a paper")
    chair.get_by_label("Title").fill("A late entry")
    press(chair, "Add the paper")
    chair.get_by_label("A committee member").fill("ada@example.org")
    press(chair, "Assign")
    chair.goto(f"{first_start.url}/c/conf/ranking/?method=mean")
    first_row = chair.locator("tr[data-dots]").first
    expect(first_row).not_to_contain_text("A late entry")

    referee.goto(invitation)
    referee.get_by_label("Your name").fill("Ada")
    referee.get_by_label("Choose a password").fill(PASSWORD)
    press(referee, "Make my account and join")
    follow(referee, "A late entry")
    referee.get_by_role("group", name="Score").get_by_label("10").check()
    referee.get_by_role("group", name="Your expertise").get_by_label("5").check()
    assert_usable(referee)
    press(referee, "Submit the review")
    expect(referee.get_by_text("All done")).to_be_visible()

    expect(first_row).to_contain_text("A late entry")  # with no reload
    shown = chair.locator("tr[data-dots] .id").all_inner_texts()
    chair.goto(f"{first_start.url}/tokens/")
    chair.get_by_label("What it is for").fill("A script")
    press(chair, "Make the token")
    token = chair.get_by_label("Your new token").input_value()
    pulled = Client(first_start.url, token).ranking(method="mean", limit=50)
    assert [row["document"] for row in pulled["documents"]] == shown
