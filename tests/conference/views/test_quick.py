"""Open reviewing, and scoring one paper after another."""

import pytest

from conference.models import Review
from fairchair.core.scales import Scale
from scoring.reads.invariants import breaches
from tests.support.world import body_of


@pytest.fixture
def opened(world):
    world.configure(open_reviewing=True)
    return world


def review(person, name, **answers):
    return person.rest("put", f"documents/{name}/review/", answers)


def test_a_referee_reviews_any_paper_that_is_not_in_conflict_and_reads_others_only_then(opened):
    opened.conflict("5", opened.ada)
    opened.decide("4", "withdrawn")
    assert opened.ada.rest("get", "documents/3/").json()["reviews"] == []
    etag = opened.ada.rest("get", "documents/3/review/")["ETag"]

    sent = opened.ada.rest("put", "documents/3/review/", {"score": 9}, headers={"If-Match": etag})
    assert sent.json()["state"] == "submitted"
    assert len(opened.ada.rest("get", "documents/3/").json()["reviews"]) == 3
    assert review(opened.ada, "5", score=9).status_code == 404
    assert review(opened.cy, "4", score=9).status_code == 404
    assert review(opened.cy, "1", score=99).status_code == 400
    assert not Review.objects.filter(referee=opened.cy.member, document__identifier="1").exists()
    assert breaches(opened.conference) == []


def test_open_reviewing_opens_no_more_reviews_than_the_chair_has_set(opened):
    opened.configure(review_access="assigned")
    assert opened.ada.rest("get", "documents/3/").json()["reviews"] == []


def test_an_unasked_draft_is_awaited_by_nobody_and_its_paper_closes_with_open_reviewing(opened):
    review(opened.ada, "3", text="Begun", draft=True)
    assert opened.chair.rest("get", "progress/").json()["referees"][0]["due"] == 1  # on paper 6
    assert "Continue your draft" in body_of(opened.ada.page("my-reviews"))

    opened.configure(open_reviewing=False)
    assert opened.ada.rest("get", "documents/3/").status_code == 404
    assert review(opened.ada, "3", score=5).status_code == 404
    opened.assign("3", opened.ada)
    assert opened.ada.rest("get", "documents/3/review/").json()["text"] == "Begun"


def test_quick_mode_goes_from_the_assigned_to_the_least_reviewed_and_remembers_skips(opened):
    def shown(page):
        return str(page.context.get("paper"))

    def press(page, **button):
        form = page.context["form"]
        return opened.ada.post(
            "quick", paper=shown(page), version=form["version"].value(), **button
        )

    opened.score("3", opened.chair, 5)
    page = opened.ada.page("quick")
    assert shown(page) == "6"
    assert shown(page := press(page, score=7)) == "5"
    assert shown(page := press(page, skip="yes", text="Later")) == "3"
    assert shown(opened.ada.page("quick")) == "3"
    assert "Only those that you skipped" in body_of(press(page, conflict="yes"))
    page = opened.ada.post("quick", again="yes")
    assert (shown(page), page.context["form"]["text"].value()) == ("5", "Later")
    assert "That was all" in body_of(press(page, score=2))
    assert [opened.review(name, opened.ada).score for name in "65"] == [7, 2]
    assert opened.ada.member.conflicts.get().document.identifier == "3"


def test_quick_mode_goes_on_past_a_paper_that_was_withdrawn_meanwhile(opened):
    opened.decide("3", "withdrawn")
    page = opened.ada.post("quick", paper="3", version=0, score=5)
    assert "not one for you to review now" in body_of(page)
    assert str(page.context["paper"]) == "6"


def test_progress_counts_coverage(opened):
    opened.configure(reviews_wanted=3)
    review(opened.ada, "3", score=5)
    review(opened.ada, "6", score=5)
    coverage = opened.chair.rest("get", "progress/").json()["coverage"]
    assert coverage == [0, 1, 4, 1]
    assert "1 of 6 papers have 3 reviews" in body_of(opened.chair.page("overview"))


def test_a_digit_gives_its_own_score_on_a_scale_from_zero(opened):
    opened.configure(scale=Scale(0, 10))
    keys = {value: key for value, _, key in opened.ada.page("quick").context["form"].steps}
    assert keys == {str(score): str(score) for score in range(10)} | {"10": ""}


def test_going_back_keeps_what_was_typed_as_a_draft(opened):
    shown = opened.ada.post("quick", paper="3", version=0, text="Half a thought", back="1")
    assert shown.context["paper"].identifier == "1"
    assert opened.review("3", opened.ada).draft["text"] == "Half a thought"
