"""Later rounds of reviewing."""

from datetime import timedelta

import pytest
from django.core import mail
from django.utils import timezone

from conference.models import Review
from scoring.reads.invariants import breaches
from tests.support.world import body_of, run_jobs

PAST, SOON, LATER = (timezone.now() + timedelta(days=days) for days in (-1, 5, 9))


def add_round(world, **given):
    given = {"name": "R2", "reviews_wanted": 3, "documents": ["1", "2"]} | given
    answer = world.chair.rest("post", "rounds/", given)
    assert answer.status_code == 201, answer.content
    return answer.json()


def proposed(world):
    made = world.chair.rest("post", "proposals/", {"purpose": "fill"}).json()
    run_jobs()
    pairs = world.chair.rest("get", f"proposals/{made['id']}/pairs/").json()["results"]
    return sorted((pair["document"], pair["referee"][:-12]) for pair in pairs)


def test_a_round_takes_the_undecided_papers_that_a_search_finds_and_that_can_be_undone(world):
    world.decide("3", "reject")
    asked = {"name": "R2", "reviews_wanted": 3, "q": "1-3"}
    assert world.chair.rest("post", "rounds/", asked).json()["documents"] == ["1", "2"]
    assert (world.found("round:r2"), world.found("round:R1")) == (["1", "2"], [*"3456"])
    assert {*world.chair.order(q="round:R2")} == {"1", "2"}
    edit = world.chair.rest("get", "edits/").json()["results"][0]
    world.chair.rest("post", f"edits/{edit['id']}/undo/")
    assert world.found("round:R2") == []


@pytest.mark.parametrize("fault", [{"name": "r2"}, {"documents": ["99"]}, {"reviews_wanted": 0}])
def test_a_faulty_round_is_refused_whole(world, fault):
    add_round(world)
    given = {"name": "R3", "reviews_wanted": 4, "documents": ["3"]} | fault
    assert world.chair.rest("post", "rounds/", given).status_code == 400
    assert (world.conference.rounds.count(), world.document("3").round) == (1, None)


def test_proposals_fill_the_latest_round_within_the_quotas_that_it_raises(world):
    world.configure(max_load=4)  # which Ada and Bob have reached
    own = add_round(world)
    assert proposed(world) == [("1", "cy")]
    world.chair.rest("patch", f"rounds/{own['id']}/", {"extra_load": 1})
    assert proposed(world) == [("1", "cy"), ("2", "bob")]


def test_progress_and_deadlines_go_by_a_papers_round(mailing, world):
    world.configure(reviews_wanted=2, review_deadline=PAST, late_reviews=False)
    add_round(world, deadline=SOON)
    world.assign("1", world.cy)
    assert world.found("list:missing_reviews") == ["1", "2", "6"]
    assert (world.found("list:needs_referees"), world.found("list:late_reviews")) == (
        ["2", "6"],
        ["6"],
    )
    lines = world.chair.page("rounds").context["lines"]
    assert [(line.papers, line.short, line.due) for line in lines] == [(4, 1, 1), (2, 2, 1)]
    world.chair.rest("post", "mail/", {"kind": "reminder", "audience": "due", "q": "round:R2"})
    run_jobs()
    (sent,) = mail.outbox
    assert (sent.to, f"{SOON - timedelta(hours=12):%B %Y, %H:%M}" in sent.body) == (
        [world.cy.email],
        True,
    )
    assert world.cy.rest("put", "documents/1/review/", {"score": 5}).status_code == 200
    assert world.ada.rest("put", "documents/6/review/", {"score": 5}).status_code == 400


def test_a_question_of_one_round_is_asked_only_there_and_its_answers_outlive_the_round(world):
    own = add_round(world)
    asked = {"kind": "text", "label": "Rebuttal", "required": True, "round": "R2"}
    assert world.chair.rest("post", "form/questions/", asked).json()["round"] == "R2"
    assert "Rebuttal" not in body_of(world.ada.page("review", "6"))
    assert world.ada.rest("put", "documents/6/review/", {"score": 5}).status_code == 200
    assert world.ada.rest("put", "documents/1/review/", {"score": 5}).status_code == 400
    world.ada.rest("put", "documents/1/review/", {"score": 5, "texts": {"Rebuttal": "Sound"}})
    assert world.chair.rest("delete", f"rounds/{own['id']}/").status_code == 400
    world.chair.rest("post", "edits/", {"kind": "round", "round": None, "q": "round:R2"})
    assert world.chair.rest("delete", f"rounds/{own['id']}/").status_code == 204
    assert Review.objects.get(texts__Rebuttal="Sound").score == 5
    assert breaches(world.conference) == []


def test_each_round_has_its_own_response_and_authors_learn_nothing_of_a_move(calling):
    calling.configure(response_deadline=SOON)
    calling.chair.rest("patch", "documents/1/", {"authors": f"Ann <{calling.ann.email}>"})
    calling.release(kind="reviews", documents=["1"])
    calling.ann.rest("put", "submissions/1/response/", {"text": "First answer"})
    before = calling.ann.sees("1")
    add_round(calling, response_deadline=LATER)
    calling.score("1", calling.cy, 7)
    assert calling.ann.sees("1") == before

    calling.release(kind="reviews", documents=["1"])
    now = calling.ann.sees("1")
    assert now["phases"]["response"]["closes"] == LATER.isoformat().replace("+00:00", "Z")
    assert (now["response"], now["comments"][0]["text"]) == ("", "First answer")
    assert "First answer" in body_of(calling.ada.page("paper", "1"))


def test_a_release_is_held_against_its_own_rounds_response_deadline(calling):
    def warnings():
        asked = {"kind": "reviews", "dry_run": True}
        return calling.chair.rest("post", "releases/", asked).json()["warnings"]

    calling.configure(response_deadline=PAST)
    calling.chair.rest("patch", "documents/1/", {"authors": f"Ann <{calling.ann.email}>"})
    own = f"rounds/{add_round(calling)['id']}/"
    assert len(warnings()) == 1
    calling.chair.rest("patch", own, {"response_deadline": SOON})
    assert warnings() == []


def test_a_new_response_deadline_is_mailed_to_those_of_its_round_alone(calling, mailing):
    def told():
        mail.outbox.clear()
        run_jobs()
        return {m.to[0] for m in mail.outbox if "deadline for your response is now" in m.body}

    calling.configure(response_deadline=SOON, mail_changes=True)
    for name, author in (("1", calling.ann), ("3", calling.ben)):
        calling.chair.rest("patch", f"documents/{name}/", {"authors": f"A <{author.email}>"})
    told()
    own = f"rounds/{add_round(calling, response_deadline=SOON)['id']}/"
    calling.release(kind="reviews", documents=["1", "3"])
    assert told() == set()
    calling.chair.rest("patch", own, {"response_deadline": LATER})
    assert told() == {calling.ann.email}
    calling.configure(response_deadline=LATER)
    assert told() == {calling.ben.email}
    for moment in (SOON, LATER):  # a slip, which is mended at once
        calling.chair.rest("patch", own, {"response_deadline": moment})
    assert told() == set()
    calling.chair.rest("patch", own, {"response_deadline": None})  # and the first round's is equal
    assert told() == set()


def test_a_referee_does_not_learn_which_papers_go_on(world):
    add_round(world)
    assert world.ada.rest("get", "rounds/").json()["results"] == []
    assert world.found("round:none", by=world.ada) == []
    assert world.ada.rest("post", "rounds/", {"name": "R3", "reviews_wanted": 2}).status_code == 403


def test_an_empty_round_changes_nothing_and_one_with_no_deadline_keeps_the_first(world):
    world.configure(review_deadline=PAST, reviews_wanted=2)
    add_round(world, documents=["1", "6"])
    world.chair.rest("post", "rounds/", {"name": "R3", "reviews_wanted": 4, "deadline": SOON})
    assert {paper for paper, _ in proposed(world)} == {"1", "6"}
    assert world.chair.page("progress").context["deadline"] == PAST
    assert world.found("list:late_reviews") == ["6"]
