"""The nameless members who hold what a merge could not move. For other services, under the lock."""

from django.db.models import QuerySet

from conference.models import Conference, Member, Review
from conference.services import joining

LEFT_OUT = "It is the same person’s second review of this paper."


def make(kept: Member, former: Member) -> Member:
    """Make an entry for one of two merged members. It remembers their names, for files to find."""
    return joining.nameless(
        kept,
        "second-entry",
        merged_into=kept,
        user=former.user,
        aliases=[*former.aliases, *[former.identifier] * (not former.merged_into_id)],
    )


def by_former_pair(conference: Conference) -> dict[tuple[str, str], str]:
    """Map a paper and a referee's name before a merge to the entry that has that review now."""
    entries = conference.members.exclude(merged_into=None)
    held = Review.objects.filter(referee__in=entries).values_list(
        "document__identifier", "referee__aliases", "referee__identifier"
    )
    return {(paper, name): entry for paper, names, entry in held for name in names}


def restore_unrivalled(reviews: QuerySet[Review]) -> None:
    """Give members back those of these reviews that were set aside for others which have gone."""
    for review in reviews.filter(referee__merged_into__isnull=False, left_out_because=LEFT_OUT):
        rival = review.document.reviews.filter(referee=review.referee.merged_into_id)
        rival.hold_drafts()
        rival.filter(state=Review.State.ASSIGNED, draft__isnull=True, revisions=None).delete()
        if not rival.exists():
            back = {"referee": review.referee.merged_into_id, "left_out_because": ""}
            Review.objects.filter(pk=review.pk).update(**back)
