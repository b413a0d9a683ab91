"""Named decisions: their meaning, filling their places, confirming, and the public list."""

from datetime import timedelta

import numpy as np
import pytest
from django.core import mail
from django.test import Client
from django.utils import timezone

from conference.models import Release
from fairchair.core.places import NO_KIND, share_out
from fairchair.core.ranks import lot
from tests.support.world import body_of, pdf_file, run_jobs, url

FILL = {"oral": 1, "poster": 2, "waitlist": 1}
TOMORROW = timezone.now() + timedelta(days=1)


@pytest.fixture
def named(calling):
    """Papers 1 to 5 rank in that order. Ann wrote the odd ones, and Ben the even ones."""
    calling.configure(ranking_options={"method": "mean"})
    calling.add_decision("oral", places=1, body="{name}, you have 20 minutes.")
    calling.add_decision("poster", places=2)
    for number in range(1, 6):
        author = (calling.ben, calling.ann)[number % 2]
        byline = f"{author.user.name} <{author.email}> (Somewhere)"
        calling.chair.rest("patch", f"documents/{number}/", {"authors": byline})
    return calling


def fill(world, **more):
    return world.chair.rest("post", "decisions/", {"fill": FILL, "reject_rest": True} | more)


def keys(world):
    rows = world.chair.rest("get", "documents/").json()["results"]
    return [row["decision"] for row in rows]


def test_places_are_shared_out_from_the_top_and_a_tie_across_two_cuts_is_one_tie():
    kinds, ties = share_out(np.array([1, 2, 2, 2, 5, 5, 0]), [2, 1, 3])
    assert kinds.tolist() == [0, NO_KIND, NO_KIND, NO_KIND, 2, 2, NO_KIND]
    assert ties == [([1, 2, 3], [0, 1, 2])]


def test_a_named_decision_goes_by_its_key_and_counts_as_its_outcome(named):
    named.add_decision("revise", "pending")
    named.add_decision("workshop", "reject")
    for name, key in (("1", "oral"), ("5", "workshop"), ("6", "revise")):
        named.decide(name, key)

    assert keys(named) == ["oral", None, None, None, "workshop", "revise"]
    for query, papers in {
        "accept": "1",
        "oral": "1",
        "reject": "5",
        "pending": "6",
        "poster": "",
    }.items():
        assert named.found(f"dec:{query}") == list(papers), query
    assert named.chair.order(decision="oral") == named.chair.order(decision="accept") == ["1"]
    assert "Revise" in body_of(named.chair.page("paper", "6"))
    assert named.chair.rest("get", "progress/").json()["referees"][0]["due"] == 1  # on paper 6
    for path in ("ranking/?format=csv", "decisions/", "log/", "accepted/"):
        text = body_of(named.chair.rest("get", path))
        assert ("oral" in text, "accept:" in text) == (True, False), path
    assert named.chair.rest("put", "documents/2/decision/", {"decision": "nope"}).status_code == 400
    assert (
        named.chair.rest("patch", "decision-kinds/oral/", {"outcome": "reject"}).status_code == 400
    )


def test_a_stored_word_keeps_its_meaning_when_a_decision_takes_its_name(world):
    world.upload("paper,referee,score,decision\n1,r,5,workshop\n")
    world.add_decision("workshop")
    world.decide("2", "workshop")
    assert (world.found("dec:workshop"), world.found("dec:accept")) == (["1", "2"], ["2"])


def test_one_action_fills_every_decision_and_one_undoes_it(named):
    assert named.conference.accept == 3
    assert "Oral: its 1 place ends here" in body_of(named.chair.page("ranking"))
    made = fill(named).json()
    assert keys(named) == ["oral", "poster", "poster", "waitlist", "reject", None]

    named.chair.rest("post", "decisions/", {"top": 3})
    assert keys(named)[:3] == ["oral", "poster", "poster"]
    named.chair.rest("post", f"decisions/{made['id']}/undo/")
    assert keys(named)[3:] == [None] * 3


def test_ties_at_two_cuts_are_left_drawn_or_settled_by_hand(named):
    named.score("2", named.cy, 9)  # so 1 and 2 have 8.5
    named.score("5", named.cy, 5)  # and 4 and 5 have 4

    assert "2 papers tie for 1 place of “Oral”" in fill(named).json()["detail"]
    fill(named, tie="leave")
    assert keys(named)[:5] == [None, None, "poster", None, None]
    assert "choose exactly" in fill(named, tie="hand", tie_choices={"2": "oral"}).text
    fill(named, tie="hand", tie_choices={"2": "oral", "5": "waitlist"})
    assert keys(named)[:5] == ["poster", "oral", "poster", "reject", "waitlist"]
    drawn = fill(named, tie="draw", seed=1).json()["draw"]
    assert drawn["winners"] == [min(pair, key=lambda name: lot(1, name)) for pair in ("12", "45")]


def test_each_decision_has_its_letter_and_its_final_form(named, mailing):
    named.chair.rest("patch", "decision-kinds/poster/", {"final_pdf_need": "off"})
    named.add_field(
        "board", "choice", choices=["A0", "A1"], stage="final", decisions=["poster"], required=True
    )
    fill(named)
    named.release()
    run_jobs()

    letters = {each.subject[-1]: each.body for each in mail.outbox}
    assert letters["1"] == "Ann Person, you have 20 minutes."
    assert "The decision is: Poster." in letters["2"]
    assert "is: Waiting list." in letters["4"]

    def hand_in(name, **given):
        return named.ann.rest("put", f"submissions/{name}/final/", given)

    assert "Choose the final PDF" in hand_in("1").text
    assert (
        "only with another decision" in hand_in("1", file=pdf_file(), fields='{"board": "A0"}').text
    )
    assert "“Board” needs an answer" in hand_in("3").text
    assert hand_in("3", fields={"board": "A0"}).json()["fields"] == {"board": "A0"}
    assert (
        named.bob.rest("get", "documents/3/").json()["fields"] == {}
    )  # it would tell the decision
    assert named.found("list:no_final") == ["1", "2"]


def test_a_declined_place_is_offered_with_the_next_who_waits_and_nothing_is_decided(named):
    named.configure(asks_confirmation=True, confirmation_deadline=TOMORROW)
    fill(named)

    def answer(author, name, **given):
        return author.rest("put", f"confirmations/{name}/", given)

    assert answer(named.ann, "1", confirmed=True).status_code == 400
    named.release()
    assert answer(named.ann, "1", confirmed=True, decision="poster").status_code == 400
    for _ in range(2):
        assert answer(named.ann, "1", confirmed=True).json()["is_confirmed"]
        assert answer(named.ben, "2", confirmed=False).json()["state"] == "withdrawn"

    places = named.chair.rest("get", "places/").json()
    counts = [(each["decision"], each["confirmed"], each["free"]) for each in places["decisions"]]
    assert (counts[:2], places["waiting"]) == ([("oral", 1, 0), ("poster", 0, 1)], ["4"])
    assert "Poster has 1 free place" in body_of(named.chair.page("places"))
    assert "1 place is free" in body_of(named.chair.page("overview"))
    assert (keys(named)[3], named.found("list:unconfirmed")) == ("waitlist", ["3"])

    Release.objects.update(at=timezone.now() - timedelta(days=2))
    named.configure(confirmation_deadline=timezone.now() - timedelta(days=1))
    named.decide("4", "poster")
    named.release()
    assert "deadline passed" in answer(named.ann, "3", confirmed=True).text
    assert answer(named.ben, "4", confirmed=True).json()["is_confirmed"]


def test_the_public_list_has_what_was_released_and_only_the_chosen_fields(named):
    def public():
        return Client().get("/api/v1/conferences/conf/programme/")

    for key, more in {
        "bio": {"each_author": True},
        "pitch": {},
        "notes": {"audience": "chairs"},
    }.items():
        named.add_field(key, **more)
    given = {"bio": {named.ann.email: "Hers"}, "pitch": "Unlisted", "notes": "Private"}
    named.chair.rest("patch", "documents/1/", {"fields": given})
    fill(named)
    named.release(documents=["1", "2", "4", "5"])
    assert (public().status_code, Client().get(url("programme")).status_code) == (404, 404)
    assert named.chair.rest("patch", "", {"listed_fields": ["field:notes"]}).status_code == 400

    named.configure(list_published=True, listed_fields=["authors", "decision", "field:bio"])
    named.decide("2", "reject")  # which is not released
    first, second = public().json()["results"]
    assert first == {
        "document": "1",
        "title": "Title-1",
        "authors": [{"name": "Ann Person", "affiliation": "Somewhere"}],
        "decision": "oral",
        "decision_label": "Oral",
        "fields": {"bio": [{"author": "Ann Person", "value": "Hers"}]},
    }
    assert second["decision"] == "poster"
    page = body_of(Client().get(url("programme")))
    assert "Hers" in page
    assert not any(secret in page for secret in ("@example", "Abstract-1", "Unlisted", "Title-3"))

    named.release(documents=["2"])
    named.chair.rest("patch", "submission-fields/bio/", {"audience": "chairs"})
    assert public().json()["results"] == [first | {"fields": {}}]
    named.ann.rest("delete", "submissions/1/")
    assert public().json()["results"] == []


def test_a_place_with_no_limit_is_free_from_when_it_is_given_up_until_it_is_given_again(named):
    def free():
        return named.chair.rest("get", "places/").json()["decisions"][1]["free"]

    named.chair.rest("patch", "decision-kinds/poster/", {"places": None})
    fill(named)
    named.release()
    assert free() == 0
    named.ben.rest("delete", "submissions/2/")
    assert free() == 1
    named.decide("4", "poster")
    assert free() == 0


def test_an_earlier_withdrawal_of_another_kind_does_not_hide_a_free_place(named):
    named.chair.rest("patch", "decision-kinds/poster/", {"places": None})
    named.decide("1", "oral")
    named.release()
    named.ann.rest("delete", "submissions/1/")
    for name in "23":
        named.decide(name, "poster")
    named.release()
    named.ben.rest("delete", "submissions/2/")
    assert named.chair.rest("get", "places/").json()["decisions"][1]["free"] == 1


def test_a_plain_accept_has_what_the_named_places_leave_and_comes_before_the_waiting_list(world):
    def to_fill():
        return {line.kind.key: n for line, n in world.chair.page("places").context["lines"] if n}

    world.configure(accept=4)
    world.chair.rest("patch", "decision-kinds/waitlist/", {"places": 1})
    assert to_fill() == {"accept": 4, "waitlist": 1}
    world.add_decision("oral", places=1)
    assert (world.conference.accept, to_fill()) == (4, {"oral": 1, "accept": 3, "waitlist": 1})
    world.chair.rest("patch", "decision-kinds/oral/", {"places": 5})
    assert (world.conference.accept, to_fill()) == (5, {"oral": 5, "waitlist": 1})


def test_the_preview_says_when_it_takes_back_a_place_that_authors_were_told_of(named):
    named.decide("3", "poster")
    named.release()
    named.decide("2", "poster")
    shown = named.chair.post("decide", documents=["2", "3"], decision="waitlist").context
    assert shown["told"] == {named.document("3").pk}


def test_a_retired_decision_is_given_no_more(named):
    named.chair.rest("patch", "decision-kinds/accept/", {"retired": True})
    for wish in ({"top": 2}, {"fill": {"accept": 2}}, {"decision": "accept", "documents": ["1"]}):
        assert named.chair.rest("post", "decisions/", wish).status_code == 400
    assert named.decisions() == {}


def test_a_decision_that_comes_back_must_be_confirmed_again(named):
    named.configure(asks_confirmation=True)
    for step, decision in enumerate(["oral", "poster", "oral"]):
        named.decide("1", decision)
        named.release()
        if not step:
            assert named.ann.rest("put", "confirmations/1/", {"confirmed": True}).status_code == 200
    assert named.found("has:confirmed") == []
