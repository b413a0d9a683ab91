import hashlib

import pytest
from pytest_django.asserts import assertContains, assertNotContains

from scoring.models import Decision, DecisionBatch
from tests.support.world import body_of, run_jobs, url


def decide(person, query="", **wish):
    return person.rest("post", f"decisions/{query}", wish)


@pytest.fixture
def tied(world):
    """By the mean, papers 2, 6 and 7 tie for the second of two places."""
    world.score("6", world.ada, 7)
    world.upload("paper,referee,score\n7,r,7\n")
    world.configure(ranking_options={"method": "mean"})
    return world


def test_the_desks_slider_starts_at_the_cut(world):
    assertContains(world.chair.page("desk", accept=3), '<output for="cut-slider">3</output>')


def test_accepting_the_top_is_previewed_made_and_undone(world):
    wish = {"run": world.chair.ranking()["run"]["id"], "top": 2, "reject_rest": "on"}
    assertContains(world.chair.post("decide", **wish), "<b>5</b> to record")
    assert world.decisions() == {}
    world.chair.post("decide", **wish, confirm="")
    assert world.decisions() == dict.fromkeys("12", "accept") | dict.fromkeys("345", "reject")
    assertContains(
        world.chair.post("undo-decisions", DecisionBatch.objects.get().pk), "5 decisions undone"
    )
    assert world.decisions() == {}


def test_the_top_is_not_taken_from_a_ranking_that_has_gone_stale(world):
    seen = world.chair.ranking()["run"]["id"]
    world.score("6", world.ada, 10)
    assert "have changed" in decide(world.chair, top=2, run=seen).json()["detail"]


def test_a_tie_at_the_cut_is_never_split_silently(tied):
    preview = decide(tied.chair, top=2, dry_run=True).json()
    assert (preview["tied"], preview["places"]) == (["2", "6", "7"], 1)
    assert decide(tied.chair, top=2).json()["fields"].keys() == {"tie"}
    decide(tied.chair, top=2, tie="leave", reject_rest=True)
    assert tied.decisions() == {"1": "accept"} | dict.fromkeys("345", "reject")


def test_a_tie_is_settled_by_hand(tied):
    for wrong in ([], ["6", "7"], ["5"]):
        assert decide(tied.chair, top=2, tie="hand", tie_winners=wrong).status_code == 400
    decide(tied.chair, top=2, tie="hand", tie_winners=["7"])
    assert tied.decisions() == {"1": "accept", "7": "accept"}


def test_a_draw_is_recorded_so_that_anyone_can_check_it(tied):
    draw = decide(tied.chair, top=2, tie="draw").json()["draw"]
    winner = min("267", key=lambda n: hashlib.sha256(f"{draw['seed']}:{n}".encode()).digest())
    assert tied.decisions() == {"1": "accept", winner: "accept"}
    assertContains(tied.chair.page("decisions"), draw["seed"])


def test_an_override_takes_a_reason(world):
    wish = {"decision": "accept", "documents": ["1", "5"]}
    assert decide(world.chair, **wish).json()["fields"].keys() == {"reason"}
    made = decide(world.chair, **wish, reason="It opens a field").json()["decisions"]
    assert [(row["rank"], row["is_override"]) for row in made] == [(1, False), (5, True)]
    assertContains(world.chair.page("paper", "5"), "It opens a field")


def test_a_whole_list_is_decided_in_one_action(world):
    data = {"run": world.chair.ranking()["run"]["id"], "decision": "accept", "among": "list"}
    preview = world.chair.browser.post(url("decide") + "?list=above_cut", data)
    world.chair.post("decide", **data | {"among": ""}, packed=preview.context["packed"], confirm="")
    assert world.decisions() == dict.fromkeys("12", "accept")


def test_a_decision_keeps_its_run_for_those_who_may_see_all_of_it(world):
    run = decide(world.chair, top=1).json()["run"]
    for score in range(1, 7):
        world.score("1", world.ada, score)
        run_jobs()
    kept = world.cochair.rest("get", f"runs/{run}/").json()
    assert (kept["documents"][0]["mean"], kept["stale"]) == (8.5, True)
    assertContains(world.cochair.page("kept-report", run), "8.50")
    world.conflict("3", world.cochair)
    assert world.cochair.rest("get", f"runs/{run}/").status_code == 404
    assert world.cochair.rest("get", "decisions/").json()["results"][0]["run"] is None


def test_undo_leaves_a_later_decision_alone(world):
    first = decide(world.chair, top=2).json()["id"]
    world.cochair.rest("put", "documents/2/decision/", {"decision": "waitlist"})
    assert world.chair.rest("post", f"decisions/{first}/undo/").json() == {
        "undone": 1,
        "replaced": 1,
    }
    assert world.decisions() == {"2": "waitlist"}


def test_a_withdrawn_paper_gives_up_its_place(world):
    world.chair.rest("put", "documents/1/decision/", {"decision": "withdrawn"})
    decide(world.chair, top=2)
    assert world.decisions() == {"1": "withdrawn", "2": "accept", "3": "accept"}
    assert world.chair.order() == ["2", "3", "4", "5", "1", "6"]
    assert Decision.objects.get(document__identifier="2").rank == 1
    world.assert_fingerprint_is_true()


def test_leaving_a_review_out_does_what_its_preview_said(world):
    world.score("3", world.ada, 10)
    world.score("3", world.chair, 10)
    review = world.review("3", world.ada)
    effect = world.chair.rest("get", f"reviews/{review.pk}/effect/?wait=5&method=mean").json()
    assert (effect["before"]["mean"], effect["after"]["mean"]) == pytest.approx((8, 22 / 3))
    assertContains(world.chair.page("leave-out", review.pk), "7.33")
    assertContains(world.chair.post("leave-out", review.pk, reason=" "), "required")
    world.chair.post("leave-out", review.pk, reason="Reviewed the wrong paper")
    (row,) = world.chair.ranking(method="mean", q="Title-3")["documents"]
    assert effect["after"].items() <= row.items()
    world.chair.post("count-again", review.pk)
    assert world.chair.ranking(q="Title-3")["documents"][0]["mean"] == 8


def test_the_desk_fills_the_meetings_time_and_its_cut_moves(world):
    page = world.chair.page("desk", accept=4, discuss=1)
    assert {band["name"]: band["size"] for band in page.context["sections"]} in (
        {"rest_above": above, "agenda": 1, "rest_below": 4 - above} for above in (3, 4)
    )
    assert world.chair.page("meeting", accept=4, discuss=1).context["length"] == 1
    world.chair.browser.post(url("save-options") + "?discuss=7")
    assert world.conference.discuss == 7
    assertContains(page, "Accept the top 4")
    assertContains(page, "Its mean of 8.50")
    sizes = world.chair.rest("get", "desk/?accept=4").json()["lists"]
    assert sizes["safe_accept"] + sizes["borderline"] + sizes["safe_reject"] == 5


def test_an_explanation_adds_up(world):
    why = world.chair.rest("get", "documents/2/explanation/?wait=5").json()
    assert why["mean"] == 7
    assert 7 + sum(step["change"] for step in why["steps"]) == pytest.approx(why["calibrated"])


def test_the_meeting_says_who_must_leave_now_and_next(world):
    world.conflict("2", world.bob)
    first = world.chair.page("meeting", list="above_cut")
    assertContains(first, "For the next: Bob Person must leave")
    assertNotContains(first, "Please leave the room")
    assertContains(
        world.chair.page("meeting", list="above_cut", paper="2"),
        "Please leave the room: Bob Person",
    )


def test_the_plan_starts_with_the_unreviewed_paper(world):
    world.ada.post("decline", "6")
    plan = world.chair.rest("get", "plan/?budget=3&wait=5").json()
    assert (plan["spent"], plan["documents"][0]["document"]) == (3, "6")
    assertContains(world.chair.page("plan", budget=3), "It has no review yet")
    assert "It has no review yet" in body_of(world.chair.page("plan", budget=3, format="csv"))
    assert world.chair.rest("get", "plan/").status_code == 400


def test_methods_are_compared_with_the_decisions(world):
    assertContains(world.chair.page("evaluation"), "No decisions to compare")
    decide(world.chair, decision="accept", documents=["1", "4"], reason="Taste")
    decide(world.chair, decision="reject", documents=["2", "3", "5"], reason="Taste")
    found = world.chair.rest("get", "evaluation/?method=mean&wait=5").json()
    assert found["methods"][-1]["agreement"] == pytest.approx(3 / 5)
    assert [row["document"] for row in found["departures"]] == ["4", "2"]
    assertContains(world.chair.page("evaluation"), "60.0%")


def test_the_preview_warns_when_earlier_accepts_would_overfill_the_places(world):
    decide(world.chair, decision="accept", documents=["5"], reason="Taste")
    preview = world.chair.post("decide", run=world.chair.ranking()["run"]["id"], top=2)
    assertContains(preview, "3 papers would be accepted, for 2 places")


def test_a_tie_is_shown_with_something_to_choose_by(tied):
    assertContains(
        tied.chair.post("decide", run=tied.chair.ranking()["run"]["id"], top=2), "Scores 8, 6"
    )
