"""What a merge of two members would move, and where the two disagree."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from django.db import models
from django.db.models import QuerySet

from conference.models import Bid, Document, Member, Review
from conference.models.settings import settings_of
from conference.rules import staleness
from fairchair.core.errors import InputError
from fairchair.core.wording import quoted

SIDES = KEPT, OTHER = "kept", "other"
Choices = Mapping[str, str]  # a side for each clash's key
ACCOUNT = "account"
ANSWERED = (Review.State.SUBMITTED, Review.State.ABSTAINED)


class Clash(NamedTuple):
    """Something that both members have, and of which only one can hold."""

    key: str
    about: str
    kept: str
    other: str


@dataclass(frozen=True)
class Preview:
    """A merge as one viewer may know it. A paper that is hidden from them changes nothing here."""

    kept: Member
    other: Member
    moves: dict[str, list[str]]  # the papers of each kind of thing, or the names of the roles
    stops_counting: list[str]  # papers that one has reviewed, and the other is in conflict with
    clashes: list[Clash]

    @property
    def address(self) -> str:
        """The address that the member will have, unless that is for the chair to choose."""
        is_open = have_two_accounts(self.kept, self.other)
        return "" if is_open else further_in(self.kept, self.other).known_address

    @property
    def facts(self) -> staleness.Facts:
        return {
            "the two members": [self.kept.pk, self.other.pk],
            "the reviews that stop counting": self.stops_counting,
            "the clashes": self.clashes,
            **{f"the {kind.replace('_', '-')}": moving for kind, moving in self.moves.items()},
        }

    @property
    def seen(self) -> str:
        return staleness.mark(self.facts)


def check_answers(clashes: Sequence[Clash], choices: Choices) -> None:
    """Refuse to merge unless every clash has its choice."""
    for clash in clashes:
        if choices.get(clash.key) not in SIDES:
            raise InputError(f"{clash.about}: choose which one stays.", option="choices")


def of(kept: Member, other: Member, documents: QuerySet[Document]) -> Preview:
    """Preview a merge for a viewer who can see these documents."""

    def papers(rows: QuerySet[Any]) -> list[str]:
        shown = documents.filter(pk__in=rows.values("document")).order_by("sort_key")
        return list(shown.values_list("identifier", flat=True))

    tracks = other.conference.tracks.filter(chairs=other)
    roles = ["chair"] * other.is_chair + [f"chair of {track}" for track in tracks]
    roles += [f"handler of paper {paper}" for paper in documents.filter(handler=other)]
    held = other.paper_roles.filter(document__in=documents).select_related("document")
    roles += [f"{role.name_of(role.kind)} of paper {role.document}" for role in held]
    moves = {
        "reviews": papers(other.reviews.exclude(state=Review.State.DECLINED)),
        "bids": papers(other.bids.all()),
        "conflicts": papers(other.conflicts.all()),
        "comments": papers(other.comments.all()),
        "meta_reviews": papers(other.meta_reviews.all()),
        "roles": roles,
    }
    barred = [
        paper
        for one, another in ((kept, other), (other, kept))
        for paper in papers(
            one.reviews.counted().filter(document__in=another.conflicts.values("document"))
        )
    ]
    clashes = [*_of_the_people(kept, other), *_on_papers(kept, other, documents)]
    return Preview(kept, other, moves, barred, clashes)


def single_valued() -> list["models.Field[Any, Any]"]:
    """List a member's settings that cannot be added together. The name is the kept member's."""
    fields = (each.field for each in settings_of(Member) if each.name != "name")
    added = (models.JSONField, models.TextField, models.BooleanField)
    return [field for field in fields if not isinstance(field, added)]


def further_in(kept: Member, other: Member) -> Member:
    """Return the one whose address stays: joined before asked, and asked before gone."""

    def standing(member: Member) -> tuple[bool, ...]:
        is_asked = member.status in (
            Member.Status.INVITED,
            Member.Status.ADDED,
            Member.Status.JOINED,
        )
        return (
            member.is_on_committee,
            is_asked and not member.is_subreviewer,
            member.has_been_in,
            bool(member.email),
        )

    return max(kept, other, key=standing)


def have_two_accounts(kept: Member, other: Member) -> bool:
    return kept.has_been_in and other.has_been_in and kept.user_id != other.user_id


def _of_the_people(kept: Member, other: Member) -> Iterator[Clash]:
    if have_two_accounts(kept, other):
        yield Clash(ACCOUNT, "The account that keeps this place", kept.address, other.address)
    for field in single_valued():
        ours, theirs = values = [getattr(member, field.name) for member in (kept, other)]
        if ours != theirs and not {None, ""} & {*values}:
            shown = (f"{v:%d %b %Y, %H:%M} UTC" if isinstance(v, datetime) else v for v in values)
            yield Clash(field.name, str(field.verbose_name).capitalize(), *map(str, shown))


def _on_papers(kept: Member, other: Member, documents: QuerySet[Document]) -> Iterator[Clash]:
    reviews = Review.objects.filter(document__in=documents, state__in=ANSWERED)
    for ours, theirs in twins(reviews, "referee", kept, other):
        about = f"The review of paper {ours.document}"
        yield Clash(key_of(ours), about, _described(ours), _described(theirs))
    bids = Bid.objects.filter(document__in=documents).exclude(wish="")
    for ours, theirs in twins(bids, "member", kept, other):
        if ours.wish != theirs.wish:
            yield Clash(key_of(ours), f"The bid on paper {ours.document}", ours.wish, theirs.wish)


def of_drafts(kept: Member, other: Member, documents: QuerySet[Document]) -> Iterator[Clash]:
    """Yield the clashes between drafts, which only their writer may be shown."""
    begun = Review.objects.filter(document__in=documents, state=Review.State.ASSIGNED)
    for ours, theirs in twins(begun.filter(draft__isnull=False), "referee", kept, other):
        starts = (quoted(review.latest_answers["text"][:60]) for review in (ours, theirs))
        yield Clash(key_of(ours), f"The draft for paper {ours.document}", *starts)


def twins(rows: QuerySet[Any], link: str, kept: Member, other: Member) -> list[tuple[Any, Any]]:
    """Pair the two members' rows that are about the same document."""
    rows = rows.select_related("document").order_by("document__sort_key")
    theirs = {row.document_id: row for row in rows.filter(**{link: other})}
    ours = rows.filter(**{link: kept})
    return [(row, theirs[row.document_id]) for row in ours if row.document_id in theirs]


def key_of(row: Review | Bid) -> str:
    return f"{row._meta.model_name}:{row.document.identifier}"


def _described(review: Review) -> str:
    if review.score is None:
        return "abstained"
    score = review.document.conference.scale.label_of(review.score)
    start = f": {quoted(review.text[:60])}" if review.text else ""
    return f"score {score}, submitted {review.submitted_at:%d %b %Y, %H:%M} UTC{start}"
