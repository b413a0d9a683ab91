"""Move all that one member has to another. The caller holds the conference's lock."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from django.db import models
from django.db.models import Exists, F, OuterRef, Q
from django.db.models.functions import Length

from conference import policy
from conference.models import (
    Bid,
    Edit,
    EditedValue,
    Member,
    Publication,
    Release,
    Review,
    Separation,
)
from conference.rules import registry
from conference.services import assignments, audit, conflicts, digests, second_entries, triggers
from conference.services.merging import standing
from conference.services.merging.preview import ANSWERED, OTHER, Choices, Preview, key_of, twins
from fairchair.formats import publications

State = Review.State
_FROM_LEAST_DONE = [State.DECLINED, State.ASSIGNED, State.PASSED, State.ABSTAINED, State.SUBMITTED]


def merge(
    actor: Member, preview: Preview, choices: Choices, beyond: Sequence[Review] = ()
) -> Member:
    """Apply a preview, given a choice for just its clashes, and return the member who stays.

    The reviews that are `beyond` the actor's say go to a second entry as they are.
    """
    kept, other = preview.kept, preview.other
    Review.objects.filter(referee__in=[kept, other]).hold_drafts()
    known_as = standing.names_of(kept, other)
    names: dict[str, Any] = {"member": kept.identifier, "merged": other.identifier}
    if policy.visible_members(actor).filter(pk=other.pk).exists() or not policy.manages(actor):
        audit.record_about(other, actor, "member.merged", **names)
    papers = other.reviews.values_list("document", flat=True)
    audit.record_each(actor, "review.merged", [(paper, names) for paper in papers])

    @cache
    def second_entry(of: Any) -> Member:
        return second_entries.make(kept, kept if of == kept.pk else other)

    for review in beyond:
        entry = second_entry(review.referee_id)
        Review.objects.filter(pk=review.pk).update(referee=entry)
        if review.document.conflicts.filter(member=review.referee_id).exists():
            entry.conflicts.create(document=review.document)
    _end_undoing(kept, other)
    _settle_twins(kept, other, choices, second_entry)
    _settle_publications(kept, other)
    certain = other.conflicts.filter(by_authors=False).values("document")
    kept.conflicts.filter(document__in=certain).update(by_authors=False)
    for link in registry.links_to(Member):
        _repoint(link, kept, other)
    kept.reviews.filter(passed_by=F("referee")).update(passed_by=None)
    Separation.objects.filter(member=kept, author=kept).delete()
    _repoint_releases(kept, other)
    _repoint_role_edits(kept, other)
    Member.objects.filter(pk=other.pk).delete()

    standing.combine(kept, other, choices, known_as)
    if actor not in (kept, other):  # or else an entry may hold a draft that is not theirs
        Member.objects.filter(merged_into=kept).update(user=kept.user)
    assignments.release_the_impossible(Review.objects.filter(referee=kept))
    conflicts.end_what_they_forbid(kept.conference, kept.conflicts.values("document"))
    conflicts.bar_authors(kept.conference, member=kept)
    digests.refresh_reviewed_by(kept, kept.conference)
    triggers.match_texts(kept.conference_id)
    return kept


def _end_undoing(kept: Member, other: Member) -> None:
    """Forget the edits whose undo would, once the two are one, take what was the other's."""
    shared = kept.reviews.filter(document__in=other.reviews.values("document")).values("document")
    of_both = Q(edit__referee__in=[kept, other], document__in=shared)
    EditedValue.objects.filter(of_both | Q(member=other)).delete()


def _settle_twins(
    kept: Member, other: Member, choices: Choices, second_entry: Callable[[Any], Member]
) -> None:
    """Leave the two with one review and one bid a paper.

    Nothing written is deleted: a second review goes to a second entry. So does a bid that clashes
    on a paper that the actor cannot see, where it waits for a chair who can.
    """
    for ours, theirs in twins(Review.objects.all(), "referee", kept, other):
        if second := _second_review(ours, theirs, choices.get(key_of(ours))):
            second.referee = second_entry(second.referee_id)
            second.save()
    for ours, theirs in twins(Bid.objects.all(), "member", kept, other):
        choice = choices.get(key_of(ours))
        if ours.wish and theirs.wish not in ("", ours.wish) and not choice:
            Bid.objects.filter(pk=theirs.pk).update(member=second_entry(other.pk))
            continue
        ours.wish = theirs.wish if choice == OTHER else ours.wish or theirs.wish
        ours.affinity = theirs.affinity if ours.affinity is None else ours.affinity
        ours.save()


def _second_review(ours: Review, theirs: Review, choice: str | None) -> Review | None:
    """Decide which of two reviews of a paper stands, and return the other if it holds anything."""

    def progress(review: Review) -> tuple[bool, bool, int, bool]:
        was_passed_on = review.passed_by_id in (ours.referee_id, theirs.referee_id)
        done = _FROM_LEAST_DONE.index(State(review.state))
        return review.state in ANSWERED, was_passed_on, done, bool(review.draft)

    prefers_theirs = choice == OTHER if choice else progress(theirs) > progress(ours)
    first, second = (theirs, ours) if prefers_theirs else (ours, theirs)
    if second.state in ANSWERED:
        second.left_out_because = second_entries.LEFT_OUT
        return second
    if second.draft and not first.draft:
        Review.objects.filter(pk=first.pk).update(draft=second.draft, version=F("version") + 1)
        second.draft = None
    assignments.hand_back(second)
    if not (second.draft or second.revisions.exists()):
        second.delete()
        return None
    second.state, second.passed_by = State.DECLINED, None
    return second


def unique_with(link: "models.ForeignKey[Any, Any]") -> list[Sequence[str]]:
    """List the sets of columns that no two rows share, and that this link is among."""
    options = link.model._meta
    unique = [*options.unique_together, *(c.fields for c in options.total_unique_constraints)]
    return [each for each in [*unique, *[(link.name,)] * link.unique] if link.name in each]


def _repoint(link: "models.ForeignKey[Any, Any]", kept: Member, other: Member) -> None:
    """Point a column at the kept member, dropping the rows that they have already."""
    rows = link.model._default_manager
    for columns in unique_with(link):
        same: dict[str, Any] = {name: OuterRef(name) for name in columns} | {link.name: kept}
        rows.filter(Exists(rows.filter(**same)), **{link.name: other}).delete()
    rows.filter(**{link.name: other}).update(**{link.name: kept.pk})


def _repoint_releases(kept: Member, other: Member) -> None:
    """Keep each review under the label by which its authors know it."""
    releases = Release.objects.filter(submission__document__in=kept.reviews.values("document"))
    old, new = str(other.pk), str(kept.pk)
    for release in releases.only("referees"):
        if old in release.referees and new not in release.referees:
            release.referees[release.referees.index(old)] = new
            release.save(update_fields=["referees"])


def _repoint_role_edits(kept: Member, other: Member) -> None:
    """Keep the roles that were given in bulk undoable. Their values are members' keys."""
    edits = Edit.objects.filter(actor__conference=kept.conference_id, kind=Edit.Kind.ROLE)
    values = EditedValue.objects.filter(edit__in=edits)
    for rows, column in ((edits, "value"), (values, "before"), (values, "after")):
        rows.filter(**{column: str(other.pk)}).update(**{column: str(kept.pk)})


def _settle_publications(kept: Member, other: Member) -> None:
    """Leave the two with one of each publication, and that with the fuller abstract."""
    theirs = Publication.objects.filter(member__in=[kept, other]).order_by(Length("abstract"))
    fullest = {publications.key_of(each.title): each.pk for each in theirs}
    own = {publications.key_of(each.title) for each in theirs if not each.from_file}
    theirs.filter(pk__in=[fullest[key] for key in own]).update(from_file=False)
    theirs.exclude(pk__in=fullest.values()).delete()
