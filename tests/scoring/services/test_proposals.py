import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from pytest_django.asserts import assertContains

from conference.models import Review
from conference.services import documents, members, tracks
from scoring.models import Proposal
from scoring.services import matching, proposals
from tests.support.world import SHARED_DATA, needs_shared_data, run_jobs


def propose(world, by=None, **asked):
    response = (by or world.chair).rest("post", "proposals/", asked)
    assert response.status_code == 202, response.content
    run_jobs()
    return f"proposals/{response.json()['id']}/"


def pairs_of(world, path, by=None):
    rows = (by or world.chair).rest("get", f"{path}pairs/").json()["results"]
    return {(row["document"], row["referee"].split("@")[0]) for row in rows}


def act(world, path, action):
    response = world.chair.rest("post", path, {"action": action})
    run_jobs()
    return response


def due():
    return {(r.document.identifier, r.referee.email.split("@")[0]) for r in Review.objects.due()}


@pytest.fixture
def two_each(world):
    """Only paper 6 lacks a referee, and Cy wants it."""
    world.configure(reviews_wanted=2, bidding_open=True)
    world.cy.rest("put", "documents/6/bid/", {"bid": "yes"})
    return world


def test_a_proposal_changes_nothing_until_applied_and_is_undone(two_each):
    path = propose(two_each)
    report = two_each.chair.rest("get", path).json()
    assert (report["bids"]["Yes"], report["loads"], due()) == (1, {"4": 3}, {("6", "ada")})
    act(two_each, path, "apply")
    assert due() == {("6", "ada"), ("6", "cy")}
    assert act(two_each, path, "apply").status_code == 400
    act(two_each, path, "undo")
    assert due() == {("6", "ada")}


def test_undo_leaves_a_review_that_is_begun(two_each):
    path = propose(two_each)
    act(two_each, path, "apply")
    two_each.cy.rest("put", "documents/6/review/", {"text": "Begun", "draft": True})
    act(two_each, path, "undo")
    assert ("6", "cy") in due()


@pytest.mark.parametrize("obstacle", ["conflict", "quota", "track", "declined", "removed"])
def test_a_keen_referee_is_passed_over_where_a_rule_says_so(two_each, obstacle):
    world, chair = two_each, two_each.chair.member
    if obstacle == "conflict":
        world.conflict("6", world.cy)
    elif obstacle == "quota":
        members.update(chair, world.cy.member, quota=3)
    elif obstacle == "track":
        tracks.save(chair, name="Theory", referees=[world.cy.email])
        documents.update(chair, world.document("6"), track="Systems")
    elif obstacle == "declined":
        world.assign("6", world.cy)
        world.cy.rest("post", "documents/6/decline/")
    else:
        members.remove(chair, world.cy.member)
    assert pairs_of(world, propose(world)) == {("6", "bob")}


def test_solving_again_keeps_to_the_changes_made_by_hand(two_each):
    path = propose(two_each)
    for document, keep in (("6", False), ("1", True)):
        two_each.chair.rest(
            "post",
            f"{path}pairs/",
            {"document": document, "referee": two_each.cy.email, "keep": keep},
        )
    act(two_each, path, "solve")
    assert pairs_of(two_each, path) == {("1", "cy"), ("6", "bob")}


def test_a_conflict_declared_since_stops_the_proposal(two_each):
    path = propose(two_each)
    two_each.conflict("6", two_each.cy)
    assert "Solve again" in act(two_each, path, "apply").json()["detail"]


def test_an_impossible_request_gets_advice_and_the_best_partial_answer(world):
    world.configure(reviews_wanted=4)
    report = world.chair.rest("get", propose(world)).json()
    assert (report["pairs"], sum(row["missing"] for row in report["unfilled"])) == (18 - 11, 6)
    assert report["advice"]
    assertContains(world.chair.page("proposal", report["id"]), "Papers left short")


def test_cancelling_stops_the_solver_at_its_next_report(two_each, monkeypatch):
    solve = matching.solve_without_cycles

    def cancel_meanwhile(*arguments):
        proposals.cancel(two_each.chair.member, Proposal.objects.get())
        return solve(*arguments)

    monkeypatch.setattr(matching, "solve_without_cycles", cancel_meanwhile)
    report = two_each.chair.rest("get", propose(two_each)).json()
    assert (report["state"], report["pairs"]) == ("cancelled", 0)


def test_a_proposal_is_its_makers_own_and_leaves_their_conflicts_out(world):
    world.conflict("3", world.cochair)
    path = propose(world, by=world.cochair)
    assert {name for name, _ in pairs_of(world, path, world.cochair)} == set("12456")
    assert world.chair.rest("get", path).status_code == 404


def test_papers_below_gamma_go_to_the_most_expert_referee_with_room(world):
    world.configure(topics=["Proofs"])
    world.score("6", world.ada, 5)  # alone, which leaves it below γ
    world.score("3", world.cy, 5, expertise=5)
    assert pairs_of(world, propose(world, purpose="experts")) == {("6", "cy")}
    world.chair.rest("patch", "documents/6/", {"topics": ["Proofs"]})
    world.bob.rest("patch", "profile/", {"topics": ["Proofs"]})
    assert pairs_of(world, propose(world, purpose="experts")) == {("6", "bob")}


def test_the_plan_becomes_assignments(world):
    world.score("6", world.ada, 7)
    asked = {"budget": 3, "max_reviews": 3}
    planned = world.chair.rest("get", "plan/", asked | {"wait": 5}).json()["documents"]
    proposed = sorted(name for name, _ in pairs_of(world, propose(world, purpose="plan", **asked)))
    assert proposed == sorted(
        row["document"] for row in planned for _ in range(row["extra_reviews"])
    )
    assert len(proposed) == 3


def test_a_referee_who_drops_out_is_replaced_and_can_come_back(two_each):
    path = propose(two_each, purpose="replace", referee=two_each.ada.email)
    act(two_each, path, "apply")
    assert (due(), two_each.ada.member.quota) == ({("6", "cy")}, 0)
    act(two_each, path, "undo")
    assert (due(), two_each.ada.member.quota) == ({("6", "ada")}, None)


def test_a_proposal_is_exported_for_other_systems(two_each):
    path = f"{propose(two_each)}download/"
    assert "6,primary,cy@example.org" in two_each.chair.rest("get", path, {"format": "hotcrp"}).text
    assert 'email="cy@example.org"' in two_each.chair.rest("get", path, {"format": "cmt"}).text
    assert two_each.chair.rest("get", path, {"format": "load"}).text.startswith("<svg")
    ids = SimpleUploadedFile("reviewer.csv", b"42,Cy Person,cy@example.org,PC member\n")
    assert (
        two_each.chair.api.post(f"/api/v1/conferences/conf/{path}", {"referees": ids}).text.strip()
        == "42,6"
    )


@needs_shared_data
def test_real_bids_reach_their_known_optimum(world):
    api, base = world.chair.api, "/api/v1/conferences/real/"
    api.post("/api/v1/conferences/", {"slug": "real", "name": "Real", "max_load": 6}, "json")
    api.post(
        f"{base}bids/",
        {
            "file": SimpleUploadedFile(
                "b.csv", (SHARED_DATA.parent / "bids/csconf1.csv").read_bytes()
            )
        },
    )
    location = api.post(f"{base}proposals/", {}, "json")["Location"]
    run_jobs()
    assert api.get(location).json()["total"] == 393
