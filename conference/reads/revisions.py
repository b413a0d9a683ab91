"""A paper's revision beside the version that it revises, for those who read its reviews."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from conference import policy
from conference.models import Approval, Document, Member, MetaReview, Version

Marked = list[tuple[str, bool]]  # pieces of a text, each with whether it differs


class Side(NamedTuple):
    version: Version
    title: Marked
    abstract: Marked


class Comparison(NamedTuple):
    old: Side
    new: Side
    referees: int  # whose reviews the viewer reads
    scored_again: int
    meta: MetaReview | None  # which lists the required changes
    approval: Approval | None
    may_approve: bool


def of(viewer: Member, document: Document) -> Comparison | None:
    if not (found := policy.revised_versions(viewer, document)):
        return None
    old, new = found
    titles, abstracts = _marked(old.title, new.title), _marked(old.abstract, new.abstract)
    reviews = policy.telling_reviews(viewer).filter(document=document)
    sides = (Side(*each) for each in zip(found, titles, abstracts, strict=True))
    again = reviews.filter(submitted_at__gt=new.at).count()
    meta = policy.visible_meta_reviews(viewer).filter(document=document).first()
    approvals = policy.visible_approvals(viewer).filter(document=document, revision=new.number)
    approving = approvals.first(), policy.may_approve(viewer, document)
    return Comparison._make([*sides, reviews.count(), again, meta, *approving])


def _marked(old: str, new: str) -> tuple[Marked, Marked]:
    """Mark the words that went from the old text, and those that came into the new one."""
    before, after = (re.findall(r"\S+\s*", text) for text in (old, new))
    matcher = SequenceMatcher(None, [*map(str.strip, before)], [*map(str.strip, after)])
    steps = [(kind != "equal", ends) for kind, *ends in matcher.get_opcodes()]
    return (
        [("".join(before[i:j]), differs) for differs, (i, j, _, _) in steps if i < j],
        [("".join(after[i:j]), differs) for differs, (_, _, i, j) in steps if i < j],
    )
