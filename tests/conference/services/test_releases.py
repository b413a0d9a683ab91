from datetime import timedelta

import pytest
from django.core import mail
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains

from conference.models import Job, Mail, Release
from conference.services import conflicts, discussion, operations, questions, reviews
from conference.services.locks import lock
from tests.support.world import body_of, run_jobs

HOUR = timedelta(hours=1)


def test_a_release_shows_the_decision_and_only_what_is_meant_for_authors(reviewed):
    chair = reviewed.chair.member
    for label, audience in [("Questions", "authors"), ("Ethics", "committee")]:
        questions.add(chair, kind="text", label=label, audience=audience)
        questions.add(chair, kind="criterion", label=f"{label} mark", audience=audience)
    texts, criteria = (
        {"Questions": "Why?", "Ethics": "Secret"},
        {"Questions mark": 2, "Ethics mark": 9},
    )
    reviewed.score("7", reviewed.ada, 8, texts=texts, criteria=criteria)
    reviews.leave_out(chair, reviewed.score("7", reviewed.cy, 1, text="Secret"), "Secret")
    discussion.write_meta_review(
        chair, reviewed.document("7"), text="In sum", recommendation="Secret"
    )
    reviewed.decide("7", "accept")
    assert (reviewed.ann.sees()["decision"], reviewed.ann.sees()["reviews"]) == (None, [])
    reviewed.release()
    seen = reviewed.ben.sees()
    assert (seen["decision"], seen["summary"], len(seen["reviews"])) == ("accept", "In sum", 2)
    assert seen["reviews"][0] == {
        "label": "Review 1",
        "score": 8,
        "expertise": None,
        "marks": [
            {"label": "Score", "value": "8, from 1 to 10 (higher is better)"},
            {"label": "Questions mark", "value": "2"},
        ],
        "text": "Words-ada-7",
        "texts": [{"label": "Questions", "value": "Why?"}],
    }
    everything = str(seen) + body_of(reviewed.ann.page("submission", "7"))
    for secret in ("Secret", "Remarks-ada", "Ada Person", "ada@", str(reviewed.ada.member.pk)):
        assert secret not in everything


def test_the_preview_is_exactly_what_authors_then_see_and_receive(reviewed, settings):
    settings.EMAIL_HOST = "localhost"
    reviewed.configure(final_deadline=timezone.now() + HOUR)
    reviewed.decide("7", "accept")
    (preview,) = reviewed.release(dry_run=True)["preview"]
    assertContains(reviewed.chair.page("preview", "7", kind="decisions"), "Words-bob-7", 3)
    assert not Release.objects.exists()
    reviewed.release()
    run_jobs()
    sent = [{"to": m.to[0], "subject": m.subject, "body": m.body} for m in mail.outbox]
    assert sorted(sent, key=lambda copy: copy["to"]) == preview.pop("mail")
    assert preview.items() <= reviewed.ann.sees().items()


def test_a_change_after_the_preview_stops_the_release(reviewed):
    reviewed.decide("7", "accept")
    seen = reviewed.release(dry_run=True)["seen"]
    reviewed.decide("7", "reject")
    assertContains(reviewed.chair.post("release", seen=seen), "has changed since the preview")
    assert reviewed.ann.sees()["decision"] is None


def test_a_release_goes_to_all_or_to_a_selection_and_never_twice(reviewed, settings):
    reviewed.ann.submit()
    reviewed.ben.submit()
    settings.EMAIL_HOST = "localhost"
    for name, decision in {
        "1": "accept",
        "7": "accept",
        "8": "desk_rejected",
        "9": "reject",
    }.items():
        reviewed.decide(name, decision)
    assert reviewed.release(decision="desk_rejected")["documents"] == ["8"]
    assert reviewed.release(documents=["9"])["documents"] == ["9"]
    assert reviewed.ann.sees()["decision"] is None
    rest = reviewed.release()
    assert (rest["documents"], rest["unchanged"], rest["without_authors"]) == (["7"], 2, 1)
    assert (reviewed.release()["documents"], Mail.objects.count()) == ([], 4)
    refusal = reviewed.chair.rest("post", "releases/", {"documents": ["7", "2"]})
    assert "“2” has no such decision" in refusal.json()["detail"]


def test_a_later_change_waits_for_another_release(reviewed):
    reviewed.decide("7", "waitlist")
    reviewed.release()
    before = reviewed.ann.sees()
    reviewed.decide("7", "accept")
    reviewed.score("7", reviewed.bob, 9, text="Revised")
    assert reviewed.ann.sees() == before
    assertContains(reviewed.chair.page("release"), "Changed since its release")
    reviewed.release()
    assert [r["text"] for r in reviewed.ann.sees()["reviews"]] == ["Words-ada-7", "Revised"]


def test_a_chair_in_conflict_leaves_the_release_to_the_handler(reviewed):
    reviewed.decide("7", "accept")
    reviewed.conflict("7", reviewed.chair)
    assert reviewed.release()["documents"] == []
    assert reviewed.cy.rest("post", "releases/", {}).status_code == 403
    conflicts.name_handler(reviewed.chair.member, "7", reviewed.cy.member)
    assert reviewed.cy.rest("post", "releases/", {}).json()["documents"] == ["7"]


def test_a_release_takes_as_many_queries_for_many_papers_as_for_one(reviewed, settings):
    def queries_for(count):
        for _ in range(count):
            reviewed.decide(reviewed.ben.submit()["document"], "reject")
        with CaptureQueriesContext(connection) as queries:
            assert reviewed.release()["mails"] == count
        return len(queries)

    settings.EMAIL_HOST = "localhost"
    assert queries_for(1) == queries_for(6)


def test_mail_outlasts_an_outage_and_one_refusal_costs_no_other(reviewed, inbox):
    def states_after_the_pause():
        Job.objects.update(due_at=timezone.now())
        run_jobs()
        return dict(Mail.objects.values_list("address", "state"))

    ann, ben = reviewed.ann.email, reviewed.ben.email
    reviewed.decide("7", "reject")
    inbox.stop()
    reviewed.release()
    assert states_after_the_pause() == {ann: "waiting", ben: "waiting"}
    assert reviewed.ann.sees()["decision"] == "reject"
    inbox.refusals[ben] = "550 Mailbox full"
    inbox.start()
    assert states_after_the_pause() == {ann: "sent", ben: "failed"}
    assertContains(reviewed.chair.page("outbox"), "Mailbox full")
    inbox.refusals.clear()
    assert reviewed.chair.rest("post", "mail/retry/").json() == {"count": 1}
    assert states_after_the_pause() == {ann: "sent", ben: "sent"}
    assert inbox.received == [ann, ben]
    assert "Words-ada-7" in inbox.messages[0].get_content()


def test_an_author_who_has_left_the_list_gets_no_waiting_mail(reviewed, settings):
    settings.EMAIL_HOST = "localhost"
    reviewed.release(kind="reviews")
    reviewed.chair.rest("patch", "documents/7/", {"authors": "Ann <ann@example.org>"})
    run_jobs()
    assert [message.to for message in mail.outbox] == [[reviewed.ann.email]]


def respond(author, text, **more):
    return author.rest("put", "submissions/7/response/", {"text": text} | more)


@pytest.fixture
def responding(reviewed):
    reviewed.configure(response_words=3, review_deadline=timezone.now() - HOUR)
    reviewed.decide("7", "waitlist")
    assert "No response is asked for" in respond(reviewed.ann, "Early").json()["detail"]
    reviewed.release(kind="reviews", documents=["7"])
    return reviewed


def test_authors_answer_the_reviews_within_the_limits(responding):
    ann, seen = responding.ann, responding.ann.sees()
    assert (seen["decision"], len(seen["reviews"])) == (None, 2)
    assert ann.rest("patch", "submissions/7/", {"title": "Too late"}).status_code == 400
    assertContains(ann.post("respond", "7", text="a b c d", version=0), "It has 4 words")
    assert respond(ann, "x" * 61).status_code == 400
    assert respond(ann, "We beg\nto", version=0).status_code == 200
    assert respond(responding.ben, "Unaware", version=0).status_code == 412
    responding.configure(response_deadline=timezone.now() - HOUR)
    assert "The deadline passed" in respond(ann, "Late").json()["detail"]
    later = {"document": "7", "phase": "response", "until": timezone.now() + HOUR}
    responding.chair.rest("post", "extensions/", later)
    assert respond(ann, "Late").status_code == 200


def test_a_response_goes_to_those_who_read_the_reviews(responding, settings):
    settings.EMAIL_HOST = "localhost"
    responding.assign("7", responding.cy)
    respond(responding.ann, "We **differ**")
    run_jobs()
    assert {m.to[0] for m in mail.outbox} == {responding.ada.email, responding.bob.email}
    assertContains(responding.bob.page("review", "7"), "<strong>differ</strong>")
    assertContains(responding.bob.page("paper", "7"), "Review 1 is by Referee A")
    assertNotContains(responding.cy.page("paper", "7"), "differ")


def test_referees_revise_past_their_deadline_and_the_chair_sees_what_moved(responding):
    def revise(name, score=10):
        return responding.bob.rest("put", f"documents/{name}/review/", {"score": score}).status_code

    def moved():
        return responding.chair.rest("get", "movement/", {"method": "mean", "wait": 5}).json()

    assert moved()["documents"] == []
    assert (revise("7"), revise("5")) == (200, 400)
    # Its mean goes from 6, level with paper 3, to 9: past 8.5 and 7, with two places to fill.
    assert [tuple(shift.values()) for shift in moved()["documents"]] == [
        ("7", 3, 1, [4, 8], [8, 10], "below", "above"),
        ("2", 2, 3, [6, 8], [6, 8], "above", "below"),
        ("1", 1, 2, [8, 9], [8, 9], "above", "above"),
        ("3", 3, 4, [5, 7], [5, 7], "below", "below"),
    ]
    assertContains(responding.chair.page("movement", method="mean"), "Now above the cut")
    responding.release()
    assert (revise("7", 9), respond(responding.ann, "More").status_code) == (400, 400)


def test_authors_cannot_find_a_referee_by_striking_their_review(responding):
    ann, bob = responding.ann, {"name": "Bob", "email": responding.bob.email}
    responding.chair.rest("post", "extensions/", {"document": "7", "until": timezone.now() + HOUR})
    for change in ({"conflicts": [responding.bob.member.pk]}, {"authors": [ann.entry, bob]}):
        assert "only a chair can" in ann.rest("patch", "submissions/7/", change).json()["detail"]
    assert ann.rest("patch", "submissions/7/", {"title": "New", "conflicts": []}).status_code == 200
    responding.release()
    assert len(ann.sees()["reviews"]) == 2
    assert ann.rest("patch", "submissions/7/", {"title": "After the decision"}).status_code == 400


def test_a_decision_that_is_taken_back_can_be_released_as_such(reviewed):
    for decision in ("accept", None):
        reviewed.decide("7", decision)
        assert reviewed.release()["documents"] == ["7"]
    assert (reviewed.ann.sees()["decision"], reviewed.ann.sees()["phases"]) == (None, {})


@pytest.mark.parametrize("change", ["a review", "a decision", "the form"])
def test_a_release_has_what_changed_while_it_was_being_prepared(reviewed, monkeypatch, change):
    def lock_after_a_change(*arguments):
        monkeypatch.setattr(operations, "lock", lock)
        if change == "a review":
            reviewed.score("7", reviewed.bob, 4, text="Second thoughts")
        elif change == "a decision":
            reviewed.decide("7", "")
        else:
            reviewed.configure(score_audience="committee")
        return lock(*arguments)

    reviewed.ann.submit(title="Another")
    for name in "78":
        reviewed.decide(name, "reject")
    monkeypatch.setattr(operations, "lock", lock_after_a_change)
    assert reviewed.release()["documents"] == (["8"] if change == "a decision" else ["7", "8"])
    shown = [(review["score"], review["text"]) for review in reviewed.ann.sees()["reviews"]]
    assert (
        shown
        == {
            "a review": [(8, "Words-ada-7"), (4, "Second thoughts")],
            "a decision": [],
            "the form": [(None, "Words-ada-7"), (None, "Words-bob-7")],
        }[change]
    )
