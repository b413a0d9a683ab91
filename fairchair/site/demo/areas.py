"""The demo's area chairs, its committee's publications, and a pair of papers that are alike."""

from collections.abc import Sequence
from itertools import cycle
from statistics import fmean

from django.core.files.base import ContentFile

from conference import policy
from conference.models import Member, PaperRole
from conference.services import discussion, documents, edits, imports, members
from fairchair.formats.containers.writing import Cell, csv_chunks

# Each with the mean score from which they recommend accepting.
AREA_CHAIRS = {"Alma Area": 6.4, "Arun Area": 6.4, "Libby Lavish": 4.2}
SIGNED_IN = next(iter(AREA_CHAIRS))
_TWICE = (
    "We show that a small change to the usual method halves its running time, and prove that its "
    "answers stay the same. Experiments on {} public data sets bear this out, and our code is open."
)


def email_of(name: str) -> str:
    return f"{name.split()[0].lower()}@example.org"


def invent(chair: Member, committee: Sequence[str], subjects: Sequence[str]) -> None:
    papers = list(policy.managed_documents(chair))
    for at, (name, bar) in enumerate(AREA_CHAIRS.items()):
        member = members.add(chair, email=email_of(name), name=name)
        members.update(chair, member, is_area_chair=True)
        own = papers[at :: len(AREA_CHAIRS)]
        wish = {"kind": "role", "role": PaperRole.Kind.AREA_CHAIR, "referee": member.identifier}
        edits.make(chair, wish, [paper.identifier for paper in own])
        for paper in own[: 12 if name == SIGNED_IN else None]:
            scores = policy.visible_reviews(chair).filter(document=paper).values_list("score")
            if len(scores) > 2 and not paper.decision:
                word = "accept" if fmean(score or 0 for (score,) in scores) >= bar else "reject"
                text = f"The referees have discussed it, and on balance I would {word} it."
                discussion.write_meta_review(member, paper, text=text, recommendation=word)
    for paper, count in zip(papers[-2:], ("three", "four"), strict=True):
        documents.update(chair, paper, abstract=_TWICE.format(count))
    _publish(chair, [*committee, *map(email_of, AREA_CHAIRS)], subjects)


def _publish(chair: Member, committee: Sequence[str], subjects: Sequence[str]) -> None:
    settings = cycle(["at scale", "under noise", "without labels", "on a budget"])
    rows: list[list[Cell]] = [
        [referee, f"{opening} {subject} {next(settings)}"]
        for referee, subject in zip(committee, cycle(subjects))
        for opening in ("A theory of", "Experience with")
    ]
    text = "".join(csv_chunks(["referee", "title"], rows))
    file = ContentFile(text.encode(), "invented-publications.csv")
    imports.receive(chair, file, {}, confirmed=True, kind="publications")
