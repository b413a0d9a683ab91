"""Long work is saved in steps, and ends just as it would have in one transaction."""

import json
import re
from collections import Counter
from contextlib import contextmanager, suppress
from datetime import timedelta
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from django.core.exceptions import PermissionDenied
from django.core.files.storage import default_storage
from django.db import OperationalError, transaction
from django.http import Http404
from django.utils import timezone

from conference.models import (
    AuditEntry,
    Bid,
    Conflict,
    Document,
    Job,
    Mail,
    Member,
    Operation,
    PaperFile,
    Release,
    Review,
    Step,
    Submission,
)
from conference.reads.recipients import Target
from conference.services import (
    audit,
    bids,
    conferences,
    documents,
    edits,
    erasure,
    files,
    imports,
    invitations,
    locks,
    mailings,
    operations,
    people,
    releases,
    reviews,
    steps,
    submissions,
)
from conference.services.imports.saving import Importing
from fairchair.core.errors import InputError
from fairchair.core.scales import Scale
from scoring.models import DecisionBatch
from scoring.reads.invariants import breaches
from scoring.services import decisions, proposals, undoing, wishes
from tests.support.queries import statements_sent
from tests.support.replay import built_once
from tests.support.steps import dying_once_begun, in_steps_of_one
from tests.support.world import csv_file, pdf_file, run_jobs

PAPERS = "paper,title,authors\n" + "".join(
    f"{n},New {n},Bob <bob@example.org>; Ann <ann@example.org>\n" for n in (6, 8, 9, 10, 11)
)
PAIRS = "paper,referee,bid\n1,cy@example.org,yes\n6,ada@example.org,conflict\n9,di@example.org,no\n"
PEOPLE = "email,quota\nann@example.org,2\nnew@example.org,3\nbob@example.org,4\n"
SCORES = """paper,referee,score,decision
1,di@example.org,4,accept
6,ada@example.org,9,
9,ann@example.org,5,
7,eve@example.org,2,
"""


@pytest.fixture
@built_once
def busy(reviewed, mailing):
    """Ann has papers 7 and 8, both decided. Ada has still to review 6."""
    reviewed.configure(bidding_open=True)
    reviewed.ann.submit(title="Another")
    for name in "78":
        reviewed.decide(name, "reject")
    return reviewed


def proposal_of(world):
    made = proposals.start(world.chair.member, {}, purpose="fill")
    run_jobs(Job.Lane.LONG)
    made.refresh_from_db()
    return made


def undoing_of(world, text, kind):
    upload = world.upload(text, kind=kind, replace=True)
    return lambda: imports.undo(world.chair.member, upload)


def reminding(world):
    world.assign("3", world.ada), world.assign("1", world.cy)
    letter = mailings.letter_from(world.chair.member, "reminder")
    return lambda: mailings.send(world.chair.member, letter, Target("due"))


def applying(world):
    made = proposal_of(world)
    return lambda: proposals.apply(world.chair.member, made)


def unapplying(world):
    proposals.apply(world.chair.member, made := proposal_of(world))
    return lambda: proposals.undo(world.chair.member, made)


def deciding(world):
    wish = wishes.Wish(documents=[*"13678"], decision="accept")
    return lambda: decisions.decide(world.chair.member, None, wish)


def undeciding(world):
    deciding(world)()
    return lambda: undoing.undo(world.chair.member, DecisionBatch.objects.latest("at"))


def assigning(world):
    return edits.make(
        world.chair.member, {"kind": "assignment", "referee": world.cy.email}, [*"146"]
    )


def unassigning(world):
    made = assigning(world).aspect.edit
    return lambda: edits.undo(world.chair.member, made)


# Each prepares its work, and returns the call that does it.
WORK = {
    "release": lambda w: lambda: releases.release(w.chair.member, "decisions"),
    "papers": lambda w: lambda: w.upload(PAPERS, kind="papers", replace=True),
    "undo papers": lambda w: undoing_of(w, PAPERS, "papers"),
    "bids": lambda w: lambda: w.upload(PAIRS, kind="bids"),
    "undo bids": lambda w: undoing_of(w, PAIRS, "bids"),
    "scores": lambda w: lambda: w.upload(SCORES),
    "undo scores": lambda w: undoing_of(w, SCORES, "scores"),
    "people": lambda w: lambda: w.upload(PEOPLE, kind="people", invite=True),
    "undo people": lambda w: undoing_of(w, PEOPLE, "people"),
    "invitations": lambda w: lambda: invitations.invite(w.chair.member, "ann@example.org, z@z.org"),
    "assign": lambda w: lambda: assigning(w),
    "unassign": unassigning,
    "reminders": reminding,
    "apply": applying,
    "unapply": unapplying,
    "decide": deciding,
    "undecide": undeciding,
}
MEANWHILE = {
    "a first review": lambda w: reviews.submit(w.ada.member, w.review("6", w.ada), {"score": 3}),
    "a revision": lambda w: reviews.submit(w.bob.member, w.review("7", w.bob), {"text": "Later"}),
    "a conflict": lambda w: w.conflict("1", w.cy),
    "a bid": lambda w: bids.place(w.cy.member, {"1": "no", "9": "yes"}),
    "a new paper": lambda w: submissions.save(w.ben.user, w.conference, title="Late"),
    "a withdrawal": lambda w: submissions.withdraw(w.ann.user, w.document("8").submission),
    "an erasure": lambda w: erasure.delete_account(w.cy.user, w.cy.email),
    "a chair's edit": lambda w: documents.update(w.cochair.member, w.document("6"), title="Mine"),
}


def state():
    paper = "document__identifier"
    tables = {
        Document: ("identifier", "title", "authors", "decision", "decided_here"),
        Review: (paper, "referee__identifier", "state", "score", "text"),
        Conflict: (paper, "member__identifier", "from_file"),
        Bid: (paper, "member__identifier", "wish"),
        Release: (f"submission__{paper}", "decision", "reviews"),
        Member: ("identifier", "email", "status", "quota"),
        Mail: ("kind", "address", "state"),
        AuditEntry: ("action", paper, "actor_name"),
    }
    return Counter(
        re.sub(r"former-member-\w+", "", f"{model.__name__} {json.dumps(row, sort_keys=True)}")
        for model, columns in tables.items()
        for row in model.objects.values_list(*columns)
    )


@contextmanager
def rolled_back():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def attempt(change, world):
    with suppress(
        InputError, PermissionDenied, Http404, Review.DoesNotExist, Document.DoesNotExist
    ):
        change(world)


@pytest.mark.parametrize("kind", WORK)
def test_whatever_comes_between_its_steps_comes_after_it(busy, kind):
    def endings():
        for name, change in MEANWHILE.items():
            if (kind, name) == ("undo bids", "a first review"):
                continue  # Ada has no form to send until the step has given her the paper back
            if kind.startswith("undo") and name == "a new paper":
                continue  # it does not get the number of one that is about to be deleted
            with rolled_back():
                attempt(change, busy)
                locks.catch_up(busy.conference.pk)
                yield name, state()

    work = WORK[kind](busy)
    with rolled_back(), patch.object(steps, "STEP_MILLISECONDS", float("inf")):
        work()
        one_after_the_other = dict(endings())
    with dying_once_begun():
        work()
    assert Step.objects.count() > 1
    for name, ending in endings():
        assert ending == one_after_the_other[name], name
        assert (breaches(busy.conference), Step.objects.count()) == ([], 0), name


def test_a_save_takes_only_its_own_papers_step_and_a_chairs_change_takes_all(busy):
    with dying_once_begun():
        busy.upload(PAPERS, kind="papers", replace=True)
    MEANWHILE["a revision"](busy)
    assert steps.papers_left(busy.conference) == {"6", "8", "9", "10", "11"}
    MEANWHILE["a first review"](busy)
    assert steps.papers_left(busy.conference) == {"8", "9", "10", "11"}
    assert str(MEANWHILE["a new paper"](busy)) == "12"
    assert "is being saved" in busy.cochair.browser.get("/c/conf/papers/").text
    assert busy.cochair.rest("patch", "", {"accept": 3}).status_code == 200
    assert busy.conference.series is None
    assert busy.chair.member.uploads.get().state == "applied"


def test_a_job_finishes_what_a_dead_process_began_and_no_failure_calls_it_unchanged(busy):
    with dying_once_begun():
        upload = busy.upload(PAPERS, kind="papers", replace=True)
    operation = Operation.objects.get()
    imports.give_up(str(upload.pk), "The worker stopped.")
    operations.give_up(str(operation.pk), "The worker stopped.")
    assert busy.chair.rest("get", f"imports/{upload.pk}/").status_code == 202
    assert "Saving… 0%" in busy.chair.browser.get(upload.get_absolute_url()).text

    Job.objects.update(due_at=timezone.now())
    run_jobs()
    assert busy.chair.rest("get", f"imports/{upload.pk}/").json()["added"] == ["9", "10", "11"]
    assert busy.document("11").title == "New 11"


def test_a_step_that_meets_a_full_disk_is_taken_again(busy):
    with dying_once_begun():
        WORK["release"](busy)()
    with (
        patch.object(releases.Releasing, "take", side_effect=OperationalError),
        pytest.raises(OperationalError),
    ):
        locks.catch_up(busy.conference.pk)
    locks.catch_up_everywhere()
    assert [busy.ann.sees(name)["decision"] for name in "78"] == ["reject", "reject"]


def test_a_step_that_is_faulty_is_named_and_does_not_shut_the_conference(busy):
    with dying_once_begun():
        WORK["release"](busy)()
    MEANWHILE["a revision"](busy)
    with patch.object(releases.Releasing, "take", side_effect=KeyError):
        locks.catch_up(busy.conference.pk)
    assert "failed on paper 8, and saved the rest" in Operation.objects.get().message
    assert "failed on paper 8" in busy.chair.browser.get("/c/conf/release/").text
    assert busy.release()["documents"] == ["7", "8"]


def test_whoever_waits_for_the_work_is_told_of_a_faulty_step_or_conclusion(busy):
    busy.chair.api.raise_request_exception = False
    with in_steps_of_one(), patch.object(releases.Releasing, "take", side_effect=KeyError):
        answer = busy.chair.rest("post", "releases/", {})
    assert answer.status_code == 500
    assert "failed on paper 7 and paper 8" in answer.json()["detail"]
    with in_steps_of_one(), patch.object(Importing, "end", side_effect=KeyError):
        upload = busy.upload(SCORES)
    assert (upload.state, busy.conference.series) == ("applied", None)
    assert "failed on its conclusion" in busy.chair.browser.get(upload.get_absolute_url()).text


@contextmanager
def overtaken_by(change, times=1):
    """Make a change after the work has been worked out, and just before it takes the lock."""
    left = [change] * times

    def lock(*arguments):
        if left:
            left.pop()()
        return locks.lock(*arguments)

    with in_steps_of_one(), patch.object(operations, "lock", lock):
        yield


@pytest.mark.parametrize("kind", WORK)
def test_what_comes_just_before_it_begins_comes_before_it(busy, kind):
    work = WORK[kind](busy)
    for name, change in MEANWHILE.items():
        if kind == "reminders" and name in ("a first review", "a conflict"):
            continue  # the reminder is queued, and dropped when it is found untrue
        with rolled_back():
            attempt(change, busy)
            attempt(lambda _: work(), busy)
            one_after_the_other = state()
        with rolled_back():
            with overtaken_by(lambda change=change: attempt(change, busy)):
                attempt(lambda _: work(), busy)
            assert state() == one_after_the_other, name
            assert not Step.objects.exists(), name


def test_work_that_is_always_overtaken_is_at_last_done_under_the_lock(busy):
    numbers = iter(range(3, 9))
    with overtaken_by(lambda: busy.configure(accept=next(numbers)), times=operations.TRIES):
        assert busy.release()["documents"] == ["7", "8"]
    assert (Release.objects.count(), busy.conference.accept) == (2, 2 + operations.TRIES)


def test_a_proposal_that_is_edited_while_it_is_checked_is_applied_as_edited(busy):
    made = proposal_of(busy)
    pair = {"document": "6", "referee": "bob@example.org"}
    assert made.pairs.filter(document__identifier="6", referee=busy.bob.member).exists()
    with overtaken_by(lambda: proposals.edit(busy.chair.member, made, **pair, keep=False)):
        proposals.apply(busy.chair.member, made)
    assert not busy.document("6").reviews.filter(referee=busy.bob.member).exists()


def test_one_faulty_row_refuses_the_whole_file_before_any_step(busy):
    before = state()
    with in_steps_of_one():
        upload = busy.upload(f"{PAPERS}12,{'long ' * 3000},\n", kind="papers", replace=True)
    assert (upload.state, state()) == ("failed", before)
    assert "row 7" in upload.error


def stored_pdfs():
    return list((default_storage.base_location / "papers").rglob("*.pdf"))


def test_pdfs_wait_for_their_steps_however_long_and_go_if_those_never_begin(
    busy, monkeypatch, django_capture_on_commit_callbacks
):
    def upload():
        pdfs = [pdf_file(f"Paper {n}", f"{n}.pdf") for n in (1, 2)]
        return imports.receive(busy.chair.member, pdfs, {}, confirmed=True, kind="papers")

    monkeypatch.setattr(files, "LONGEST_IN_HAND", timedelta(days=-1))
    with django_capture_on_commit_callbacks(execute=True):
        with overtaken_by(lambda: busy.conflict("2", busy.chair)):
            assert upload().state == "failed"
        files.sweep()
    assert len(stored_pdfs()) == 1  # paper 7's

    Conflict.objects.filter(member=busy.chair.member).delete()
    with django_capture_on_commit_callbacks(execute=True):
        with overtaken_by(lambda: busy.configure(accept=3)), dying_once_begun():
            upload()
        files.sweep()
    locks.catch_up_everywhere()
    assert [b"".join(each.chunks())[:4] for each in PaperFile.objects.all()] == [b"%PDF"] * 3


def test_a_large_release_is_a_job_with_a_page_of_its_own(busy, monkeypatch):
    monkeypatch.setattr(releases, "MANY_PAPERS", 1)
    seen = releases.preview_of(busy.chair.member, "decisions").seen
    for _ in range(2):
        waiting = busy.chair.post("release", seen=seen)
    assert "Waiting its turn" in waiting.text
    assert (Operation.objects.count(), busy.ann.sees()["decision"]) == (1, None)
    address = waiting.redirect_chain[-1][0]
    assert busy.cochair.browser.get(address).status_code == 404

    with in_steps_of_one():
        run_jobs(Job.Lane.LONG)
    page = busy.chair.browser.get(address).text
    assert "The authors of 2 papers can now see it. 3 mails on the way." in page
    assert 'href="/c/conf/release/"' in page


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (lambda w: w.decide("8", "accept"), "Changed: paper 8"),
        (
            lambda w: w.cochair.rest("patch", f"members/{w.chair.member.pk}/", {"is_chair": False}),
            "Only a chair",
        ),
    ],
)
def test_a_job_that_is_no_longer_wanted_does_nothing_and_says_why(busy, change, why):
    seen = busy.release(dry_run=True)["seen"]
    answer = busy.chair.rest("post", "releases/", {"seen": seen}, HTTP_PREFER="respond-async")
    assert (answer.status_code, answer.json()["state"]) == (202, "waiting")
    change(busy)
    run_jobs(Job.Lane.LONG)
    operation = Operation.objects.get()
    assert (operation.state, Release.objects.count()) == ("failed", 0)
    assert why in operation.message


def test_rest_can_leave_a_proposal_and_an_undo_to_the_worker(busy):
    def left_to_the_worker(path, body=None):
        location = busy.chair.rest("post", path, body, HTTP_PREFER="wait=1, respond-async")[
            "Location"
        ]
        assert busy.chair.api.get(location).status_code == 202
        run_jobs(Job.Lane.LONG)
        return busy.chair.api.get(location).json()

    made, before = proposal_of(busy), Review.objects.count()
    done = left_to_the_worker(f"proposals/{made.pk}/", {"action": "apply"})
    assert (done["state"], done["progress"]) == ("done", 1)
    assert done["detail"] == f"{Review.objects.count() - before} assignments made."
    upload = imports.receive(busy.chair.member, csv_file(PAIRS), {}, confirmed=True, kind="bids")
    assert "is undone" in left_to_the_worker(f"imports/{upload.pk}/undo/")["detail"]
    assert not Bid.objects.exists()


def test_a_job_that_is_delivered_again_does_its_work_once(busy):
    operation = releases.start(busy.chair.member, "decisions", is_left=True)
    with dying_once_begun():
        operations.operate(str(operation.pk))
    for _ in range(2):
        operations.operate(str(operation.pk))
    assert (Release.objects.count(), Submission.objects.filter(releases=None).count()) == (2, 0)
    assert Operation.objects.get().state == "done"


def test_a_chair_who_is_alone_on_the_site_needs_no_steps(world, monkeypatch):
    def steps_of_an_import(text):
        with in_steps_of_one():
            imports.receive(alone, csv_file(f"paper,referee,score\n{text}"), {}, confirmed=True)
        return [operation.total for operation in Operation.objects.all()]

    monkeypatch.setattr(operations, "TAKEN_AT_ONCE", 2)
    alone = conferences.create(world.outsider.user, slug="own", name="Own", scale=Scale(1, 10))
    world.score("6", world.ada, 4)
    AuditEntry.objects.update(at=timezone.now() - timedelta(hours=2))
    assert steps_of_an_import("1,a,3\n2,a,4\n3,b,5") == []
    world.score("6", world.ada, 5)
    assert steps_of_an_import("4,a,3\n5,a,4") == [2]
    assert Review.objects.filter(document__conference=alone.conference).count() == 5


def test_work_is_not_worked_out_on_half_of_another(busy):
    def once_another_has_begun(key):
        if not Operation.objects.exists() and not begun:
            begun.append(True)
            with dying_once_begun():
                busy.upload("paper,referee,bid\n20,a,yes\n21,a,no\n", kind="bids", by=busy.cochair)
        return bookmark(key)

    bookmark, begun = audit.Bookmark, []
    with in_steps_of_one(), patch.object(audit, "Bookmark", once_another_has_begun):
        busy.upload("paper,referee,score\n20,b,4\n22,b,5\n")
    assert Review.objects.filter(referee__identifier="b").count() == 2


def test_a_referee_who_submits_as_they_are_replaced_keeps_the_paper_to_themselves(world):
    made = proposals.start(world.chair.member, {}, purpose="replace", referee=world.ada.email)
    run_jobs(Job.Lane.LONG)
    with overtaken_by(lambda: MEANWHILE["a first review"](world)), pytest.raises(InputError):
        proposals.apply(world.chair.member, made)
    assert [review.referee for review in world.document("6").reviews.all()] == [world.ada.member]


def test_proving_an_address_takes_only_the_steps_of_ones_own_papers(busy):
    busy.chair.rest("post", "referees/", {"email": busy.ann.email})
    with dying_once_begun():
        deciding(busy)()
    people.prove(busy.ann.user, "another@example.org")
    assert steps.papers_left(busy.conference) == {"1", "3", "6"}


def test_whoever_waits_for_an_operation_takes_its_steps_only_once_they_stall(busy, monkeypatch):
    def pause(seconds):
        left.append(Step.objects.count())
        if len(left) < 3:  # in which its own taker goes on
            steps.take_next(busy.conference)

    with dying_once_begun():
        deciding(busy)()
    left = []
    monkeypatch.setattr(locks, "connection", SimpleNamespace(in_atomic_block=False))
    monkeypatch.setattr(locks, "time", SimpleNamespace(sleep=pause))
    locks.catch_up(busy.conference.pk)
    assert (left, busy.conference.series) == ([5, 4, 3], None)


def test_many_invitations_are_a_job(mailing, monkeypatch):
    monkeypatch.setattr(invitations, "MANY_PEOPLE", 1)
    page = mailing.chair.post("committee", people="x@example.org\ny@example.org")
    assert (page.resolver_match.url_name, Member.objects.invited().count()) == ("operation", 0)
    run_jobs()
    assert Operation.objects.get().message == "2 invitations on the way."
    assert Mail.objects.filter(kind="invitation", state="sent").count() == 2


def test_nobody_waits_for_an_operation_that_is_not_in_their_way(busy):
    member = invitations.invite(busy.chair.member, busy.ben.email)[0].member
    with dying_once_begun():
        busy.upload(PAIRS, kind="bids")
    left = Step.objects.count()

    erasure.delete_account(busy.outsider.user, busy.outsider.email)
    invitations.answer(busy.ben.user, member, accept=True)

    assert (Step.objects.count(), busy.ben.member.status) == (left, "joined")
    assert left > 1


def test_an_imports_new_people_go_in_steps_that_come_last_and_do_not_show(busy):
    upload = busy.upload("paper,referee,score\n1,new1,4\n2,new1,5\n2,new2,6\n")
    with dying_once_begun():
        imports.undo(busy.chair.member, upload)
    assert (Step.objects.count(), Operation.objects.get(state="saving").total) == (4, 2)
    with transaction.atomic():
        locks.lock_conference(busy.conference.pk, about=["", "1", "2"])
    new = Member.objects.filter(identifier__startswith="new")
    assert (Step.objects.count(), new.count()) == (2, 2)
    locks.catch_up(busy.conference.pk)
    assert (busy.conference.series, new.count()) == (None, 0)
    assert not Operation.objects.exclude(state="done").exists()


def test_a_newcomer_costs_an_invitation_one_query(busy):
    def queries(numbers):
        with statements_sent() as sent:
            invitations.invite(busy.chair.member, "\n".join(f"i{n}@example.org" for n in numbers))
        return len(sent)

    queries([0])
    assert queries(range(10, 20)) - queries(range(1, 3)) == 8
    assert Mail.objects.filter(kind="invitation", address__startswith="i").count() == 13
