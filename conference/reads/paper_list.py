"""The list of papers: a search, some columns and an order, all of which an address holds."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self

from django.db.models import QuerySet
from django.utils.functional import cached_property

from conference import policy
from conference.models import Document, Member
from conference.policy import Right
from conference.reads import tagging
from conference.reads.columns import Column, Papers, columns_for
from conference.reads.search import Search
from conference.rules.folding import folded
from fairchair.core.errors import InputError
from fairchair.core.wording import listed, quoted

BY_NUMBER = "document"
_USUAL = ("reviews", "awaited", "scores", "tags", "decision")
_USUAL_FOR_REFEREES = ("scores", "tags", "decision")


class Row(NamedTuple):
    document: Document
    values: dict[str, Any]  # by column


class PaperList:
    """What a search finds, in an order. `hints` names any column that the viewer does not have."""

    def __init__(self, search: Search, show: Sequence[str] | None = None, sort: str = "") -> None:
        self.search, self.viewer = search, search.viewer
        self.sort, self.is_reversed = self._now(sort.removeprefix("-")), sort.startswith("-")
        asked = [self._now(name) for name in show or () if name]
        # A tag without an order leaves the papers as they are.
        named = {name for name in (*asked, self.sort) if name not in ("", BY_NUMBER)}
        unknown = {name for name in named if name not in self.offered and name[0] != "#"}
        self.hints = [f"There is no column {listed([*map(quoted, sorted(unknown))])}."] * bool(
            unknown
        )
        self.columns: dict[str, Column] = {
            name: self.offered[name]
            for name in (_usual(self.viewer) if show is None else asked)
            if name in self.offered
        }

    @cached_property
    def offered(self) -> dict[str, Column]:
        return columns_for(self.viewer)

    def checked(self) -> Self:
        """Refuse a column that the viewer does not have, where a page would only say so."""
        if self.hints:
            raise InputError(f"{self.hints[0]} There are {listed([*self.offered], 40)}.")
        return self

    def _now(self, name: str) -> str:
        """Follow a tag's column through a renaming."""
        tag = name.startswith("#") and tagging.by_name(self.viewer).get(folded(name[1:]))
        return str(tag or name)

    def ordered(self, also: Document | None = None) -> QuerySet[Document, int] | list[int]:
        """Return the keys of the papers found, with one more if it is given. Blanks come last."""
        found = self.search.among(self.search.listed)
        if also:
            found |= self.search.listed.filter(pk=also.pk)
        keys = found.values_list("pk", flat=True)
        if not (self.sort and (column := self.offered.get(self.sort))):
            return keys.reverse() if self.is_reversed and self.sort == BY_NUMBER else keys
        values = column.read(Papers(self.search, list(keys) if also else None))
        known = [key for key in keys if key in values]
        known.sort(key=lambda key: column.order(values[key]), reverse=self.is_reversed)
        return known + [key for key in keys if key not in values]

    def names(self) -> list[str]:
        """Name the papers in their order, to act on them."""
        names = self.search.names()
        if not self.sort:
            return names
        by_key = dict(self.search.among(self.search.listed).values_list("pk", "identifier"))
        return [by_key[key] for key in self.ordered() if key in by_key]

    def values(self, keys: Sequence[int]) -> dict[int, dict[str, Any]]:
        papers = Papers(self.search, keys)
        read = {name: column.read(papers) for name, column in self.columns.items()}
        return {key: {name: values.get(key) for name, values in read.items()} for key in keys}

    def rows(self, keys: Iterable[int]) -> list[Row]:
        keys = list(keys)
        documents = self.search.listed.only("identifier", "title").in_bulk(keys)
        return [Row(documents[k], own) for k, own in self.values(keys).items() if k in documents]


def _usual(viewer: Member) -> Sequence[str]:
    usual = _USUAL if policy.can(viewer, Right.FOLLOW_PROGRESS) else _USUAL_FOR_REFEREES
    in_use = {"track": policy.known_tracks(viewer), "tags": policy.visible_tags(viewer)}
    return [name for name in ("track", *usual) if name not in in_use or in_use[name].exists()]


class Position(NamedTuple):
    """Where a paper stands in the list that it was opened from."""

    before: str | None
    after: str | None
    number: int | None  # None if it is no longer in the list
    length: int


def position_in(names: Sequence[Any], name: Any, *, is_in: bool) -> Position:
    """Find a paper's neighbours. One that has just left the list still leads on from its place."""
    padded = [None, *names, None]
    at = padded.index(name)
    return Position(padded[at - 1], padded[at + 1], at if is_in else None, len(names) - (not is_in))


def position_of(papers: PaperList, document: Document) -> Position:
    search = papers.search
    is_in = search.among(search.listed).filter(pk=document.pk).exists()
    found = position_in(list(papers.ordered(None if is_in else document)), document.pk, is_in=is_in)
    near = search.listed.filter(pk__in=[key for key in found[:2] if key])
    names: dict[Any, str] = dict(near.values_list("pk", "identifier"))
    return found._replace(before=names.get(found.before), after=names.get(found.after))
