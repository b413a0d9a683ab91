"""Several people act twice, late and backwards, and the invariants hold after each step.

MODEL_EXAMPLES, MODEL_STEPS and MODEL_SEED ask for a longer run, or another.
"""

import ast
import json
import os
import random
from collections import Counter
from contextlib import ExitStack, suppress

from django.core import mail
from django.core.exceptions import PermissionDenied
from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.http import Http404
from hypothesis import HealthCheck, Phase, note, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from conference import policy
from conference.models import (
    Author,
    Bid,
    Conference,
    Conflict,
    Job,
    Mail,
    PaperAnswer,
    PaperRole,
    Publication,
    Release,
    Review,
    Separation,
    Submission,
    Tagging,
)
from conference.rules.staleness import StaleVersionError
from conference.services import accounts, locks
from fairchair.core.errors import InputError
from fairchair.site import transfer
from scoring.reads.invariants import breaches
from scoring.services import runs
from tests.model import actions
from tests.support.paths import ROOT
from tests.support.steps import dying_once_begun
from tests.support.world import run_jobs

REFUSALS = (InputError, PermissionDenied, Http404, StaleVersionError)
SEEDS = st.integers(0, 2**32)


# Of a paper with no authors, whose versions stay when an upload of its fields is undone.
ONLY_A_HISTORY = Q(
    ~Exists(Author.objects.filter(submission=OuterRef("pk"))),
    response="",
    withdrawn_at=None,
    final_extension=None,
    confirmed_decision="",
)


def state_of(conference):
    """Return what people see of a conference, by names that another site would use too."""
    within = {"document__conference": conference}
    tables = {
        conference.documents.all(): ("identifier", "title", "decision", "track__name", "topics"),
        Review.objects.filter(**within): (
            *("document__identifier", "referee__identifier", "state", "left_out_because"),
            *Review.ANSWERS,
        ),
        Conflict.objects.filter(**within): ("document__identifier", "member__identifier"),
        Bid.objects.filter(**within): ("document__identifier", "member__identifier", "wish"),
        PaperRole.objects.filter(**within): ("document__identifier", "member__identifier", "kind"),
        Separation.objects.filter(member__conference=conference): (
            "author__identifier",
            "member__identifier",
        ),
        Publication.objects.filter(member__conference=conference): ("member__identifier", "title"),
        Tagging.objects.filter(**within): ("document__identifier", "tag__name"),
        Submission.objects.filter(**within).exclude(ONLY_A_HISTORY): (
            "document__identifier",
            "response",
            "withdrawn_at",
            "final_extension",
            "confirmed_decision",
        ),
        PaperAnswer.objects.filter(is_current=True, question__conference=conference).exclude(
            version__kind="draft"
        ): (
            *(
                f"{policy.ANSWERS_PAPER}__identifier",
                "question__key",
                "author",
                "value",
                "file__sha256",
            ),
        ),
        conference.decision_kinds.all(): ("key", "label", "places"),
        Release.objects.filter(submission__conference=conference): ("decision", "reviews", "at"),
    }
    return {
        f"{rows.model.__name__} {json.dumps(row, default=str, sort_keys=True)}"
        for rows, columns in tables.items()
        for row in rows.values_list(*columns)
    }


class Committee(RuleBasedStateMachine):
    outcomes = Counter()

    def __init__(self):
        super().__init__()
        self.held, self.turns, self.ending = [], 0, ExitStack()
        self.ending.enter_context(transaction.atomic())
        self.ending.callback(transaction.set_rollback, True)
        self.known = {(member, f"review:{paper}:"): "" for member, paper in self.reviews_due()}

    @property
    def conference(self):
        return Conference.objects.get(slug="conf")

    def prepared(self, choice):
        """Return some action and its request. One that has nothing to act on gives way."""
        chance = random.Random(f"{choice} {self.turn}")
        while True:
            action = chance.choice(actions.ACTIONS)
            with suppress(actions.NothingToActOnError, *REFUSALS):
                request = action(actions.Scene(self.conference, chance))
                note(f"{action.__name__}: {request}")
                return action, request

    def send(self, action, request):
        """Return the request's result, or its refusal, which must have changed nothing."""
        before = state_of(self.conference)
        withdrawn = list(self.conference.documents.filter(decision="withdrawn"))
        reviews = list(Review.objects.values_list("pk", flat=True))
        try:
            result = request()
        except REFUSALS as refusal:
            result = refusal
            assert state_of(self.conference) == before, action
        new = Review.objects.filter(state="assigned").exclude(pk__in=reviews)
        assert not new.filter(document__in=withdrawn, document__decision="withdrawn"), action
        note(f"  {action.__name__} gave {result!r}")
        self.outcomes[action.__name__, not isinstance(result, Exception)] += 1
        return result

    @rule(choices=st.lists(SEEDS, min_size=3, max_size=3))
    def act(self, choices):
        for choice in choices:
            self.send(*self.prepared(choice))
            self.all_holds()

    @rule(choice=SEEDS)
    def act_twice(self, choice):
        action, request = self.prepared(choice)
        self.send(action, request)
        once = state_of(self.conference)
        self.send(action, request)
        assert not action.is_idempotent or state_of(self.conference) == once, action

    @rule(choice=SEEDS)
    def act_and_undo(self, choice):
        for _ in range(100):
            action, request = self.prepared(choice)
            if hasattr(request, "undo"):
                before = state_of(self.conference)
                if not isinstance(result := self.send(action, request), Exception):
                    said_to_stay = request.undo(result)
                    is_told = action is actions.upload_a_list and said_to_stay
                    assert is_told or state_of(self.conference) == before, action
                return

    @rule(choice=SEEDS, other=SEEDS)
    def act_while_steps_are_left(self, choice, other):
        """Long work is cut off as soon as it has begun, and someone else acts before it goes on."""
        with dying_once_begun():
            for _ in range(10):
                self.send(*self.prepared(choice))
                if self.conference.series:
                    break
        with suppress(*REFUSALS):  # which may have taken steps, and so changed something
            self.prepared(other)[1]()
        locks.catch_up_everywhere()

    @rule(choice=SEEDS)
    def open_a_page(self, choice):
        self.held.append(self.prepared(choice))

    @precondition(lambda self: self.held)
    @rule(choice=SEEDS)
    def send_from_an_old_page(self, choice):
        self.send(*self.held.pop(choice % len(self.held)))

    @rule()
    def let_the_worker_work(self):
        run_jobs(Job.Lane.WORK, Job.Lane.LONG)

    @rule()
    def let_the_mail_go(self):
        """Whatever goes now tells what is so now, to the address that is theirs now."""
        waiting = list(Mail.objects.filter(state="waiting").exclude(release=None))
        mail.outbox.clear()
        run_jobs()
        for sent in Mail.objects.filter(pk__in=[each.pk for each in waiting], state="sent"):
            paper = sent.release.submission
            assert (sent.release, paper.withdrawn_at) == (paper.releases.latest("at"), None)
            assert sent.address in paper.addressees
        self.everyone_knows_their_duties()

    def everyone_knows_their_duties(self):
        """The last notice that really went, on each review that is due, asked for it."""
        told = dict(self.known)
        for sent in Mail.objects.filter(kind="notice", state="sent").order_by("sent_at"):
            told |= {(sent.recipient_id, key): detail for key, detail, _ in sent.news}
        for member, paper in self.reviews_due() if self.conference.mail_changes else ():
            assert told.get((member, f"review:{paper}:")) is not None, (member, paper)

    def reviews_due(self):
        joined = self.conference.members.accepted()
        return Review.objects.due().filter(referee__in=joined).values_list("referee", "document")

    @property
    def turn(self):
        """A count that varies the choices, as Hypothesis is fond of repeating a number."""
        self.turns += 1
        return self.turns

    @invariant()
    def all_holds(self):
        assert breaches(self.conference) == []

    def teardown(self):
        with self.ending:
            self.moves_whole()

    def moves_whole(self):
        original = self.conference
        chairs = original.members.filter(is_chair=True, status="joined", conflicts=None)
        if chair := chairs.order_by("email").first():
            export = b"".join(transfer.export(chair, with_pdfs=True))
            operator = accounts.ensure_account("operator@example.org", admin=True)
            copy = transfer.restore(operator, ContentFile(export, "c.zip"), "copy").conference
            assert state_of(copy) == state_of(original)
            assert (breaches(copy), copy.fingerprint) == ([], original.fingerprint)


def test_the_invariants_hold_whatever_people_do(reviewed, mailing, monkeypatch):
    monkeypatch.setattr(runs, "sleep", lambda seconds: run_jobs(Job.Lane.WORK))
    reviewed.configure(mail_changes=True, bidding_open=True)
    reviewed.score("6", reviewed.cy, 7)  # for a tie
    run_jobs()
    options = settings(
        max_examples=int(os.environ.get("MODEL_EXAMPLES", 4)),
        stateful_step_count=int(os.environ.get("MODEL_STEPS", 25)),
        phases=[Phase.generate],
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    machine = seed(int(os.environ.get("MODEL_SEED", 0)))(Committee)
    run_state_machine_as_test(machine, settings=options)

    for name in sorted({name for name, _ in Committee.outcomes}):
        done, refused = (Committee.outcomes[name, each] for each in (True, False))
        print(f"{name}: {done} done, {refused} refused")
    assert len({name for name, succeeded in Committee.outcomes if succeeded}) > 10


# What pages and routes call, and that the model test need not drive.
NOT_DRIVEN = {
    "conferences.create": "The test begins with a conference.",
    "starting.create": "The test begins with a conference.",
    "conferences.delete": "It refuses a conference that has papers.",
    "access.set_up": "It makes a site's first account.",
    "access.sign_in": "It only spends a link.",
    "invitations.send_again": "It only queues a mail.",
}


def named_in(*paths):
    """Return each `module.name` that the code of these files uses."""
    trees = (ast.parse(file.read_text()) for path in paths for file in ROOT.glob(path))
    nodes = (node for tree in trees for node in ast.walk(tree))
    return {ast.unparse(node) for node in nodes if isinstance(node, ast.Attribute)}


def services_that_write():
    """Yield each public function of a service that opens a transaction, or calls one that does."""
    for file in ROOT.glob("*/services/**/*.py"):
        module = file.stem if file.parent.name == "services" else file.parent.name
        nodes = ast.parse(file.read_text()).body
        code = {n.name: ast.unparse(n) for n in nodes if isinstance(n, ast.FunctionDef)}
        writing = [name for name, text in code.items() if "transaction.atomic" in text]
        for name, text in code.items():
            if not name.startswith("_") and any(f"{each}(" in text for each in writing):
                yield f"{module}.{name}"


def test_the_model_test_drives_every_service_that_pages_or_routes_write_through():
    reached = set(services_that_write()) & named_in("*/views/*.py", "*/api/*.py")

    assert len(reached) > 60
    assert reached - named_in("tests/model/actions.py") == NOT_DRIVEN.keys()
