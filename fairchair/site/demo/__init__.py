"""An invented conference in every phase, with visibly harsh, kind and inexpert referees."""

from datetime import timedelta
from itertools import product
from typing import NamedTuple

import numpy as np
from django.core.files.base import ContentFile
from django.db import transaction
from django.utils import timezone

from conference import policy
from conference.models import Member, Submission, User
from conference.reads import naming
from conference.services import (
    access,
    accounts,
    assignments,
    conferences,
    conflicts,
    discussion,
    documents,
    edits,
    imports,
    members,
    saved_lists,
    tags,
)
from fairchair.core.scales import Scale
from fairchair.formats.containers.writing import Cell, csv_chunks
from fairchair.site.demo import areas, authors, community

SLUG = "demo"
PAPERS, ACCEPT, REVIEWS_EACH, LEFT_TO_DO = 60, 18, 3, 3


class Referee(NamedTuple):
    name: str
    offset: float = 0
    expertise: int = 4

    @property
    def email(self) -> str:
        return f"{self.name.split()[0].lower()}@example.org"


CHAIR, SIGNED_IN = Referee("Chris Chair"), Referee("Robin Referee")
COMMITTEE = [
    SIGNED_IN,
    Referee("Hanna Harsh", offset=-2.2),
    Referee("Sven Stern", offset=-1.7),
    Referee("Kim Kind", offset=2.1),
    Referee("Gene Generous", offset=1.7),
    Referee("Noor Novice", expertise=1),
    Referee("Otto Outsider", expertise=1),
    Referee("Eva Expert", expertise=5),
    *map(Referee, ["Ada Even", "Bo Level", "Cy Steady", "Di Middling", "Flo Fair", "Ivo Usual"]),
]
_APPROACHES = ["Learning", "Verifying", "Compressing", "Scheduling", "Explaining", "Repairing"]
_SUBJECTS = ["sparse graphs", "sensor streams", "legacy code", "voting rules", "shared caches"]
_SETTINGS = ["at scale", "under noise", "without labels", "on a budget"]
_REMARKS = [
    "The main claim is not supported by the experiments.",
    "A fair idea, but the comparison with earlier work is thin.",
    "Sound and clearly written. The evaluation could be broader.",
    "A strong result, carefully argued. I would like to see it presented.",
]


def prepare_demo() -> dict[str, str]:
    """Make the two events unless they are there. Return a sign-in path for each role."""
    with transaction.atomic():
        chair = accounts.ensure_account(CHAIR.email, admin=True, name=CHAIR.name)
        referee = accounts.ensure_account(SIGNED_IN.email, name=SIGNED_IN.name)
        author = accounts.ensure_account(authors.ALEX.email, name=authors.ALEX.name)
        area_chairs = [
            accounts.ensure_account(areas.email_of(n), name=n) for n in areas.AREA_CHAIRS
        ]
        if not policy.memberships(chair).exists():
            community.invent(chair, referee)
            _invent(chair, author)
    return {
        "chair": access.sign_in_link(chair, reusable=True),
        "referee": access.sign_in_link(referee, reusable=True),
        "author": access.sign_in_link(author, reusable=True),
        "area chair": access.sign_in_link(area_chairs[0], reusable=True),
    }


def _invent(user: User, author: User) -> None:
    today = timezone.now().replace(hour=11, minute=59, second=0)
    chair = conferences.create(
        user,
        slug=SLUG,
        name="Invented Conference on Computing",
        scale=Scale(1, 10),
        expertise_scale=Scale(1, 5),
        accept=ACCEPT,
        discuss=8,
        max_load=20,
        next_review=True,
        referees_ask_authors=True,
        topics=[subject.capitalize() for subject in _SUBJECTS],
        bidding_open=True,
        call=authors.CALL,
        submissions_open=True,
        page_limit=12,
        submission_deadline=today + timedelta(days=7),
        review_deadline=today + timedelta(days=14),
        response_deadline=today + timedelta(days=21),
        final_deadline=today + timedelta(days=42),
    )
    committee = {r: members.add(chair, email=r.email, name=r.name) for r in COMMITTEE}
    rng = np.random.default_rng(7)
    titles = [" ".join(words) for words in product(_APPROACHES, _SUBJECTS, _SETTINGS)]
    load, scores, to_do = np.zeros(len(COMMITTEE)), [], LEFT_TO_DO
    own: dict[str, Submission] = {}
    for number, title in enumerate(rng.permutation(titles)[:PAPERS].tolist(), start=1):
        abstract = f"An invented paper on {title.lower()}, here to give the demo something to rank."
        topics = [subject.capitalize() for subject in _SUBJECTS if subject in title]
        quality = rng.normal(5.6, 1.5)
        by_load = np.argsort(load + 3 * rng.random(len(load)))
        load[by_load[:REVIEWS_EACH]] += 1
        referees = [COMMITTEE[index] for index in by_load[:REVIEWS_EACH]]
        phase = _phase_for(quality, is_revisable=SIGNED_IN in referees and not to_do)
        fields = {"title": title, "abstract": abstract, "topics": topics}
        if phase in own:
            paper = authors.add_for_others(chair, number, **fields)
        else:
            own[phase] = authors.submit(author, chair.conference, **fields)
            paper = documents.named(chair, str(own[phase]))
        for referee in referees:
            if referee == SIGNED_IN and to_do and quality > 5:
                assignments.assign(chair, paper, committee[referee])
                to_do -= 1
            else:
                scores.append([str(number), referee.email, *_review(rng, referee, quality)])
        if number % 4 == 0:
            conflicts.declare_conflict(chair, str(number), committee[COMMITTEE[by_load[-1]]])
    _import(chair, scores)
    authors.play_every_phase(author, chair, naming.named(chair, SIGNED_IN.email), own)
    opening = "The scores are close to the cut. Is anyone prepared to **champion** this one?"
    discussion.comment(chair, documents.named(chair, "7"), opening)
    _organise(chair)
    areas.invent(chair, [each.email for each in COMMITTEE], _SUBJECTS)


def _organise(chair: Member) -> None:
    tags.save(chair, name="discuss", colour="yellow", audience="committee")
    tags.save(chair, name="award", colour="purple")
    edits.make(chair, {"kind": "tag", "tag": "discuss", "in_order": True}, ["7", "21", "3", "40"])
    edits.make(chair, {"kind": "tag", "tag": "award"}, ["9", "10"])
    columns = ["referees", "spread", "tags", "decision"]
    saved_lists.save(
        chair, name="Our agenda", query="#discuss", columns=columns, sort="#discuss", is_shared=True
    )


def _phase_for(quality: float, *, is_revisable: bool) -> str:
    """Return the phase that the demo's author would have reached with such a paper."""
    if not 3.5 < quality < 7.5:
        return "accept" if quality > 5 else "reject"
    return "responded" if is_revisable and quality > 5.5 else "to answer"


def _review(rng: np.random.Generator, referee: Referee, quality: float) -> list[Cell]:
    expertise = int(np.clip(referee.expertise + rng.integers(-1, 2), 1, 5))
    noise = rng.normal(0, 2.1 - 0.33 * expertise)
    score = int(np.clip(round(quality + referee.offset + noise), 1, 10))
    return [score, expertise, _REMARKS[(score - 1) * len(_REMARKS) // 10]]


def _import(chair: Member, scores: list[list[Cell]]) -> None:
    text = "".join(
        csv_chunks(["paper", "referee", "score", "expertise", "comments for authors"], scores)
    )
    imports.receive(chair, ContentFile(text.encode(), "invented-scores.csv"), {}, confirmed=True)
