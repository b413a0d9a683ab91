"""Hints on integrity, and keeping two people apart."""

import pytest

from conference import policy
from conference.services import bids, documents, integrity, members, merging
from fairchair.core.errors import InputError
from scoring.services import next_review, proposals
from tests.support.replay import built_once
from tests.support.world import SCORES, body_of, run_jobs


def text(name, words=60):
    return " ".join(f"{name}{number}" for number in range(words))


@pytest.fixture
@built_once
def planted(world):
    """Ada wrote papers 7 and 8, and Bob paper 9. Each bids on the other's alone."""
    chair = world.chair.member
    for name, author in (("7", world.ada), ("8", world.ada), ("9", world.bob)):
        abstract = text("twice" if author is world.ada else "once")
        documents.add(
            chair, identifier=name, title=name, abstract=abstract, authors=f"A <{author.email}>"
        )
    world.configure(bidding_open=True)
    bids.place(world.ada.member, {"9": "yes"})
    bids.place(world.bob.member, {"7": "yes", "8": "yes"})
    return world


def hints(person):
    assert person.rest("post", "hints/").status_code == 202
    run_jobs()
    rows = person.rest("get", "hints/").json()["results"]
    return {row["kind"]: [part["document"] for part in row["parts"]] for row in rows}


def test_each_kind_is_found_among_what_the_viewer_may_see(planted):
    odd = {"1ada": text("same"), "3bob": text("same"), "5cy": "Bad."}
    for paper, scores in SCORES.items():
        for name in scores:
            own = odd.get(paper + name, text(f"{name}{paper}x"))
            planted.score(paper, getattr(planted, name), 5, text=own)
    assert hints(planted.cochair) == {
        "duplicate_papers": ["7", "8"],
        "mutual_bids": ["9", "7", "8"],
        "copied_reviews": ["1", "3"],
        "short_review": ["5"],
    }
    assert "same0 same1" in body_of(planted.cochair.page("integrity", kind="copied_reviews"))
    assert planted.ada.rest("post", "hints/").status_code == 403
    assert planted.chair.rest("get", "hints/").status_code == 404

    for name in "38":
        planted.conflict(name, planted.cochair)
    assert planted.cochair.rest("get", "hints/").status_code == 404
    assert "You have a new conflict" in body_of(planted.cochair.page("integrity"))
    assert hints(planted.cochair).keys() == {"short_review"}


def proposed(world):
    proposal = proposals.start(world.chair.member, {}, purpose="fill")
    run_jobs()
    pairs = proposal.pairs.filter(document__identifier__in="789").order_by("document__sort_key")
    return proposal, [pair.referee.email.split("@")[0] for pair in pairs]


def test_two_who_are_kept_apart_are_offered_none_of_each_others_papers(planted):
    chair, two = planted.chair.member, (planted.ada.email, planted.bob.email)
    planted.configure(reviews_wanted=1, next_review=True)
    earlier, referees = proposed(planted)
    assert referees == ["bob", "bob", "ada"]
    integrity.keep_apart(chair, *two)
    assert proposed(planted)[1] == ["cy"] * 3
    with pytest.raises(InputError, match="is not to be proposed"):
        proposals.apply(chair, earlier)
    assert next_review.take(planted.ada.member).document.identifier != "9"
    assert "9" in planted.ada.rest("get", "bidding/").text
    assert planted.chair.rest("get", "separations/").json()["count"] == 1
    documents.add(chair, identifier="10", title="Later", authors=f"B <{planted.bob.email}>")
    assert not policy.offerable_documents(planted.ada.member).filter(identifier="10").exists()
    integrity.reunite(chair, *reversed(two))
    assert proposed(planted)[1] == ["bob", "bob", "ada"]


def test_a_chair_who_assigns_one_of_them_by_hand_is_reminded(planted):
    integrity.keep_apart(planted.chair.member, planted.ada.email, planted.bob.email)
    for route, more in (("assign", {}), ("give-role", {"role": "lead"})):
        for who, is_warned in ((planted.ada, True), (planted.cy, False)):
            answer = planted.chair.post(route, document="9", referee=who.email, **more)
            assert ("apart from one of its authors" in body_of(answer)) == is_warned


def test_two_stay_apart_when_one_is_merged_into_another_entry(planted):
    chair = planted.chair.member
    gone = members.add(chair, email="gone@example.org")
    integrity.keep_apart(chair, gone.email, planted.bob.email)
    merging.merge_members(chair, planted.ada.member, gone.email, {})
    planted.configure(reviews_wanted=1)
    assert proposed(planted)[1] == ["cy"] * 3


def test_a_rule_for_all_lets_only_one_of_two_review_the_other(planted):
    planted.configure(reviews_wanted=1, no_mutual_reviews=True)
    assert proposed(planted)[1] == ["bob", "bob", "cy"]


def test_a_proposal_is_refused_once_it_would_have_two_review_each_other(planted):
    planted.configure(reviews_wanted=1, no_mutual_reviews=True)
    proposal, _ = proposed(planted)
    planted.configure(reviews_wanted=2)
    planted.assign("9", planted.ada)
    with pytest.raises(InputError, match="is not to be proposed"):
        proposals.apply(planted.chair.member, proposal)
