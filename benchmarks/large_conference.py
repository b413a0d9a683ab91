"""Invent a large conference in the site that the environment names, straight into its tables.

    python -m benchmarks.large_conference PAPERS

Its address is /c/cPAPERS/, and its chair is chair@example.org. Each paper has an abstract, two
authors and three reviews with text. Each referee has 40 bids and 5 conflicts.
"""

import hashlib
import sys
from typing import Any
from uuid import uuid4

import numpy as np

from benchmarks import simulate
from fairchair.site import startup

startup.open_site()

from allauth.account.models import EmailAddress  # noqa: E402
from django.core.files.base import ContentFile  # noqa: E402
from django.core.files.storage import default_storage  # noqa: E402
from django.db import transaction  # noqa: E402
from django.utils import timezone  # noqa: E402

from conference import models  # noqa: E402
from conference.models import database  # noqa: E402
from conference.services import accounts, conferences, digests, search_texts  # noqa: E402
from fairchair.core.scales import Scale  # noqa: E402
from fairchair.formats.people import Person, write_people  # noqa: E402

BIDS_EACH, CONFLICTS_EACH, PDFS, PDF_BYTES = 40, 5, 100, 10**6
TOPICS = [f"Topic {number}" for number in range(20)]
rng = np.random.default_rng(0)
WORDS = np.array(["".join(rng.choice([*"aeioustnrlmpdk"], 6)) for _ in range(3000)])


def prose(words: int) -> str:
    return " ".join(WORDS[rng.integers(len(WORDS), size=words)].tolist())


def insert(model: Any, rows: list[dict[str, Any]], **same: Any) -> None:
    has_own_keys = model is not models.Document
    rows = [({"id": uuid4()} if has_own_keys else {}) | row for row in rows]
    database.insert(model, list(rows[0]), [list(row.values()) for row in rows], same)


def add_referees(conference: models.Conference, emails: list[str]) -> dict[str, Any]:
    known = set(models.User.objects.values_list("email", flat=True))
    new = [
        models.User(email=email, email_is_proved=True, password="!")
        for email in emails
        if email not in known
    ]
    EmailAddress.objects.bulk_create(
        EmailAddress(user=user, email=user.email, verified=True, primary=True)
        for user in models.User.objects.bulk_create(new)
    )
    users = dict(models.User.objects.values_list("email", "pk"))
    rows = [
        {
            "identifier": email,
            "email": email,
            "name": prose(2).title(),
            "institution": f"University {rng.integers(2000)}",
            "user": users[email],
        }
        for email in emails
    ]
    joined = {"status": "joined", "has_joined": True, "is_referee": True}
    insert(models.Member, rows, conference=conference.pk, **joined)
    return dict(conference.members.filter(is_referee=True).values_list("identifier", "pk"))


def add_papers(conference: models.Conference, count: int) -> list[int]:
    def person(number: int) -> Person:
        return Person(
            prose(2).title(), f"a{number}@u{number % 2000}.example", f"University {number % 2000}"
        )

    bylines = [[person(2 * paper), person(2 * paper + 1)] for paper in range(count)]
    texts = [
        {"title": prose(8), "abstract": prose(180), "topics": [TOPICS[paper % len(TOPICS)]]}
        for paper in range(count)
    ]
    rows = [
        text
        | {"identifier": str(number), "sort_key": models.Document.sort_key_of(str(number))}
        | {"authors": write_people(byline)}
        for number, (text, byline) in enumerate(zip(texts, bylines, strict=True), start=1)
    ]
    insert(models.Document, rows, conference=conference.pk)
    papers = list(conference.documents.values_list("pk", flat=True))
    keys = [uuid4() for _ in papers]
    rows = [{"id": key, "document": paper} for key, paper in zip(keys, papers, strict=True)]
    insert(models.Submission, rows, conference=conference.pk)
    versions = [
        text | {"submission": key, "authors": [each._asdict() for each in byline]}
        for key, text, byline in zip(keys, texts, bylines, strict=True)
    ]
    insert(models.Version, versions, number=1, kind="submitted")
    authors = [
        {"submission": key, "name": each.name, "email": each.email}
        for key, byline in zip(keys, bylines, strict=True)
        for each in byline
    ]
    insert(models.Author, authors)
    for key, paper in zip(keys[:PDFS], papers, strict=False):
        content = rng.bytes(PDF_BYTES)
        file = models.PaperFile.objects.create(
            submission_id=key,
            content=default_storage.save(f"papers/00/{key.hex}.pdf", ContentFile(content)),
            name="paper.pdf",
            size=len(content),
            pages=1,
            sha256=hashlib.sha256(content).hexdigest(),
        )
        models.Document.objects.filter(pk=paper).update(file=file)
    return papers


def add_wishes(papers: list[int], referees: dict[str, Any], taken: set[tuple[int, Any]]) -> None:
    bids, conflicts = [], []
    for referee in referees.values():
        drawn = rng.choice(papers, BIDS_EACH + CONFLICTS_EACH, replace=False).tolist()
        pairs = [{"document": p, "member": referee} for p in drawn if (p, referee) not in taken]
        conflicts += pairs[:CONFLICTS_EACH]
        bids += pairs[CONFLICTS_EACH:]
    insert(models.Bid, bids, wish="yes")
    insert(models.Conflict, conflicts)


@transaction.atomic
def invent(size: int) -> None:
    chair = conferences.create(
        accounts.ensure_account("chair@example.org", admin=True),
        slug=f"c{size}",
        name="Large",
        scale=Scale(1, 10),
        expertise_scale=Scale(1, 5),
        accept=size // 4,
        topics=TOPICS,
        submissions_open=True,
        bidding_open=True,
        ranking_open=True,
    )
    scores = [line.split(",") for line in simulate.lines(size)][1:]
    referees = add_referees(chair.conference, sorted({row[1] for row in scores}))
    papers = add_papers(chair.conference, size)
    reviews = [
        {
            "document": papers[int(paper) - 1],
            "referee": referees[email],
            "score": float(score),
            "expertise": float(expertise),
            "text": prose(300),
        }
        for paper, email, score, expertise in scores
    ]
    insert(models.Review, reviews, state="submitted", imported=True, submitted_at=timezone.now())
    search_texts.refresh(chair.conference.documents.all())
    add_wishes(papers, referees, {(row["document"], row["referee"]) for row in reviews})
    database.note_growth(
        *(models.Document, models.Member, models.Review, models.Bid, models.Conflict),
        *(models.Submission, models.Version, models.Author, models.SearchText),
    )
    digests.refresh_all(chair.conference)


if __name__ == "__main__":
    invent(int(sys.argv[1]))
