"""A referee asks for the paper where their review matters most."""

from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from conference.models import Job, Review
from conference.services import members, tracks
from fairchair import rank
from fairchair.core.next_review import Candidate, Prospects
from fairchair.core.planning import plan_for
from scoring.services import next_review
from tests.core.helpers import TEN, committee
from tests.support.world import Person, body_of, run_jobs


@pytest.fixture
def asking(world):
    """Only Dee has no paper yet. The cut lies between papers 2 and 3."""
    world.configure(next_review=True)
    world.dee = Person("dee")
    members.add(world.chair.member, email=world.dee.email)
    return world


def ask(person):
    answer = person.rest("post", "next-review/")
    return answer.json().get("document", answer.status_code)


def let_time_pass():
    Review.objects.exclude(returns_at=None).update(returns_at=timezone.now() - timedelta(seconds=1))
    Job.objects.update(due_at=timezone.now())
    run_jobs()


def test_referees_who_ask_one_after_another_get_what_a_plan_would_give_them_at_once():
    ranking = rank(committee(0, 200, 50, each=2), accept=50, **TEN)
    prospects, held = Prospects(ranking), dict.fromkeys(ranking.board.documents, 2)
    for seed in range(60):
        (best,) = prospects.best([Candidate(name, n, 1) for name, n in held.items()], 1, seed)
        held[best.document] += 1
    planned = {row.document: 2 + row.extra_reviews for row in plan_for(ranking, 60).documents}
    assert {name: count for name, count in held.items() if count > 2} == planned


def test_an_unreviewed_paper_comes_first_unless_it_is_promised_and_then_those_at_the_cut(asking):
    answer = asking.dee.rest("post", "next-review/")
    assert (answer.status_code, {*answer.json()}) == (201, {"document", "returns_at"})
    asking.chair.rest("post", "documents/", {"document": "7", "title": "New"})
    assert ask(asking.dee) == "7"
    assert {answer.json()["document"], ask(asking.dee), ask(asking.dee)} == {"2", "3", "6"}


def test_a_track_with_its_own_places_has_its_own_cut(asking):
    # The conference's cut is far from all of these, and the track's lies between b and c.
    scores = {"a": (10, 10, 9), "b": (1, 2, 2), "c": (2, 2, 1)}
    rows = (f"{n},r{i},{s},Own" for n, own in scores.items() for i, s in enumerate(own))
    asking.upload("\n".join(["paper,referee,score,track", *rows]))
    asking.decide("6", "reject")
    with transaction.atomic():
        assert ask(asking.dee) in {"1", "2", "3"}
        transaction.set_rollback(True)
    tracks.save(asking.chair.member, asking.document("a").track, accept=2)
    members.update(asking.chair.member, asking.dee.member, quota=3)
    with transaction.atomic():
        assert {ask(asking.dee) for _ in range(3)} >= {"b", "c"}
        transaction.set_rollback(True)
    asking.chair.rest("post", "edits/", {"kind": "track", "track": None, "documents": ["c"]})
    assert {ask(asking.dee) for _ in range(3)}.isdisjoint("bc")


def test_conflicts_refusals_decisions_tracks_and_the_quota_are_kept(asking):
    dee, chair = asking.dee, asking.chair.member
    asking.conflict("2", dee)
    asking.decide("3", "reject")
    asking.configure(bidding_open=True)
    dee.rest("put", "documents/6/bid/", {"bid": "no"})
    tracks.save(chair, name="Theirs", referees=[dee.email])
    asking.chair.rest("patch", "documents/4/", {"track": "Other"})
    members.update(chair, dee.member, quota=1)
    first = ask(dee)
    assert ask(dee) == 400
    members.update(chair, dee.member, quota=9)
    assert ({first, ask(dee)}, ask(dee)) == ({"1", "5"}, 400)


def test_a_bid_tips_the_choice_between_papers_that_are_alike(asking):
    for name in "789":
        asking.chair.rest("post", "documents/", {"document": name, "title": "New"})
    asking.configure(bidding_open=True)
    for name, bid in (("9", "maybe"), ("8", "yes")):
        asking.dee.rest("put", f"documents/{name}/bid/", {"bid": bid})
    assert [ask(asking.dee) for _ in range(3)] == ["8", "9", "7"]


def test_an_unused_paper_returns_but_not_one_that_is_begun_or_that_a_chair_has_assigned(asking):
    dee = asking.dee
    unused, begun, assigned, handed_back = (ask(dee) for _ in range(4))
    assert "Hand it back" in body_of(dee.page("review", unused))
    dee.rest("put", f"documents/{begun}/review/", {"text": "Half", "draft": True})
    asking.assign(assigned, dee)
    dee.post("decline", handed_back)
    run_jobs()
    assert dee.member.reviews.due().count() == 3
    let_time_pass()
    assert {review.document.identifier for review in dee.member.reviews.due()} == {begun, assigned}
    third = ask(dee)
    assert third not in (unused, handed_back)
    dee.post("decline", third)
    assert "Too many papers have come back" in dee.rest("post", "next-review/").json()["detail"]


def test_it_must_be_switched_on_and_waits_for_reviewing_to_begin(world):
    assert ask(world.ada) == 403
    new = world.chair.api.post(
        "/api/v1/conferences/", {"slug": "new", "name": "N", "submissions_open": True}, "json"
    )
    assert new.json()["next_review"]
    answer = world.chair.api.post("/api/v1/conferences/new/next-review/")
    assert "has not begun" in answer.json()["detail"]


def test_looking_at_the_leading_papers_first_gives_the_same_order(asking, monkeypatch):
    def order():
        with transaction.atomic():
            given = [ask(asking.dee) for _ in range(6)]
            transaction.set_rollback(True)
        return given

    asking.chair.ranking()
    among_all = order()
    monkeypatch.setattr(next_review, "LEADING", (1, 3))
    monkeypatch.setattr(next_review, "NEWEST", 0)
    assert order() == among_all
