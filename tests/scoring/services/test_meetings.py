"""Leading and following a live meeting."""

import numpy as np
import pytest
from django.test import Client

from conference.models import AuditEntry
from conference.services import discussion
from fairchair import rank
from fairchair.core.contests import fields_of
from scoring.models import Meeting
from scoring.web import pulse
from tests.core.helpers import TEN, panel
from tests.support.world import body_of


@pytest.fixture
def sitting(world):
    """The order is 2, 3, 1, 4. Ada may not see paper 3, and Bob is in conflict with 3 and 1."""
    for name in "31":
        world.conflict(name, world.bob)
    assert world.chair.rest("post", "meeting/", {"documents": [*"2314"]}).status_code == 201
    return world


def steer(world, **given):
    return world.chair.rest("patch", "meeting/", given)


def seat(person):
    now = person.rest("get", "meeting/").json()
    return [(item["document"], item["must_leave"]) for item in (now["current"], *now["upcoming"])]


def vote(person, choice, **more):
    return person.rest("put", "meeting/vote/", {"choice": choice} | more)


def test_each_follower_learns_only_the_papers_that_they_may_see(sitting):
    assert seat(sitting.ada) == [("2", False), (None, False), ("1", False), ("4", False)]
    assert seat(sitting.bob) == [(None, False), (None, True), (None, True), ("4", False)]
    assert sitting.ada.rest("patch", "meeting/", {"item": 2}).status_code == 403
    assert sitting.ada.page("live", room="").status_code == 403


def test_one_in_conflict_is_told_to_leave_and_when_to_return(sitting):
    assert "asked to leave for the next" in body_of(sitting.bob.page("live"))
    steer(sitting, item=2)
    out = body_of(sitting.bob.page("live"))
    assert "call you back for item 4" in out
    assert not any(title in out for title in ("Title-3", "Title-1"))
    steer(sitting, item=4)
    assert "Please come back in" in body_of(sitting.bob.page("live"))


def test_the_projector_hides_a_paper_until_those_in_conflict_have_left_and_names_no_referee(
    sitting,
):
    def room():
        return body_of(sitting.chair.page("live", room="", part=""))

    sitting.configure(ranking_open=True)
    assert ["Title-2" in room(), "Title-3" in room(), "Title-4" in room()] == [True, False, True]
    steer(sitting, item=2)
    assert ("Please leave the room: Bob" in room(), "Title-3" in room()) == (True, False)
    steer(sitting, is_shown=True)
    before = room()
    assert "Title-3" in before
    assert not any(word in before for word in ("Cy", "cy@", "Words-"))
    sitting.decide("3", "accept")
    assert "ccept" not in room()


def test_a_vote_is_counted_once_for_each_who_may_see_the_paper_and_its_tally_is_logged(sitting):
    assert vote(sitting.ada, "accept").status_code == 400
    steer(sitting, voting="open")
    vote(sitting.ada, "reject")
    assert vote(sitting.ada, "accept").json()["tally"] is None
    assert vote(sitting.bob, "reject").status_code == 400
    vote(sitting.cy, "abstain")
    tally = {"accept": 1, "reject": 0, "abstain": 1}
    assert steer(sitting, voting="closed").json()["tally"] == tally
    assert sitting.ada.rest("get", "meeting/").json()["tally"] == tally
    assert sitting.bob.rest("get", "meeting/").json()["tally"] is None
    assert AuditEntry.objects.get(action="meeting.voted").details == tally
    assert sitting.decisions() == {}


def test_a_late_click_does_not_land_on_the_next_paper(sitting):
    for _ in range(2):  # as when two chairs press Next
        assert steer(sitting, item=2, seen=1).json()["current"]["item"] == 2
    assert steer(sitting, voting="open", seen=1).status_code == 400
    steer(sitting, voting="open")
    assert vote(sitting.cy, "accept", seen=1).status_code == 400
    assert steer(sitting, item=5).status_code == steer(sitting, item=3, seen=1).status_code == 400
    turn = steer(sitting, item=1).json()["turn"]
    sitting.cochair.rest("post", "meeting/", {"documents": ["3", "1"]})
    assert steer(sitting, is_shown=True, seen=turn).status_code == 400


def test_decisions_use_up_places_and_lower_the_others_chances(sitting):
    before = sitting.chair.page("live").context
    sitting.decide("5", "accept")
    after = sitting.chair.page("live").context
    assert (before["seat"].places_left, after["seat"].places_left) == (2, 1)
    assert after["outlook"].chance < before["outlook"].chance
    assert sitting.ada.rest("get", "meeting/").json()["places_left"] is None


def test_the_chair_sees_the_area_chairs_recommendation_and_the_room_does_not(sitting):
    paper = sitting.chair.page("live").context["paper"]
    sitting.give(paper.identifier, "area_chair", sitting.cochair)
    discussion.write_meta_review(
        sitting.cochair.member, paper, text="Sound work", recommendation="accept"
    )
    page = body_of(sitting.chair.page("live"))
    assert ("recommends: Accept" in page, "Sound work" in page) == (True, True)
    assert "Sound work" not in body_of(sitting.chair.page("live", room=""))

    def warnings():
        pages = sitting.chair.page("live"), sitting.chair.page("paper", paper.identifier)
        return ["now in conflict" in body_of(page).lower() for page in pages]

    assert warnings() == [False, False]
    sitting.conflict(paper.identifier, sitting.cochair)
    assert warnings() == [True, True]


def test_two_equal_papers_share_the_one_place_that_is_left():
    ranking = rank(panel(a=[9, 9], b=[5, 5], c=[5, 5], d=[1, 1]), accept=2, **TEN)
    left = fields_of(ranking)[0].after(np.array([1, 0, 0, 0], bool), np.array([1, 0, 0, 1], bool))
    assert left.places == 1
    assert left.chance[1:3] == pytest.approx([0.5, 0.5], abs=0.01)


def test_the_pulse_changes_with_each_step_and_costs_no_query_of_its_own(
    sitting, monkeypatch, django_assert_num_queries
):
    def feel(moment):
        monkeypatch.setattr(pulse, "monotonic", lambda: moment)
        return body_of(Client().get(f"/pulse/{key}"))

    key = Meeting.objects.get().pk
    first = feel(1)
    with django_assert_num_queries(0):
        assert feel(1.1) == first != ""
    steer(sitting, item=2)
    assert feel(2) not in ("", first)
    second = feel(2)
    sitting.conflict("3", sitting.cy)
    assert feel(2.5) != second
    sitting.chair.rest("delete", "meeting/")
    assert (feel(3), sitting.ada.rest("get", "meeting/").status_code) == ("", 404)


def test_followers_are_ready_for_the_next_item_unless_it_has_changed(sitting):
    def is_ready_for(item):
        page = sitting.ada.page("live", part="")
        held = body_of(page).partition("<template>")[2]
        meanwhile.pop(item, lambda: None)()
        steer(sitting, item=item)
        return str(Meeting.objects.get().pulse) in held

    meanwhile = {
        3: lambda: sitting.conflict("1", sitting.ada),
        4: lambda: sitting.upload(f"paper,referee\n4,{sitting.ada.email}\n", kind="conflicts"),
    }
    assert [is_ready_for(item) for item in (2, 3, 4, 1, 2)] == [True, False, False, False, True]
