"""Rejecting early, on its page and through REST."""

import json

import pytest

from tests.support.world import body_of, run_jobs, url


def rejectable(person, **query):
    answer = person.rest("get", "triage/", {"wait": 5} | query)
    assert answer.status_code == 200, answer.content
    return [row["document"] for row in answer.json()["documents"]]


def test_it_lists_only_undecided_papers_below_the_cut_and_decides_nothing(world):
    world.configure(ranking_options={"method": "mean"})
    assert {*rejectable(world.chair, risk=1)} == {"3", "4", "5"}
    assert (rejectable(world.chair, risk=0), world.decisions()) == ([], {})
    world.decide("4", "accept")
    world.conflict("5", world.chair)
    assert rejectable(world.chair, risk=1) == ["3"]


@pytest.mark.parametrize(("who", "risk", "status"), [("ada", 0.05, 403), ("chair", "5%", 400)])
def test_it_is_for_chairs_and_takes_a_share(world, who, risk, status):
    world.configure(ranking_open=True)
    assert (
        getattr(world, who).rest("get", "triage/", {"wait": 5, "risk": risk}).status_code == status
    )


def test_a_chair_keeps_a_paper_rejects_the_rest_after_a_preview_and_undoes_it(world):
    world.configure(ranking_options={"method": "mean"})
    shown = world.chair.page("triage", percent=100, onward=5, keep="3").context
    assert {*json.loads(shown["packed"])} == {"4", "5"}
    assert shown["chosen"].reviews_saved == 2 * (5 - 2)
    wish = {"run": shown["lookup"].run.pk, "packed": shown["packed"], "decision": "reject"}
    preview = world.chair.post("decide", **wish).context["preview"]
    assert world.decisions() == {}
    world.chair.post("decide", **wish, seen=preview.seen, confirm="")
    assert world.decisions() == {"4": "reject", "5": "reject"}
    world.chair.browser.post(url("undo-decisions", world.conference.decision_batches.get().pk))
    assert world.decisions() == {}


def test_the_plan_counts_on_an_awaited_review_and_its_proposal_goes_beyond_it(world):
    plan = world.chair.rest("get", "plan/", {"wait": 5, "budget": 100, "max_reviews": 2}).json()
    assert plan["promised"] == 1
    assert [(row["document"], row["extra_reviews"]) for row in plan["documents"]] == [("6", 1)]
    asked = {"purpose": "plan", "budget": 100, "max_reviews": 2}
    made = world.chair.rest("post", "proposals/", asked).json()
    run_jobs()
    pairs = world.chair.rest("get", f"proposals/{made['id']}/pairs/").json()["results"]
    assert [pair["document"] for pair in pairs] == ["6"]


def test_a_list_is_refused_once_one_of_its_papers_has_a_newer_review(world):
    shown = world.chair.page("triage", percent=100).context
    wish = {"run": shown["lookup"].run.pk, "packed": shown["packed"], "decision": "reject"}
    world.score("5", world.ada, 10)
    answer = world.chair.post("decide", **wish, rests_on_scores="on", confirm="")
    assert ("reviews have come for 5" in body_of(answer), world.decisions()) == (True, {})
