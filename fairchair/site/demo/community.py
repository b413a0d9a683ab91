"""An invented community event: talks with a level and a length, which everyone may review."""

from datetime import timedelta
from itertools import product
from typing import Any

import numpy as np
from django.core.files.base import ContentFile
from django.utils import timezone

from conference.models import Member, Release, User
from conference.services import (
    accounts,
    bulk_papers,
    conferences,
    decision_kinds,
    documents,
    imports,
    members,
    releases,
    starting,
)
from fairchair.core.arrays import Floats
from fairchair.formats.containers.writing import Cell, csv_chunks
from fairchair.formats.people import Person
from fairchair.site.demo.authors import ALEX
from scoring.services import decisions
from scoring.services.wishes import Wish

SLUG = "meetup"
TALKS, PLACES, WAITING = 60, 16, 4
VOLUNTEERS = [
    Person(f"{name} Volunteer", f"{name.lower()}@example.org")
    for name in ("Val", "Vic", "Viv", "Vanya")
]
CALL = "This event is invented, and so is every talk. **First-time speakers are welcome.**"
_ANGLES = ["A gentle tour of", "What went wrong with", "Ten years of", "Live-coding", "Against"]
_SUBJECTS = ["type hints", "cron jobs", "code review", "tiny databases", "on-call", "dark mode"]
_ENDINGS = ["", ", for beginners"]
_SPEAKERS = product(
    ["Ari", "Bea", "Cal", "Dee", "Eli", "Fen", "Gus", "Hal"],
    ["Speaker", "Talker", "Teller", "Voice", "Orator", "Host", "Guide", "Mentor"],
)
SPEAKERS = [Person(f"{a} {b}", f"{a}.{b}@speakers.example".lower()) for a, b in _SPEAKERS]


def invent(user: User, referee: User) -> None:
    """Make the event. Its first places are given, and the referee has every talk left to score."""
    soon = timezone.now().replace(hour=11, minute=59, second=0) + timedelta(days=10)
    settings: dict[str, Any] = {"slug": SLUG, "name": "Invented Community Day", "call": CALL}
    settings |= {"submissions_open": True, "submission_deadline": soon}
    chair = starting.create(user, "community", **settings)
    decision_kinds.update(chair, "accept", places=PLACES)
    decision_kinds.update(chair, "waitlist", places=WAITING)
    for person in [Person(referee.name, referee.email), *VOLUNTEERS]:
        accounts.ensure_account(person.email, name=person.name)
        members.add(chair, email=person.email, name=person.name)
    rng = np.random.default_rng(3)
    bulk_papers.take(
        chair,
        [_table(["paper", "title", "abstract", "authors", "level", "length", "bio"], _talks(rng))],
    )
    quality = rng.normal(3.2, 0.8, TALKS)
    imports.receive(
        chair, _table(["paper", "referee", "score"], _scores(rng, quality)), {}, confirmed=True
    )
    _accept_some(chair, [str(number + 1) for number in np.argsort(-quality)])


def _table(header: list[str], rows: list[list[Cell]]) -> "ContentFile[bytes]":
    return ContentFile("".join(csv_chunks(header, rows)).encode(), "invented.csv")


def _talks(rng: np.random.Generator) -> list[list[Cell]]:
    titles = [
        f"{angle} {subject}{end}" for angle, subject, end in product(_ANGLES, _SUBJECTS, _ENDINGS)
    ]
    return [
        [
            number,
            title,
            f"An invented talk. In “{title}” you will hear one story, and take home three ideas.",
            str(speaker),
            "Beginner" if "beginners" in title else str(rng.choice(["Intermediate", "Advanced"])),
            f"{rng.choice([10, 25, 45])} minutes",
            f"{speaker.name} does not exist, and has spoken about that widely.",
        ]
        for number, (title, speaker) in enumerate(
            zip(rng.permutation(titles).tolist(), SPEAKERS, strict=False), start=1
        )
    ]


def _scores(rng: np.random.Generator, quality: Floats) -> list[list[Cell]]:
    """Have each volunteer score some of the talks, so that the coverage is uneven."""
    rows: list[list[Cell]] = []
    for person, offset, share in zip(
        VOLUNTEERS, [-0.8, 0, 0.2, 0.9], [0.9, 0.8, 0.6, 0.4], strict=True
    ):
        scores = np.clip(np.round(quality + offset + rng.normal(0, 0.6, TALKS)), 1, 5).astype(int)
        chosen = np.flatnonzero(rng.random(TALKS) < share).tolist()
        rows += [[index + 1, person.email, int(scores[index])] for index in chosen]
    return rows


def _accept_some(chair: Member, best_first: list[str]) -> None:
    """Accept and announce the clearest talks. The demo's author has one of them to confirm."""
    own = documents.named(chair, best_first[0])
    documents.update(
        chair, own, authors=str(ALEX), fields={"bio": {ALEX.email: "Alex is invented."}}
    )
    decisions.decide(chair, None, Wish(decision="accept", documents=best_first[:6]))
    releases.release(chair, Release.Kind.DECISIONS)
    conferences.update(chair, list_published=True)
