"""Which papers are not offered to whom, as a chair keeps them apart from an author."""

from collections import defaultdict

from django.db.models import QuerySet

from conference.models import Author, Document, Member, Separation
from conference.rules import authorship


def barred(rows: QuerySet[Separation], documents: QuerySet[Document]) -> set[authorship.Pair]:
    """Return each of these documents with each member whom these rows keep from it."""
    kept_from = defaultdict(list)
    for member, author in rows.values_list("member", "author"):
        kept_from[author].append(member)
    if not kept_from:
        return set()
    authors = Author.objects.filter(submission__document__in=documents.order_by().values("pk"))
    written = authorship.pairs(authors, Member.objects.filter(pk__in=kept_from), few=True)
    return {(document, member) for document, author in written for member in kept_from[author]}
