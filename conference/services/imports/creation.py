"""Make the papers and people that only a file names, and remove them again. Under the lock."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence, Set
from typing import Any
from uuid import uuid4

from django.db.models import QuerySet

from conference import policy
from conference.models import Author, Conference, Conflict, Document, Member, database
from conference.reads import naming
from conference.rules import authorship, identity, registry
from conference.services import checks, digests, members, search_texts
from conference.services.documents import track_named

BATCH = 2000
Values = dict[str, Any]


def batches(items: Sequence[Any]) -> Iterator[Sequence[Any]]:
    return (items[start : start + BATCH] for start in range(0, len(items), BATCH))


def keys_of(rows: QuerySet[Any], identifiers: Collection[str]) -> dict[str, Any]:
    """Find the keys of a few documents or members."""
    return dict(rows.filter(identifier__in=identifiers).order_by().values_list("identifier", "pk"))


def create_documents(conference: Conference, new: Mapping[str, Values]) -> None:
    tracks = {name: track_named(conference, name) for name in {v["track"] for v in new.values()}}
    keys = {name: track and track.pk for name, track in tracks.items()}
    rows = (
        (
            name,
            Document.sort_key_of(name),
            keys[v["track"]],
            v.get("title", ""),
            *(v.get(field, "") for field in ("decision", "decision_wording", "worded_decision")),
        )
        for name, v in new.items()
    )
    fields = (
        "identifier",
        "sort_key",
        "track",
        "title",
        "decision",
        "decision_wording",
        "worded_decision",
    )
    database.insert(Document, fields, rows, {"conference": conference.pk})
    if titled := [name for name, values in new.items() if values.get("title")]:
        search_texts.refresh(conference.documents.filter(identifier__in=titled))


def referee_keys(
    actor: Member, identifiers: Iterable[str], names: Mapping[str, str]
) -> dict[str, Any]:
    """Return each referee's key by identifier, making a member of each who is new."""
    conference, wanted = actor.conference, set(identifiers)
    members.list_hidden_subreviewers(actor, wanted, names)
    keys: dict[str, Any] = dict(conference.members.values_list("identifier", "pk"))
    keys |= {alias: keys[name] for alias, name in naming.merged_names(actor).items()}
    taken = set(conference.members.values_list("email", flat=True))
    emails = {
        name: name
        if "@" in name and name not in taken and name.islower() and checks.is_address(name)
        else ""
        for name in wanted - keys.keys()
    }
    keys |= {name: uuid4() for name in emails}
    holders = identity.holders_of(filter(None, emails.values()))
    new = [
        (keys[n], n, names.get(n, "")[:200], email, holders.get(email))
        for n, email in emails.items()
    ]
    same = {"conference": conference.pk, "is_referee": True}
    database.insert(Member, ("id", "identifier", "name", "email", "user"), new, same)
    return keys


def remove_unused_papers(
    actor: Member, names: Collection[str], spared: Set[str], titles: Mapping[str, str]
) -> int:
    """Delete those of an import's papers that are as it left them, and not `spared`.

    Return how many stay without having a review. `titles` has those that it is known to have left.
    """
    made = policy.visible_documents(actor).filter(identifier__in=names)
    now = made.values_list("identifier", "title")
    spared = spared | {name for name, title in now if title != titles.get(name, title)}
    untouched = made.filter(decided_here=False, abstract="", authors="", link="", topics=[])
    unused = registry.without_work(untouched).filter(identifier__in={*names} - spared)
    digests.forget(actor.conference, keys := list(unused.values_list("pk", flat=True)))
    Document.objects.filter(pk__in=keys).delete()
    return made.filter(reviews=None).count()


def remove_unused_people(conference: Conference, identifiers: Sequence[str]) -> None:
    """Delete those of an import's people who have no part in anything."""
    listed = conference.members.filter(
        status=Member.Status.LISTED, has_joined=False, subreviewing="", is_on_a_list=False
    ).filter(quota=None)
    authors = Author.objects.filter(submission__conference=conference)
    for batch in batches(identifiers):
        unused = registry.without_work(listed.filter(identifier__in=batch), apart_from=[Conflict])
        idle = Member.objects.filter(pk__in=list(unused.order_by().values_list("pk", flat=True)))
        barred = set(Conflict.objects.filter(member__in=idle).values_list("document", "member"))
        if barred:  # an author's conflict came with their place, and would come again with another
            barred -= authorship.pairs(authors, idle, few=True)
        idle.exclude(pk__in={member for _, member in barred}).delete()


def conflicts_of_the_listed(actor: Member, record: Mapping[str, Any]) -> int:
    """Count the conflicts that stay because an import put a subreviewer on the committee."""
    subreviewers = actor.conference.members.filter(pk__in=record.get("listed_subreviewers", ()))
    in_view = Author.objects.filter(submission__in=policy.managed_submissions(actor))
    return len(authorship.pairs(in_view, subreviewers, few=True))
