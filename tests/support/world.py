"""A small conference to test with, and the people in and around it."""

import io
import zipfile
from copy import deepcopy
from datetime import timedelta
from functools import cached_property

import pytest
from allauth.account.models import EmailAddress
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from rest_framework.test import APIClient

from conference.models import Conference, Document, Job, Member, Review, database
from conference.rules import fingerprint
from conference.services import (
    accounts,
    assignments,
    conferences,
    conflicts,
    documents,
    imports,
    jobs,
    members,
    reviews,
    roles,
    tokens,
)
from fairchair.core.scales import Scale
from fairchair.site.celery import app
from fairchair.site.demo.authors import invented_pdf
from tests.support.paths import REAL_DATA
from tests.support.queries import statements_sent

SHARED_DATA = REAL_DATA / "conferences"
needs_shared_data = pytest.mark.skipif(not SHARED_DATA.is_dir(), reason="the real data is absent")

# Means: 8.5, 7, 6, 4 and 2.5. Paper 6 awaits Ada.
SCORES = {
    "1": {"ada": 9, "bob": 8},
    "2": {"ada": 8, "cy": 6},
    "3": {"bob": 7, "cy": 5},
    "4": {"ada": 5, "bob": 3},
    "5": {"bob": 3, "cy": 2},
}


def run_jobs(*lanes):
    """Do what the worker does, through the real Celery tasks. Return whether there were any."""
    with connection.cursor() as cursor:  # bare, as a sweep asks after every request
        if not cursor.execute(f"SELECT 1 FROM {Job._meta.db_table}").fetchone():
            return False
    app.autodiscover_tasks(["conference", "scoring"], force=True)
    soon = timezone.now() + timedelta(seconds=1)
    Job.objects.filter(due_at__lt=soon).update(due_at=timezone.now())  # skip the pause for a burst
    while due := jobs.take_due(lanes or Job.Lane.values):
        for job in due:
            app.tasks[job.task].apply([job.pk], throw=True)
    assert not Job.objects.exclude(attempts=0).exists(), "a job failed"
    return True


def csv_file(text, name="scores.csv"):
    return SimpleUploadedFile(name, text.encode())


def pdf_file(text="A paper", name="lovelace-draft.pdf", **options):
    return SimpleUploadedFile(name, invented_pdf(text, **options).read())


def files_in(response):
    with zipfile.ZipFile(io.BytesIO(response.getvalue())) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def body_of(response):
    content = b"".join(response.streaming_content) if response.streaming else response.content
    return content.decode(errors="replace")


class Person:
    def __init__(self, name, admin=False):
        self.email = f"{name}@example.org"
        self.user = accounts.ensure_account(self.email, admin=admin, name=f"{name.title()} Person")
        self.token, self._secret = tokens.issue(self.user, name="tests", read_only=False, days=1)

    def __getstate__(self):
        """Leave the clients out of a copy, which makes its own."""
        return {name: each for name, each in vars(self).items() if name not in ("browser", "api")}

    @cached_property
    def browser(self):
        client = Client()
        client.force_login(self.user)
        return client

    @cached_property
    def api(self):
        client = APIClient()
        client.credentials(HTTP_AUTHORIZATION=f"Bearer {self._secret}")
        return client

    @property
    def member(self):
        return Member.objects.get(user=self.user, conference__slug="conf", merged_into=None)

    def page(self, route, *args, **query):
        """Load a page as it is once the worker has caught up."""
        with statements_sent() as sent:
            first = self.browser.get(url(route, *args), query)
        has_left_a_trace = "messages" in first.cookies or any(
            not sql.startswith("SELECT") for sql in sent
        )
        if run_jobs() or has_left_a_trace or first.status_code != 200:
            return self.browser.get(url(route, *args), query, follow=True)
        first.redirect_chain = []
        return first  # as asking again would give the same

    def post(self, route, *args, **data):
        return self.browser.post(url(route, *args), data, follow=True)

    def rest(self, method, path, data=None, **extra):
        send = getattr(self.api, method)
        has_files = any(name in ("file", "files") or "." in name for name in data or ())
        form = {} if method == "get" or has_files else {"format": "json"}
        return send(f"/api/v1/conferences/conf/{path}", data, **form, **extra)

    def ranking(self, **query):
        response = self.rest("get", "ranking/", {"wait": 5, **query})
        assert response.status_code == 200, response.content
        return response.json()

    def order(self, **query):
        return [row["document"] for row in self.ranking(**query)["documents"]]


class Author(Person):
    def __init__(self, name):
        super().__init__(name)
        self.entry = {"name": self.user.name, "email": self.email, "affiliation": "Somewhere"}

    def submit(self, **fields):
        response = self.rest("post", "submissions/", {"title": "On engines"} | fields)
        assert response.status_code == 201, response.content
        return response.json()

    def sees(self, name="7"):
        return self.rest("get", f"submissions/{name}/").json()


def url(route, *args):
    return reverse(route, args=["conf", *args])


class World:
    _first = None

    @classmethod
    def replayed(cls):
        """Build it through the services once, and from then on only put the same rows back."""
        if cls._first is None:
            world, tables = cls(), [EmailAddress, *apps.get_app_config("conference").get_models()]
            cls._first = world, [list(table.objects.all()) for table in tables]
        else:
            for rows in cls._first[1]:
                database.insert_objects(rows)
        return deepcopy(cls._first[0])

    def __init__(self):
        self.chair = Person("chair", admin=True)
        self.cochair, self.ada, self.bob, self.cy = map(Person, ["cochair", "ada", "bob", "cy"])
        self.outsider = Person("outsider", admin=True)
        chair = conferences.create(
            self.chair.user,
            slug="conf",
            name="Test Conference",
            scale=Scale(1, 10),
            expertise_scale=Scale(1, 5),
            accept=2,
            mail_changes=False,
        )
        members.add(chair, email=self.cochair.email, is_chair=True)
        for referee in (self.ada, self.bob, self.cy):
            members.add(chair, email=referee.email)
        for name in [*SCORES, "6"]:
            documents.add(
                chair, identifier=name, title=f"Title-{name}", abstract=f"Abstract-{name}"
            )
        for name, scores in SCORES.items():
            for referee, score in scores.items():
                self.score(name, getattr(self, referee), score, text=f"Words-{referee}-{name}")
        self.assign("6", self.ada)

    @property
    def conference(self):
        return Conference.objects.get(slug="conf")

    def document(self, name):
        return Document.objects.get(conference__slug="conf", identifier=name)

    def review(self, name, person):
        return Review.objects.get(document=self.document(name), referee=person.member)

    def assign(self, name, person):
        return assignments.assign(self.chair.member, self.document(name), person.member)

    def score(self, name, person, score, expertise=3, **answers):
        answers |= {"score": score, "expertise": expertise}
        return reviews.submit(person.member, self.assign(name, person), answers)

    def give(self, name, kind, person):
        return roles.give(
            self.chair.member, self.document(name), kind, person.email if person else ""
        )

    def conflict(self, name, person):
        return conflicts.declare_conflict(person.member, name, person.member)

    def configure(self, **settings):
        conferences.update(self.chair.member, reinterpret=True, **settings)

    def upload(self, text, confirmed=True, by=None, kind="scores", **choices):
        actor = (by or self.chair).member
        return imports.receive(actor, csv_file(text), choices, confirmed=confirmed, kind=kind)

    def add_field(self, key, kind="text", **settings):
        given = {"key": key, "label": key.title(), "kind": kind} | settings
        response = self.chair.rest("post", "submission-fields/", given)
        assert response.status_code == 201, response.content
        return self.conference.questions.get(form="submission", key=key)

    def add_decision(self, key, outcome="accept", **settings):
        given = {"key": key, "label": key.title(), "outcome": outcome} | settings
        response = self.chair.rest("post", "decision-kinds/", given)
        assert response.status_code == 201, response.content

    def found(self, query, by=None):
        rows = (by or self.chair).rest("get", "documents/", {"q": query}).json()["results"]
        return [row["document"] for row in rows]

    def decide(self, name, decision):
        self.chair.rest("put", f"documents/{name}/decision/", {"decision": decision})

    def release(self, **choice):
        response = self.chair.rest("post", "releases/", choice)
        assert response.status_code in (200, 201), response.content
        return response.json()

    def decisions(self):
        decided = self.conference.documents.exclude(decision="")
        return dict(decided.values_list("identifier", "decision"))

    def snapshot(self):
        """All that an import may touch."""
        conference = self.conference
        reviews = Review.objects.filter(document__conference=conference)
        columns = ("document__identifier", "referee__identifier", "state", *Review.ANSWERS)
        return (
            list(
                conference.documents.values_list("identifier", "title", "decision", "track__name")
            ),
            list(conference.members.values_list("identifier", "status")),
            list(reviews.order_by(*columns[:2]).values_list(*columns)),
            (conference.scale, conference.expertise_scale, conference.fingerprint),
        )

    def assert_fingerprint_is_true(self):
        entries = fingerprint.entries(self.conference.documents.all()).values()
        assert self.conference.fingerprint == fingerprint.total(e.digest for e in entries)
