"""Decisions that ask for a revision, and comments for chairs or for authors."""

from datetime import timedelta

import pytest
from django.core import mail
from django.test import Client
from django.utils import timezone

from conference.reads.revisions import _marked
from scoring.reads.invariants import breaches
from tests.support.world import body_of, pdf_file, run_jobs, url


@pytest.fixture
def anns(calling):
    """Paper 1 is Ann's, and has a PDF. Ada and Bob have reviewed it."""
    byline = f"Ann Person <{calling.ann.email}>"
    calling.chair.rest("patch", "documents/1/", {"authors": byline, "file": pdf_file("Old")})
    return calling


def ask_for_a_revision(world, outcome="pending"):
    world.add_decision("revise", outcome, asks_revision=True)
    world.chair.rest("put", "documents/1/meta-review/", {"text": "Prove the lemma"})
    world.decide("1", "revise")
    world.release(documents=["1"])


def revise(world, **given):
    return world.ann.rest("put", "revisions/1/", {"letter": "It is proved"} | given)


def comment(person, **given):
    return person.rest("post", "documents/1/comments/", {"text": "Why?"} | given)


def texts_for(person):
    return [row["text"] for row in person.rest("get", "documents/1/comments/").json()["results"]]


def test_the_words_that_went_and_came_are_marked():
    old, new = _marked("a fast old engine", "a fast new\nengine too")
    assert old == [("a fast ", False), ("old ", True), ("engine", False)]
    assert [words for words, differs in new if differs] == ["new\n", "too"]


def test_a_revision_between_the_last_decision_and_its_release_is_pointed_out(anns):
    ask_for_a_revision(anns, "accept")
    revise(anns, title="As asked")
    anns.decide("1", "accept")
    assert anns.found("list:revised_late") == []
    assert revise(anns, title="Another paper").status_code == 200
    assert anns.found("list:revised_late") == ["1"]
    assert "revised again after your decision" in body_of(anns.chair.page("overview"))
    assert "Revised after your decision" in body_of(anns.chair.page("release"))
    anns.release(documents=["1"])
    assert anns.found("list:revised_late") == []


def test_authors_revise_and_the_same_referees_see_both_versions_and_score_again(mailing, anns):
    assert revise(anns).status_code == 400
    ask_for_a_revision(anns)
    run_jobs()
    assert "please revise" in mail.outbox[-1].subject
    assert "Prove the lemma" in mail.outbox[-1].body
    assert (revise(anns, letter=" ").status_code, anns.found("list:unrevised")) == (400, ["1"])
    anns.configure(review_deadline="2001-01-01T00:00Z")
    revise(anns, title="Second try", file=pdf_file("Second"))
    assert revise(anns, title="Title-1, proved", file=pdf_file("New")).status_code == 200

    both = anns.ada.rest("get", "comparisons/1/").json()
    assert (both["before"]["title"], both["revised"]["title"]) == ("Title-1", "Title-1, proved")
    for side in ("before", "revised"):
        path = f"files/{both[side]['file']}/"
        assert f"{side}-conf" in anns.ada.rest("get", path)["Content-Disposition"]
        assert anns.cy.rest("get", path).status_code == 404
    assert anns.cy.rest("get", "comparisons/1/").status_code == 404
    assert "<ins>" in body_of(anns.ada.page("review", "1"))
    assert anns.ada.rest("put", "documents/1/review/", {"score": 2}).status_code == 200
    assert anns.chair.rest("get", "comparisons/1/").json()["scored_again"] == 1
    assert [r.answers["score"] for r in anns.review("1", anns.ada).revisions.all()] == [2, 9]
    assert {row["document"]: row["mean"] for row in anns.chair.ranking()["documents"]}["1"] == 5
    assert (anns.found("list:revised"), breaches(anns.conference)) == (["1"], [])


def test_an_acceptance_on_conditions_takes_a_place_but_is_not_final(anns):
    anns.configure(list_published=True, asks_confirmation=True)
    ask_for_a_revision(anns, "accept")
    assert (anns.found("dec:accept"), [*anns.ann.sees("1")["phases"]]) == (["1"], ["revision"])
    assert "Title-1" not in body_of(Client().get(url("programme")))
    anns.decide("1", "accept")
    anns.release()
    assert [*anns.ann.sees("1")["phases"]] == ["confirmation", "final"]
    assert "Title-1" in body_of(Client().get(url("programme")))


def test_the_committee_asks_the_authors_unnamed_and_gets_an_answer(mailing, anns):
    comment(anns.bob, text="Among ourselves")
    assert comment(anns.ada, audience="authors").status_code == 400
    anns.configure(referees_ask_authors=True, show_referee_names=True)
    asked = comment(anns.ada, audience="authors").json()["id"]
    run_jobs()
    (to_ann,) = (sent for sent in mail.outbox if sent.to == [anns.ann.email])
    seen = body_of(anns.ann.page("submission", "1")) + str(anns.ann.sees("1")) + to_ann.body
    assert "Why?" in seen
    assert not any(secret in seen for secret in ("Ada", "ada@", "Among ourselves"))

    for _ in range(2):
        anns.ann.post("answer-committee", "1", reply_to=asked, text="Because")
    assert texts_for(anns.bob) == ["Among ourselves", "Why?", "Because"]
    assert "Ann" not in body_of(anns.bob.page("paper", "1"))
    assert comment(anns.bob, reply_to=asked, text="Meant for Ada").status_code == 400
    assert anns.ben.rest("post", "answers/1/", {"reply_to": asked, "text": "I"}).status_code == 404


def test_authors_cannot_answer_a_comment_that_is_not_for_them(anns):
    inner = comment(anns.bob).json()["id"]
    assert anns.ann.rest("post", "answers/1/", {"reply_to": inner, "text": "I"}).status_code == 404
    assert comment(anns.chair, reply_to=inner, audience="authors").status_code == 400


def test_a_thread_for_chairs_is_read_by_them_and_by_its_starter(mailing, anns):
    begun = comment(anns.ada, audience="chairs", text="Bob is unfair").json()["id"]
    comment(anns.chair, reply_to=begun, text="Noted")
    assert texts_for(anns.ada) == texts_for(anns.cochair) == ["Bob is unfair", "Noted"]
    assert (texts_for(anns.bob), anns.found("has:comment", by=anns.bob)) == ([], [])
    assert comment(anns.bob, reply_to=begun).status_code == 404
    run_jobs()
    assert {sent.to[0][:-12] for sent in mail.outbox} == {"chair", "cochair", "ada"}


def test_the_tasks_of_a_revision_end_with_the_decision_and_each_request_needs_its_own(
    mailing, anns
):
    def tasks(person):
        shown = person.page("my-reviews").context
        return len(shown["to_score_again"]) + len(shown["to_shepherd"])

    anns.chair.rest("post", "documents/1/meta-review/", {"referee": anns.cy.email})
    ask_for_a_revision(anns)
    anns.configure(review_deadline="2001-01-01T00:00Z")
    revise(anns)
    anns.ada.rest("put", "documents/1/review/", {"score": 9})  # the same as before
    assert len(revise(anns).json()["versions"]) == 2
    assert [*map(tasks, (anns.ada, anns.bob, anns.cy))] == [0, 1, 1]
    assert "Approve the revision" in body_of(anns.cy.page("paper", "1"))

    anns.chair.rest("put", "documents/1/meta-review/", {"text": "And the theorem"})
    anns.release(documents=["1"])
    assert (anns.found("list:unrevised"), tasks(anns.bob)) == (["1"], 0)
    revise(anns)
    anns.decide("1", "reject")
    anns.release()
    assert [*map(tasks, (anns.ada, anns.bob, anns.cy))] == [0, 0, 0]
    assert anns.bob.rest("put", "documents/1/review/", {"score": 1}).status_code == 400
    assert not any("Correction" in sent.subject for sent in mail.outbox)


@pytest.mark.parametrize("choice", [{}, {"q": "1-2"}], ids=["all", "a search"])
def test_a_release_of_others_leaves_a_revision_that_has_come_in(anns, choice):
    anns.chair.rest("patch", "documents/2/", {"authors": f"Ben <{anns.ben.email}>"})
    ask_for_a_revision(anns)
    revise(anns)
    anns.ada.rest("put", "documents/1/review/", {"score": 2})
    anns.chair.rest("put", "documents/1/meta-review/", {"text": "It is proved now"})
    anns.decide("2", "reject")
    assert "been revised, and waits for your" in body_of(anns.chair.page("release", **choice))
    assert anns.chair.rest("post", "releases/", choice).json()["documents"] == ["2"]
    assert anns.found("list:revised") == ["1"]

    assert "Asked to revise again" in body_of(anns.chair.page("release", papers="1"))
    anns.add_decision("conditions", "accept", asks_revision=True)
    anns.decide("1", "conditions")
    assert anns.chair.rest("post", "releases/", choice).json()["documents"] == ["1"]


@pytest.mark.parametrize("choice", [{}, {"q": "1-2"}], ids=["all", "a search"])
def test_a_revision_that_comes_before_the_worker_does_is_left_out_too(anns, choice):
    ask_for_a_revision(anns)
    anns.chair.rest("put", "documents/1/meta-review/", {"text": "Prove both lemmas"})
    address, later = "/api/v1/conferences/conf/releases/", {"Prefer": "respond-async"}
    assert anns.chair.api.post(address, choice, "json", headers=later).status_code == 202
    revise(anns)
    run_jobs()
    assert anns.found("list:revised") == ["1"]
    named = anns.chair.rest("post", "releases/", {"documents": ["1"], "dry_run": True}).json()
    assert "asks for another revision of 1" in named["warnings"][0]


@pytest.mark.parametrize(
    ("phase", "decision", "warned"),
    [
        ("response", "", True),
        ("revision", "revise", True),
        ("final", "accept", True),
        ("response", "accept", False),
        ("revision", "accept", False),
        ("final", "revise", False),
        ("final", "reject", False),
    ],
)
def test_a_release_warns_of_a_deadline_that_it_would_set_in_the_past(anns, phase, decision, warned):
    def warnings():
        said = anns.chair.rest("post", "releases/", {"kind": kind, "dry_run": True}).json()
        assert all(
            each in body_of(anns.chair.page("release", kind=kind)) for each in said["warnings"]
        )
        return [f"deadline for the {phase}" in each for each in said["warnings"]]

    kind = "decisions" if decision else "reviews"
    anns.add_decision("revise", "accept", asks_revision=True)
    if decision:
        anns.decide("1", decision)
    anns.configure(**{f"{phase}_deadline": timezone.now() - timedelta(hours=1)})
    assert warnings() == [True] * warned
    anns.configure(**{f"{phase}_deadline": timezone.now() + timedelta(hours=1)})
    assert warnings() == []


def test_a_final_pdf_never_reaches_referees_by_way_of_a_revision(anns):
    reviewed = str(anns.document("1").file_id)
    anns.decide("1", "accept")
    anns.release()
    anns.ann.rest("put", "submissions/1/final/", {"file": pdf_file("By Ann Person")})
    ask_for_a_revision(anns, "accept")
    revise(anns)
    both = anns.ada.rest("get", "comparisons/1/").json()
    assert both["before"]["file"] == both["revised"]["file"] == reviewed
    assert str(anns.document("1").file_id) == reviewed


def test_a_question_that_is_deleted_in_time_is_not_mailed(mailing, anns):
    asked = comment(anns.chair, audience="authors").json()["id"]
    anns.chair.rest("delete", f"comments/{asked}/")
    run_jobs()
    assert [sent for sent in mail.outbox if sent.to == [anns.ann.email]] == []
