"""The solver gives roles, and chairs follow their area chairs and take recommendations over."""

from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone

from conference.models import PaperRole, Review
from conference.services import bids, discussion, edits, members
from fairchair.core.errors import InputError
from scoring.services import proposals
from tests.conference.services.test_roles import holders
from tests.support.world import Person, body_of, run_jobs, url


@pytest.fixture
def areas(world):
    """Yan and Zoe are area chairs."""
    world.yan, world.zoe = Person("yan"), Person("zoe")
    people = [
        members.add(world.chair.member, email=p.email).identifier for p in (world.yan, world.zoe)
    ]
    edits.make(world.chair.member, {"kind": "area_chair"}, people)
    return world


def proposed(world, purpose):
    proposal = proposals.start(world.chair.member, {}, purpose=purpose)
    run_jobs()
    return proposal


def recommend(world, person, **words):
    for name, word in words.items():
        world.give(name[1:], "area_chair", person)
        paper = world.document(name[1:])
        discussion.write_meta_review(person.member, paper, text="", recommendation=word)


def test_area_chairs_are_proposed_by_their_own_bids_quotas_and_conflicts(areas):
    chair = areas.chair.member
    areas.configure(bidding_open=True)
    members.update(chair, areas.yan.member, role_quota=2)
    bids.place(areas.yan.member, {"1": "yes", "2": "yes", "3": "maybe"})
    areas.conflict("3", areas.zoe)
    areas.give("6", "area_chair", areas.ada)
    proposal = proposed(areas, "area_chair")
    assert "5" in body_of(areas.chair.page("proposal", proposal.pk))
    assert proposals.apply(chair, proposal) == "5 area chairs named."
    assert Counter(holders().values()) == {"yan": 2, "zoe": 3, "ada": 1}
    assert holders()["3"] == "yan"

    areas.give("4", "area_chair", areas.cy)
    assert "except for paper 4" in proposals.undo(chair, proposal)
    assert holders() == {"4": "cy", "6": "ada"}


def test_area_chairs_review_only_with_a_quota_and_never_their_own_papers(areas):
    members.update(areas.chair.member, areas.zoe.member, quota=9)
    areas.give("1", "area_chair", areas.zoe)
    areas.configure(reviews_wanted=5)
    proposals.apply(areas.chair.member, proposed(areas, "fill"))
    assert not Review.objects.filter(referee=areas.yan.member).exists()
    assert areas.found("re:zoe") == ["2", "3", "4", "5", "6"]


def test_leads_and_shepherds_come_evenly_from_each_papers_referees(world):
    world.add_decision("revise", "pending", asks_revision=True)
    world.decide("5", "revise")
    for kind in ("lead", "shepherd"):
        proposals.apply(world.chair.member, proposed(world, kind))
    assert Counter(holders("lead").values()) == {"ada": 2, "bob": 2, "cy": 2}
    assert list(holders("shepherd")) == ["5"]
    for role in PaperRole.objects.all():
        assert role.document.reviews.filter(referee=role.member).exists()


@pytest.mark.parametrize("change", ["taken", "conflict", "quota", "left"])
def test_a_proposal_of_roles_that_no_longer_fits_is_refused(areas, change):
    proposal = proposed(areas, "area_chair")
    pair = proposal.pairs.filter(referee=areas.zoe.member).first()
    if change == "taken":
        areas.give(str(pair.document), "area_chair", areas.cy)
    elif change == "conflict":
        areas.conflict(str(pair.document), areas.zoe)
    else:
        changed = {"role_quota": 1} if change == "quota" else {"is_area_chair": False}
        members.update(areas.chair.member, areas.zoe.member, **changed)
    with pytest.raises(InputError, match="Solve again"):
        proposals.apply(areas.chair.member, proposal)
    assert "yan" not in holders().values()


def test_a_pair_by_hand_takes_the_solvers_place(areas):
    proposal = proposed(areas, "area_chair")
    proposals.edit(areas.chair.member, proposal, document="1", referee=areas.cy.email, keep=True)
    proposals.apply(areas.chair.member, proposal)
    assert (len(holders()), holders()["1"]) == (6, "cy")


def test_chairs_see_who_is_late_and_where_recommendations_differ_most(areas):
    recommend(areas, areas.yan, p1="reject", p2="accept", p3="accept")
    recommend(areas, areas.zoe, p4="", p5="accept")
    areas.configure(recommendation_deadline=timezone.now() - timedelta(hours=1))
    found = areas.chair.rest("get", "area-chairs/", {"wait": 5}).json()
    standing = [
        (a["referee"], a["papers"], a["unrecommended"], a["is_late"]) for a in found["area_chairs"]
    ]
    assert standing == [(areas.zoe.email, 2, 1, True), (areas.yan.email, 3, 0, False)]
    assert [row["document"] for row in found["differences"]] == ["5", "1", "3"]
    assert areas.found("list:unrecommended") == ["4"]
    assert "Title-5" in body_of(areas.chair.page("area-chairs"))


def test_recommendations_become_decisions_as_previewed_and_can_be_undone(areas):
    def take_over(**more):
        return areas.chair.rest("post", "decisions/", {"recommended": True, "q": "1-5", **more})

    areas.add_decision("oral")
    recommend(areas, areas.yan, p1="oral", p2="Accept", p3="accept", p4="It depends", p5="reject")
    areas.chair.ranking()
    preview = take_over(dry_run=True).json()
    assert preview["unrecommended"] == ["4"]
    assert "goes against the ranking on 1 paper" in take_over().text
    recommend(areas, areas.yan, p3="reject")
    assert "the recommendation on paper 3" in take_over(seen=preview["seen"]).text

    made = take_over().json()
    assert areas.decisions() == {"1": "accept:oral", "2": "accept", "3": "reject", "5": "reject"}
    areas.chair.rest("post", f"decisions/{made['id']}/undo/")
    assert areas.decisions() == {}


def test_undoing_a_later_change_does_not_revive_an_undone_proposal(areas):
    chair, proposal = areas.chair.member, proposed(areas, "area_chair")
    proposals.apply(chair, proposal)
    wish = {"kind": "role", "role": "area_chair", "referee": areas.cy.email}
    later = edits.make(chair, wish, ["1"])
    assert "Name the proposed area chairs" in body_of(areas.chair.page("edits"))
    proposals.undo(chair, proposal)
    assert holders() == {"1": "cy"}
    edits.undo(chair, later.aspect.edit)
    assert holders() == {}


def test_an_area_chairs_quota_of_reviews_is_found_as_it_is_shown(areas):
    found = areas.chair.rest("get", "members/", {"q": "quota:0"}).json()["results"]
    assert {row["email"] for row in found} == {areas.yan.email, areas.zoe.email}


def test_a_recommendation_by_one_who_is_now_in_conflict_is_not_taken_over(areas):
    recommend(areas, areas.yan, p1="accept", p2="accept")
    areas.conflict("1", areas.yan)
    wish = {"recommended": True, "q": "1-2", "dry_run": True}
    assert areas.chair.rest("post", "decisions/", wish).json()["unrecommended"] == ["1"]
    assert "their recommendation does not count" in body_of(areas.chair.page("paper", "1"))


def test_a_predecessors_recommendation_is_taken_over_only_once_it_is_confirmed(areas):
    def skipped():
        wish = {"recommended": True, "q": "1", "dry_run": True}
        return areas.chair.rest("post", "decisions/", wish).json()["unrecommended"]

    recommend(areas, areas.yan, p1="accept")
    areas.give("1", "area_chair", areas.zoe)
    assert skipped() == ["1"]
    recommend(areas, areas.zoe, p1="accept")
    assert skipped() == []


def test_an_area_chair_with_no_review_to_do_starts_in_their_area_and_is_offered_none(world):
    world.configure(next_review=True)
    assert "Next review" in body_of(world.cy.page("my-reviews"))
    world.chair.rest("post", "edits/", {"kind": "area_chair", "members": [world.cy.email]})
    for paper, person in (("6", world.cy), ("3", world.ada)):
        world.give(paper, "area_chair", person)
    starts = [each.browser.get("/c/conf/").url for each in (world.cy, world.ada)]
    assert starts == [url("area"), url("my-reviews")]
    assert "Next review" not in body_of(world.cy.page("my-reviews"))
