"""Read the stored affinities: of one member, of one paper, or of all for a proposal."""

import json
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple
from uuid import UUID

import numpy as np
from django.db.models import Count, QuerySet, TextField
from django.db.models.functions import Cast

from conference import policy
from conference.models import Affinities, Document, Member, Publication, database
from conference.reads import queries

DIGITS = 3


class Match(NamedTuple):
    affinity: float
    strength: float  # from 0 for the paper's median referee to 1 for its best
    closest: str  # the key of a publication


def _matches(pairs: Any, publications: list[str]) -> Iterator[tuple[int, Match]]:
    for document, affinity, strength, closest in pairs.tolist():
        yield document, Match(round(affinity, DIGITS), strength, publications[closest])


def own(viewer: Member) -> dict[int, Match]:
    """Return the viewer's matches by document. The caller shows only documents that they read."""
    rows = policy.own_affinities(viewer).values_list("data", "publications")
    return {key: m for data, keys in rows for key, m in _matches(Affinities.unpacked(data), keys)}


def of_a_paper(viewer: Member, document: Document) -> dict[Any, Match]:
    """Return the matches of a document that the viewer oversees, by member."""
    found, key = {}, np.array(document.pk, Affinities.PAIR["document"]).tobytes()
    as_text = Cast("publications", TextField())  # as only a few members' are needed
    rows = policy.affinities_to_choose_by(viewer).values_list("member", "data", as_text)
    for member, data, publications in rows if policy.oversees(viewer, document) else ():
        if key in bytes(data):  # which is quick, and rules most members out
            pairs = Affinities.unpacked(data)
            own = pairs[pairs["document"] == document.pk]
            for _, match in _matches(own, json.loads(publications)):
                found[member] = match
    return found


def of_pairs(viewer: Member, pairs: Collection[tuple[int, Any]]) -> dict[tuple[int, Any], Match]:
    """Return the matches of a few pairs, of a member and a document that the viewer manages."""
    rows = policy.affinities_to_choose_by(viewer).filter(member__in={m for _, m in pairs})
    return {
        (document, member): match
        for member, data, publications in rows.values_list("member", "data", "publications")
        for document, match in _matches(Affinities.unpacked(data), publications)
        if (document, member) in pairs
    }


def strengths(viewer: Member, papers: Collection[str]) -> Iterator[tuple[str, str, float]]:
    """Yield each of these papers with each referee who stands out for it, and how far."""
    managed = policy.managed_documents(viewer).order_by().values_list("pk", "identifier")
    names = {key: name for key, name in managed if name in papers}
    keys, rows = np.array(list(names)), policy.affinities_to_choose_by(viewer)
    for referee, data in database.streamed(rows.values_list("member__identifier", "data"), 100):
        pairs = Affinities.unpacked(data)
        for document, _, strength, _ in pairs[np.isin(pairs["document"], keys)].tolist():
            if strength:
                yield names[document], referee, strength


def titles(publications: QuerySet[Publication], matches: Mapping[Any, Match]) -> dict[Any, str]:
    """Give each match the title of its closest publication, if that is still among these."""
    keys = {match.closest for match in matches.values()}
    known = dict(publications.filter(pk__in=keys).values_list("pk", "title")) if keys else {}
    return {key: known.get(UUID(match.closest), "") for key, match in matches.items()}


def coverage(viewer: Member) -> QuerySet[Member]:
    """List those who can be assigned, each with how many publications they have `published`."""
    published = queries.count_of(Publication.objects.all(), "member")
    return policy.assignable_members(viewer).annotate(published=published)


def counts(viewer: Member) -> dict[str, int]:
    """Count those who can be assigned, those of them with publications, and their publications."""
    members = policy.assignable_members(viewer)
    theirs = policy.visible_publications(viewer).filter(member__in=members.order_by().values("pk"))
    found = theirs.aggregate(published=Count("member", distinct=True), publications=Count("pk"))
    return {"referees": members.count(), **found}
