"""Rejecting early, on its page and through REST."""

import json

import pytest

from conference.services import discussion, tracks
from scoring.services import wishes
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


@pytest.fixture
def two_cuts(world):
    """Six places: papers m1 to m8 have what is left by the track of t1 to t4, which has two."""

    def with_the_track_at(best):
        scores = {f"m{n}": (8.5 - n / 2, "") for n in range(1, 9)}
        scores |= {f"t{n}": (best + 1 - n, "Own") for n in range(1, 5)}
        rows = (
            f"{name},r{k},{round(score + k / 4)},{track}"
            for name, (score, track) in scores.items()
            for k in (-1, 0, 1, 2)
        )
        world.upload("\n".join(["paper,referee,score,track", *rows]))
        for name in "123456":
            world.decide(name, "withdrawn")
        world.configure(accept=6, ranking_options={"method": "mean"})
        tracks.save(world.chair.member, world.document("t1").track, accept=2)
        return world.chair

    return with_the_track_at


@pytest.mark.parametrize("best", [4, 10], ids=["a weak track", "a strong track"])
def test_a_track_with_its_own_places_is_triaged_apart_and_leaves_the_others_theirs(two_cuts, best):
    chair = two_cuts(best)
    assert {*rejectable(chair, risk=1)} == {"m5", "m6", "m7", "m8"}
    assert {*rejectable(chair, risk=1, track="Own")} == {"t3", "t4"}
    page = body_of(chair.page("triage"))
    assert "leaves out 4 papers of tracks with their own places" in page
    assert "?track=Own" in page
    for route in ("ranking", "places"):
        assert "One has places of its own" in body_of(chair.page(route))


def test_the_plan_spends_reviews_at_a_tracks_own_cut(two_cuts):
    plan = two_cuts(4).rest("get", "plan/", {"wait": 5, "budget": 12}).json()
    reasons = {row["document"]: row["reason"] for row in plan["documents"]}
    assert {name for name in reasons if name.startswith("t")} == {"t2", "t3"}
    assert "its track’s top 2" in reasons["t2"]


def test_a_recommendation_and_a_decision_are_held_against_the_tracks_own_cut(two_cuts, world):
    chair = two_cuts(10)  # so that t3 is among the best six, and m4 is not
    for name in ("t3", "m4"):
        discussion.write_meta_review(
            chair.member, world.document(name), text="Good", recommendation="accept"
        )
    differences = chair.rest("get", "area-chairs/", {"wait": 5}).json()["differences"]
    assert [row["document"] for row in differences] == ["t3"]
    run = chair.page("ranking").context["lookup"].run
    wish = wishes.Wish(documents=["t3", "m4"], decision="accept")
    changes = wishes.preview_of(chair.member, run, wish).changes
    assert [each.document.identifier for each in changes if each.is_override] == ["t3"]


@pytest.mark.parametrize("best", [4, 10], ids=["a weak track", "a strong track"])
def test_the_desk_fills_only_the_places_that_the_tracks_leave(two_cuts, world, best):
    chair = two_cuts(best)
    chair.rest("post", "decisions/?wait=5&track=Own", {"top": 2})
    chair.ranking()
    desk = chair.page("desk")
    assert 'value="4">Fill the 4 shared places' in body_of(desk)
    wish = {"run": desk.context["lookup"].run.pk, "top": 4, "reject_rest": "on"}
    assert "although some have places of their own" in body_of(chair.post("decide", **wish))
    assert "would be accepted, for" not in body_of(chair.post("decide", **wish, spares_tracks="on"))
    chair.post("decide", **wish, spares_tracks="on", confirm="")
    assert {*world.found("dec:accept")} == {"m1", "m2", "m3", "m4", "t1", "t2"}
    assert {*world.found("dec:none")} == {"t3", "t4"}


def test_one_papers_chance_is_at_its_own_cut_wherever_it_is_shown(two_cuts, world):
    chair = two_cuts(4)  # so that t1 ranks last but three, and m6 within the best six
    for name in ("t1", "m6"):
        world.give(name, "area_chair", world.ada)
    world.conflict("m8", world.ada)  # so that her ranking is her own, and stored small
    world.ada.page("area")
    chair.ranking()
    for person in (chair, world.ada):
        own, other = (person.page("paper", name).context["own_cut"] for name in ("t1", "m6"))
        assert (own.rank, own.places, own.chance > 0.9) == (1, 2, True)
        assert (other.rank, other.places, other.chance < 0.5) == (6, 4, True)
    assert "above the cut is" not in body_of(chair.page("paper", "m6"))
    assert "its track’s top 2, where it is 1st" in body_of(world.ada.page("area"))
    world.configure(ranking_open=True)
    world.assign("t1", world.bob)
    assert world.bob.page("paper", "t1").context["own_cut"] is None

    world.decide("t2", "accept")
    chair.rest("post", "meeting/", {"documents": ["t1"]})
    assert "has 1 left of its own 2" in body_of(shown := chair.page("live"))
    assert shown.context["outlook"].chance > 0.9


@pytest.mark.parametrize("change", ["a paper's track", "the track's places", "no places"])
def test_filling_the_shared_places_is_refused_once_the_tracks_have_changed(two_cuts, world, change):
    chair, own = two_cuts(10), world.document("t1")
    wish = {"top": 4, "spares_tracks": True, "reject_rest": True}
    seen = chair.rest("post", "decisions/?wait=5", wish | {"dry_run": True}).json()["seen"]
    if change == "a paper's track":
        chair.rest("patch", "documents/t1/", {"track": ""})
    else:
        tracks.save(chair.member, own.track, accept=None if change == "no places" else 3)
    answer = chair.rest("post", "decisions/?wait=5", wish | {"seen": seen})
    assert ("tracks with their own places" in answer.text, world.found("dec:accept")) == (True, [])


def test_hidden_papers_take_their_share_of_their_own_tracks_places(two_cuts, world):
    two_cuts(10)
    for name in ("t1", "t2"):
        world.conflict(name, world.cochair)
    world.cochair.ranking()
    places = [world.cochair.page("paper", n).context["own_cut"].places for n in ("t3", "m1")]
    assert places == [1, 4]
