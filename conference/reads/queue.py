"""The papers that a referee could score next, one after another."""

import hashlib
from collections.abc import Collection

from django.db.models import Count, Q

from conference import policy
from conference.models import Document, Member, Review
from conference.models.documents import DocumentQuerySet


def left_for(viewer: Member) -> DocumentQuerySet:
    """Return the papers that await the viewer, and those that they may choose and have not done."""
    own = policy.own_reviews(viewer)
    done = own.exclude(state=Review.State.ASSIGNED).values("document")
    choosable = policy.choosable_documents(viewer).exclude(pk__in=done).values("pk")
    return Document.objects.filter(Q(pk__in=own.due().values("document")) | Q(pk__in=choosable))


def in_order(viewer: Member, skipped: Collection[str] = ()) -> list[str]:
    """Name the papers left: the assigned ones, and then those with the fewest reviews.

    Like a chair's assignment, the order rests on reviews that the viewer cannot see. Among equals
    each referee has an order of their own, so that those who work at once spread out.
    """
    left = left_for(viewer).order_by()
    due = {*policy.own_reviews(viewer).due().values_list("document", flat=True)}
    counted = Review.objects.filter(document__in=left.values("pk")).counted().order_by()
    reviews = dict(counted.values_list("document").annotate(Count("pk")))

    def place(paper: tuple[int, str]) -> tuple[bool, int, bytes]:
        key, name = paper
        shuffled = hashlib.sha256(f"{viewer.pk} {name}".encode()).digest()
        return key not in due, reviews.get(key, 0) * (key not in due), shuffled

    papers = sorted(left.values_list("pk", "identifier"), key=place)
    return [name for _, name in papers if name not in skipped]
