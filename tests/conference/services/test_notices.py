"""Whoever must now act, or need not any more, is told, and nobody else."""

from datetime import UTC, datetime

import pytest
from django.core import mail

from conference.models import Job
from conference.services import (
    assignments,
    conflicts,
    discussion,
    documents,
    extensions,
    members,
    notices,
    reviews,
    subreviews,
    tracks,
)
from tests.support.world import run_jobs

LATER = datetime(2040, 5, 2, 11, 59, tzinfo=UTC)
BOTH_CHAIRS = ["chair", "cochair"]


@pytest.fixture
def told(reviewed, mailing):
    """Return a function that gives what each person has been told since it was last called."""

    def told():
        mail.outbox.clear()
        run_jobs()
        found = {}
        for message in mail.outbox:
            name = message.to[0].partition("@")[0]
            found[name] = found.get(name, "") + message.body
        return found

    reviewed.configure(mail_changes=True)
    told()
    return told


def pass_on(w):
    subreviews.request(w.ada.member, w.review("6", w.ada), email=w.bob.email)


def reopen(w):
    reviews.reopen(w.chair.member, w.review("1", w.bob))


def handle(w, handler):
    w.conflict("3", w.cochair)
    conflicts.name_handler(w.chair.member, "3", handler)


def summarise(w, name, paper="3"):
    discussion.assign_meta_review(w.chair.member, w.document(paper), name)


# Each is a list of steps, and each step has what it tells whom.
STORIES = {
    "assigned": [
        (lambda w: w.assign("2", w.bob), {"bob": "Please review paper 2 (“Title-2”)."}),
        (
            lambda w: assignments.unassign(w.chair.member, w.review("2", w.bob)),
            {"bob": "of paper 2 is no longer"},
        ),
    ],
    "decided": [
        (lambda w: w.decide("6", "reject"), {"ada": "is no longer needed"}),
        (lambda w: w.decide("6", None), {"ada": "Please review paper 6"}),
    ],
    "deadline": [
        (
            lambda w: w.configure(review_deadline=LATER),
            {"ada": "has changed. It is due by 1 May 2040, 23:59"},
        ),
        (
            lambda w: members.update(w.chair.member, w.ada.member, extension=LATER.replace(day=9)),
            {"ada": "due by 8 May"},
        ),
    ],
    "declined": [
        (
            lambda w: reviews.decline(w.ada.member, w.review("6", w.ada)),
            dict.fromkeys(BOTH_CHAIRS, "has given back paper 6"),
        ),
    ],
    "subreviewer": [
        (pass_on, dict.fromkeys(BOTH_CHAIRS, "asks for a subreviewer")),
        (lambda w: subreviews.refuse(w.chair.member, w.review("6", w.ada)), {"ada": "has refused"}),
        (pass_on, dict.fromkeys(BOTH_CHAIRS, "asks")),
        (
            lambda w: subreviews.approve(w.chair.member, w.review("6", w.ada)),
            {"ada": "no longer needed", "bob": "Please review paper 6"},
        ),
        (
            lambda w: subreviews.take_back(w.ada.member, w.review("6", w.ada)),
            {"ada": "Please review", "bob": "no longer needed"},
        ),
    ],
    "reopened": [
        (reopen, {"bob": "has reopened your review of paper 1"}),
        (lambda w: w.score("1", w.bob, 2), {}),
        (reopen, {"bob": "has reopened your review of paper 1"}),
    ],
    "deleted": [
        (
            lambda w: documents.remove(w.chair.member, w.document("6")),
            {"ada": "of a paper that is now deleted is no longer needed"},
        ),
    ],
    "one duty of two": [
        (lambda w: summarise(w, w.ada.email, "6"), {"ada": "Please write the meta-review"}),
        (lambda w: w.score("6", w.ada, 2), {}),
        (lambda w: summarise(w, "", "6"), {"ada": "You need no longer write"}),
    ],
    "roles": [
        (
            lambda w: members.update(w.chair.member, w.cy.member, is_chair=True),
            {"cy": "now a chair"},
        ),
        (
            lambda w: members.update(w.chair.member, w.cy.member, is_chair=False),
            {"cy": "now a referee"},
        ),
        (
            lambda w: tracks.save(w.chair.member, name="T", chairs=[w.cy.email]),
            {"cy": "chair the track T"},
        ),
        (
            lambda w: members.remove(w.chair.member, w.cy.member),
            {"cy": "no longer on the committee"},
        ),
    ],
    "a paper's roles": [
        (lambda w: handle(w, w.ada.member), {"ada": "You now handle paper 3"}),
        (lambda w: handle(w, None), {"ada": "You no longer handle paper 3."}),
        (lambda w: summarise(w, w.ada.email), {"ada": "Please write the meta-review"}),
        (lambda w: summarise(w, ""), {"ada": "You need no longer write"}),
    ],
    "bidding": [
        (
            lambda w: w.configure(bidding_open=True),
            dict.fromkeys(["ada", "bob", "cy"], "Bidding is open"),
        ),
    ],
    "authors": [
        (
            lambda w: w.configure(submission_deadline=LATER),
            dict.fromkeys(["ann", "ben"], "revising it is now: 1 May 2040"),
        ),
        (lambda w: w.configure(final_deadline=LATER), {}),
        (
            lambda w: extensions.extend(w.chair.member, "7", "submission", LATER.replace(day=9)),
            dict.fromkeys(["ann", "ben"], "8 May 2040"),
        ),
        (lambda w: w.ann.post("withdraw", "7"), dict.fromkeys(["ann", "ben"], "has withdrawn")),
        (lambda w: w.decide("7", None), dict.fromkeys(["ann", "ben"], "has brought it back")),
    ],
}


@pytest.mark.parametrize("story", STORIES)
def test_each_step_tells_just_those_whom_it_binds(reviewed, told, story):
    for step, expected in STORIES[story]:
        step(reviewed)
        found = told()
        assert found.keys() == expected.keys(), expected
        assert all(words in found[name] for name, words in expected.items()), found


def test_a_run_of_changes_makes_one_mail_and_one_that_is_undone_none(reviewed, told):
    for paper in "235":
        reviewed.assign(paper, reviewed.cochair)
    assignments.unassign(reviewed.chair.member, reviewed.assign("1", reviewed.cy))

    assert {name: body.count("Please review") for name, body in told().items()} == {"cochair": 3}
    assert len(mail.outbox) == 1


def test_a_notice_that_has_waited_says_only_what_is_still_so(reviewed, told):
    taken_back, _ = (reviewed.assign(paper, reviewed.cochair) for paper in "23")
    run_jobs(Job.Lane.WORK)
    reviewed.configure(mail_changes=False)
    assignments.unassign(reviewed.chair.member, taken_back)

    body = told()["cochair"]
    assert ("paper 3" in body, "paper 2" in body) == (True, False)


def test_news_is_held_while_the_setting_is_off(reviewed, told):
    reviewed.configure(mail_changes=False)
    reviewed.assign("2", reviewed.bob)
    assert told() == {}
    reviewed.configure(mail_changes=True)
    assert told().keys() == {"bob"}


def test_an_upgraded_site_tells_nobody_what_they_knew(mailing):
    notices.tell_committee(mailing.conference.pk, silently=True)
    mailing.configure(mail_changes=True)
    run_jobs()
    assert mail.outbox == []


def test_the_chairs_hear_of_a_freed_place_but_not_a_chair_in_conflict(reviewed, told):
    reviewed.conflict("7", reviewed.cochair)
    reviewed.decide("7", "accept")
    reviewed.release()
    told()
    reviewed.ann.post("withdraw", "7")
    assert told().keys() == {"ann", "ben", "chair"}


def test_no_chair_sees_the_mail_about_a_draft(reviewed, told):
    reviewed.outsider.rest("post", "submissions/", {"title": "Private", "draft": True})
    reviewed.configure(submission_deadline=LATER)
    assert "outsider" in told()
    assert b"outsider" not in reviewed.chair.rest("get", "mail/").content


def test_what_a_dropped_notice_held_is_told_when_it_is_so_again(reviewed, told):
    review = reviewed.assign("2", reviewed.bob)
    run_jobs(Job.Lane.WORK)
    assignments.unassign(reviewed.chair.member, review)
    run_jobs(Job.Lane.MAIL)
    reviewed.assign("2", reviewed.bob)
    assert "Please review paper 2" in told()["bob"]


def test_authors_hear_nothing_of_a_change_that_is_undone_at_once(reviewed, told):
    for moment in (LATER, None):
        reviewed.configure(submission_deadline=moment)
        extensions.extend(reviewed.chair.member, "7", "submission", moment)
    assert told() == {}
    reviewed.ann.post("withdraw", "7")
    told()
    revival = {"decision": "accept", "documents": ["7"], "reason": "They asked"}
    made = reviewed.chair.rest("post", "decisions/", revival).json()
    reviewed.chair.rest("post", f"decisions/{made['id']}/undo/")
    assert told() == {}


def test_an_acceptance_that_a_withdrawal_stopped_goes_with_the_next_release(reviewed, told):
    reviewed.decide("7", "accept")
    reviewed.release()
    reviewed.ann.post("withdraw", "7")
    told()
    reviewed.decide("7", "accept")
    assert [reviewed.release()["mails"] for _ in range(2)] == [2, 0]


def test_no_reply_about_a_paper_goes_to_a_chair_who_may_be_in_conflict_with_it(reviewed, told):
    reviewed.conflict("1", reviewed.cochair)
    told()
    reviewed.assign("2", reviewed.bob)
    discussion.comment(reviewed.ada.member, reviewed.document("1"), "It is weak")
    told()
    assert {tuple(each.reply_to) for each in mail.outbox} == {(reviewed.chair.email,)}


def test_nobody_is_let_off_a_task_that_they_never_heard_of(reviewed, told):
    review = reviewed.assign("2", reviewed.bob)
    run_jobs(Job.Lane.WORK)
    assignments.unassign(reviewed.chair.member, review)
    run_jobs(Job.Lane.WORK)
    assert told() == {}


def test_a_changed_decision_says_that_it_is_a_correction(reviewed, told):
    for decision, is_correction in (("accept", False), ("reject", True)):
        reviewed.decide("7", decision)
        reviewed.release()
        assert told()["ann"].startswith("This replaces the decision") == is_correction
