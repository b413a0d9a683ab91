"""Undo restores all that an action changed and nothing that came later, in any order."""

from itertools import permutations

import pytest
from pytest_django.asserts import assertContains, assertNotContains

from conference.models import Mail
from conference.services import imports, reviews
from scoring.reads.invariants import breaches


def decide(world, **wish):
    answer = world.chair.rest("post", "decisions/", {"reason": "Why"} | wish)
    assert answer.status_code in (200, 201), answer.content
    return lambda: world.chair.rest("post", f"decisions/{answer.json()['id']}/undo/")


def upload(world, by, decision, score=5, title="Title-1"):
    rows = f"paper,referee,score,decision,title\n1,r,{score},{decision},{title}\n"
    made = world.upload(rows, by=by)
    return lambda: imports.undo(by.member, made)


@pytest.mark.parametrize("order", list(permutations(range(4))), ids=str)
def test_a_paper_has_the_decision_of_the_latest_action_that_stands(world, order):
    steps = {
        "workshop": upload(world, world.chair, "workshop"),
        "accept": decide(world, decision="accept", documents=["1", "2"]),
        "reject": decide(world, decision="reject", documents=["1"]),
        "withdrawn": upload(world, world.cochair, "withdrawn"),
    }
    for word in [list(steps)[n] for n in order]:
        steps.pop(word)()
        assert world.document("1").decision == ["", *steps][-1]
    assert (world.decisions(), breaches(world.conference)) == ({}, [])


def test_an_import_that_is_undone_does_not_come_back_with_another_chairs_undo(world):
    start = world.snapshot()
    undos = [upload(world, world.chair, "", 3, "A"), upload(world, world.cochair, "", 9, "B")]
    for undo in undos:
        undo()
    assert (world.snapshot()[0], world.snapshot()[2]) == (start[0], start[2])


def test_undoing_an_upload_brings_a_review_back_with_its_mark(world):
    world.upload("paper,referee,score\n1,r,1\n")
    left_out = world.document("1").reviews.filter(imported=True)
    reviews.leave_out(world.chair.member, left_out.get(), "Rude")
    imports.undo(
        world.chair.member, world.upload("paper,referee,score\n2,r,1\n", remove_missing=True)
    )
    assert left_out.get().left_out_because == "Rude"


def test_a_draw_that_is_sent_twice_fills_its_places_once(world):
    world.upload("paper,referee,score\n" + "".join(f"t{n},r,10\n" for n in range(12)))
    for _ in range(4):
        world.chair.rest("post", "decisions/?method=mean", {"top": 3, "tie": "draw"})
    assert list(world.decisions().values()) == ["accept"] * 3


@pytest.mark.parametrize("word", ["reject", "desk_rejected"])
def test_rejecting_a_withdrawn_paper_does_not_revive_it(reviewed, word):
    reviewed.ann.post("withdraw", "7")
    answer = reviewed.chair.rest("put", "documents/7/decision/", {"decision": word})

    assert "nothing to reject" in answer.json()["detail"]
    assert (reviewed.ann.sees()["state"], reviewed.decisions()) == ("withdrawn", {"7": "withdrawn"})


def test_undoing_a_reinstatement_drops_what_was_released_meanwhile(mailing, reviewed):
    reviewed.ann.post("withdraw", "7")
    undo = decide(reviewed, decision=None, documents=["7"])
    reviewed.release(kind="reviews", documents=["7"])
    undo()
    assert {*Mail.objects.exclude(release=None).values_list("state", flat=True)} == {"dropped"}


def test_no_undo_overrules_the_authors_and_a_reinstating_can_be_undone(reviewed):
    undo_the_chairs = decide(reviewed, decision="withdrawn", documents=["7"])
    reviewed.ann.post("withdraw", "7")
    undo_the_chairs()
    assert reviewed.ann.sees()["state"] == "withdrawn"

    asked = reviewed.chair.post("decide", documents="7", decision="", at_once="")
    assertContains(asked, "Confirming brings it back")
    undo = decide(reviewed, decision=None, documents=["7"])
    assert reviewed.ann.sees()["state"] == "submitted"
    undo()
    assert (reviewed.ann.sees()["state"], reviewed.decisions()) == ("withdrawn", {"7": "withdrawn"})


def test_an_old_page_or_preview_does_not_replace_a_later_decision(world):
    seen = world.chair.rest("post", "decisions/", {"top": 2, "dry_run": True}).json()["seen"]
    world.cochair.rest("put", "documents/1/decision/", {"decision": "waitlist"})

    refused = world.chair.rest("post", "decisions/", {"top": 2, "seen": seen}).json()
    page = world.chair.post("decide", documents="1", decision="accept", at_once="", seen=".")
    assert "New: the decision on paper 1." in refused["detail"]
    assertContains(page, "New: the decision on paper 1.")
    assert world.decisions() == {"1": "waitlist"}


def test_an_override_that_is_reversed_is_not_listed_as_standing(world):
    decide(world, decision="reject", documents=["1"], reason="A grudge")
    assertContains(world.chair.page("report"), "1 override")
    decide(world, decision="accept", documents=["1"])

    assertNotContains(world.chair.page("report"), "A grudge")
    assertNotContains(world.chair.page("decisions"), "1 override")
    assertContains(world.chair.page("decisions"), "Replaced since")


def test_the_report_uses_the_method_that_the_decisions_rest_on(world):
    world.chair.rest("post", "decisions/?method=opinion", {"top": 2})
    world.decide("5", "reject")

    assert world.chair.page("report").context["ranking"].method == "opinion"
    assertContains(world.chair.page("report", method="mean"), "The decisions rest on")


def test_a_committees_own_word_is_decided_and_not_accepted_on_every_page(world):
    world.upload("paper,referee,score,decision\n1,r,9,Accept\n2,r,7,Workshop\n3,r,5,waitlist\n")
    world.assign("3", world.ada)

    found = world.chair.rest("get", "evaluation/", {"wait": 5}).json()
    short = world.chair.rest("get", "progress/").json()["documents"]
    assert (found["decided"], found["accepted"]) == (2, 1)
    assert [row.document.identifier for row in world.chair.page("accepted").context["rows"]] == [
        "1"
    ]
    assert "2" not in [row["document"] for row in short]
    assertContains(world.chair.page("paper", "2"), '<option value="workshop" selected>')


def test_an_action_keeps_the_decisions_that_it_found_made(world):
    first = world.chair.rest("post", "decisions/", {"decision": "accept", "documents": ["1"]})
    both = {"decision": "accept", "documents": ["1", "2"]}
    second = world.chair.rest("post", "decisions/", both)
    for undone, left in ((first, "accept"), (second, "")):
        world.chair.rest("post", f"decisions/{undone.json()['id']}/undo/")
        assert [world.document(name).decision for name in "12"] == [left, left]
