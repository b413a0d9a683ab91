"""Which members of a committee are authors of which documents.

This only ever takes rights away, so the same listed address is reason enough.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from allauth.account.models import EmailAddress
from django.db.models import Q, QuerySet

from conference.models import Author, Member, User

Pair = tuple[int, Any]  # the keys of a document and a member
# An address that a member has merely typed would let them probe for any author's papers.
_PROVED = ("user__emailaddress__email", Q(user__emailaddress__verified=True))
_SAME_PERSON = (("user", "user", Q()), ("email", "email", Q()), ("email", *_PROVED))


def digest(address: str) -> str:
    return hashlib.sha256(address.encode()).hexdigest()


def pairs(authors: QuerySet[Author], members: QuerySet[Member], *, few: bool = False) -> set[Pair]:
    """Return each document with each of these members who is one of these authors of it.

    If the members are `few`, it starts from them, where SQLite would go through every author.
    """
    authors, members = authors.exclude(submission__document=None).order_by(), members.order_by()
    gone = authors.filter(pk__in=Author.objects.filter(has_left=True)) if few else authors
    found = {*_by_alias(authors, members), *_by_former_address(gone, members)}
    for theirs, ours, condition in _SAME_PERSON:
        narrowing = {f"{ours}__isnull": False} if few else {f"{ours}__in": authors.values(theirs)}
        if same := list(members.filter(condition, **narrowing).values_list(ours, "pk")):
            found |= _joined(authors, theirs, same)
    return found


def _joined(authors: QuerySet[Author], column: str, members: list[tuple[Any, Any]]) -> set[Pair]:
    """Pair the members, each given with a value, with the authors who have it in this column."""
    documents = defaultdict(list)
    rows = authors.filter(**{f"{column}__in": {value for value, _ in members}})
    for value, document in rows.values_list(column, "submission__document"):
        documents[value].append(document)
    return {(document, member) for value, member in members for document in documents[value]}


def _by_alias(authors: QuerySet[Author], members: QuerySet[Member]) -> set[Pair]:
    merged = members.filter(merged_into=None).exclude(aliases=[]).values_list("aliases", "pk")
    return _joined(authors, "email", [(alias, pk) for aliases, pk in merged for alias in aliases])


def _by_former_address(authors: QuerySet[Author], members: QuerySet[Member]) -> Iterator[Pair]:
    left = authors.filter(has_left=True).values_list("submission__document", "former_addresses")
    if left:
        known = members.values_list("email", "pk").union(
            members.filter(_PROVED[1]).values_list(_PROVED[0], "pk")
        )
        member_of = {digest(address): pk for address, pk in known}
        for document, digests in left:
            yield from ((document, member_of[each]) for each in digests if each in member_of)


def documents_of(users: Iterable[User | None], address: str = "") -> QuerySet[Author, Any]:
    """Return the keys of the documents that these accounts or this address may be an author of."""
    keys = [user.pk for user in users if user]
    addresses = EmailAddress.objects.filter(user__in=keys).values("email")
    is_theirs = Q(user__in=keys) | Q(email__in=addresses)
    is_theirs |= Q(email=address) | Q(moved_to=address) if address else Q()
    return Author.objects.filter(is_theirs).values_list("submission__document", flat=True)
