"""Turn a query into a set of rows, term by term."""

import operator
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Sequence
from difflib import get_close_matches
from functools import reduce
from typing import Any, ClassVar, NamedTuple, TypeVar, cast

from django.db.models import Q, QuerySet
from django.utils.functional import cached_property

from conference.models import Member
from conference.rules import query_language
from conference.rules.folding import folded
from conference.rules.query_language import All, Either, Not, Numbers, Query, Term
from fairchair.core.errors import InputError
from fairchair.core.wording import listed, quoted

T = TypeVar("T")
Rows = TypeVar("Rows", bound=QuerySet[Any])
Keys = Iterable[Any]
Finder = Callable[[Any, str], Keys]  # is given the search and a folded value
Offers = Callable[[Member], Iterable[tuple[str, str]]]  # values to suggest, each with its label
_NUMBER = r"(-?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)%?)"
_COMPARISONS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}
_COMPARISONS |= {"!=": operator.ne, "=": operator.eq, "": operator.eq}


class Keyword(NamedTuple):
    find: Finder
    example: str
    meaning: str
    aliases: tuple[str, ...]
    offers: Offers
    menu: str  # the name of the filter that lists its offers, if it has one


class Found(NamedTuple):
    """Some rows by their keys, or all but those."""

    keys: frozenset[Any]
    is_all_but: bool = False

    def negated(self) -> "Found":
        return Found(self.keys, not self.is_all_but)

    def both(self, other: "Found") -> "Found":
        if self.is_all_but and other.is_all_but:
            return Found(self.keys | other.keys, is_all_but=True)
        if self.is_all_but or other.is_all_but:
            some, but = (other, self) if self.is_all_but else (self, other)
            return Found(some.keys - but.keys)
        return Found(self.keys & other.keys)

    def either(self, other: "Found") -> "Found":
        return self.negated().both(other.negated()).negated()


EVERYTHING, NOTHING = Found(frozenset(), is_all_but=True), Found(frozenset())


class Searching(ABC):
    """What one viewer's query finds, or else the rows that they have ticked, by identifier.

    `hints` says what was not understood.
    """

    keywords: ClassVar[dict[str, Keyword]]
    more_keywords: ClassVar[list[Callable[[Member], dict[str, Keyword]]]]  # a conference's own
    noun: ClassVar[str]
    ticks: ClassVar[str]  # the parameter that holds ticked rows

    def __init__(self, viewer: Member, text: str = "", ticked: Sequence[str] | None = None) -> None:
        self.viewer, self.hints = viewer, list[str]()
        self._read: dict[Callable[[Member], Any], Any] = {}
        self.text = text.replace("\0", "").strip() if ticked is None else ""
        self.ticked = ticked and [name.replace("\0", "") for name in dict.fromkeys(ticked)]
        self.found = self.of_text(self.text) if self.ticked is None else self._named(self.ticked)

    @classmethod
    def keyword(
        cls,
        example: str,
        meaning: str,
        *aliases: str,
        offers: Offers = lambda _: (),
        menu: str = "",
    ) -> Callable[[Finder], Finder]:
        """Register the keyword that the example begins with. Its finder refuses with InputError."""

        def register(find: Finder) -> Finder:
            name = "tag" if example.startswith("#") else example.partition(":")[0]
            cls.keywords[name] = Keyword(find, example, meaning, aliases, offers, menu)
            return find

        return register

    @classmethod
    def keywords_for(cls, viewer: Member) -> dict[str, Keyword]:
        own = {name: each for more in cls.more_keywords for name, each in more(viewer).items()}
        return cls.keywords | own

    @cached_property
    def all_keywords(self) -> dict[str, Keyword]:
        return self.keywords_for(self.viewer)

    @property
    @abstractmethod
    def listed(self) -> QuerySet[Any]:
        """All that the viewer's list holds, of which this finds some."""

    @abstractmethod
    def with_words(self, words: str) -> Keys: ...

    @abstractmethod
    def numbered(self, values: Collection[str]) -> Keys: ...

    def once(self, read: Callable[[Member], T]) -> T:
        """Read something for the viewer, once for all the terms that rest on it."""
        if read not in self._read:
            self._read[read] = read(self.viewer)
        return cast(T, self._read[read])

    def bound(self, keys: Collection[Any]) -> Any:
        """Return keys as the value of an `__in`."""
        return keys

    @property
    def is_narrow(self) -> bool:
        return bool(self.text) or self.ticked is not None

    @property
    def parameters(self) -> list[tuple[str, str]]:
        """The same selection, for an address."""
        if self.ticked is None:
            return [("q", self.text)] * bool(self.text)
        return [("among", "ticked"), *((self.ticks, name) for name in self.ticked)]

    def among(self, rows: Rows, path: str = "pk") -> Rows:
        """Narrow what the policy has allowed to the rows that lead, by this path, to one found."""
        if self.found == EVERYTHING:
            return rows
        is_named = Q(**{f"{path}__in": self.bound(self.found.keys)})
        return rows.filter(~is_named if self.found.is_all_but else is_named)

    def names(self) -> list[str]:
        """Name what is found, to act on it. Refuse a query that was not wholly understood."""
        if self.hints:
            raise InputError(" ".join(self.hints), option="q" if self.text else self.ticks)
        return list(self.ticked or self.among(self.listed).values_list("identifier", flat=True))

    def _named(self, names: Sequence[str]) -> Found:
        keys = dict(self.listed.filter(identifier__in=names).values_list("identifier", "pk"))
        if unknown := [quoted(name) for name in names if name not in keys]:
            self.hints.append(f"There is no {self.noun} {listed(unknown)}.")
        elif not names:
            self.hints.append(f"Tick at least one {self.noun}.")
        return Found(frozenset(keys.values()))

    def of_text(self, text: str) -> Found:
        if len(text) > query_language.LONGEST:
            self.hints.append(f"A search can have up to {query_language.LONGEST:,} characters.")
            return NOTHING
        if not text:
            return EVERYTHING
        if (query := query_language.parse(text)) is None:
            self.hints.append("Its brackets, quotes or length make it no query, so it is words.")
            query = query_language.as_words(text)
        return self._of(query)

    def _of(self, query: Query) -> Found:
        match query:
            case Not(part):
                return self._of(part).negated()
            case All(parts):
                return reduce(Found.both, map(self._of, parts), EVERYTHING)
            case Either(parts):
                return reduce(Found.either, map(self._of, parts), NOTHING)
            case Numbers(values):
                return Found(frozenset(self.numbered(values)))
            case Term():
                return Found(frozenset(self._matching(query)))

    def _matching(self, term: Term) -> Keys:
        if not term.keyword:
            return self.with_words(folded(term.value))
        known = self.keywords if term.keyword in self.keywords else self.all_keywords
        names = {name: key for key, each in known.items() for name in (key, *each.aliases)}
        try:
            name = names[chosen(term.keyword.lower(), names, "keyword", suffix=":")]
            return list(known[name].find(self, folded(term.value)))
        except InputError as error:
            self.hints.append(error.cause)
            return self.with_words(folded(f"{term.keyword}:{term.value}"))


def meant(words: str, names: Iterable[str]) -> set[str]:
    """Find the names that are just these words, or if there is none, that contain them."""
    containing = {name for name in names if words in folded(name)}
    return {name for name in containing if folded(name) == words} or containing


def themselves(names: Iterable[str]) -> list[tuple[str, str]]:
    """Offer names under their own labels."""
    return [(name, name) for name in names]


def keys_of(rows: QuerySet[Any], path: str = "pk") -> Keys:
    return rows.order_by().values_list(path, flat=True)


def chosen(word: str, known: Collection[str], what: str, suffix: str = "") -> str:
    """Return a word if it is known, or else refuse it and suggest another."""
    if word in known:
        return word
    raise unknown(word, known, what, suffix)


def unknown(word: str, known: Collection[str], what: str, suffix: str = "") -> InputError:
    advice = f" There are {listed(list(known), most=40)}." * bool(known)
    by_folded = {folded(name): name for name in known}
    if near := get_close_matches(word, by_folded, n=1, cutoff=0.5):
        advice = f" Did you mean {quoted(by_folded[near[0]] + suffix)}?"
    return InputError(f"There is no {what} {quoted(word + suffix)}.{advice}")


def matching(words: str, names: Collection[str], what: str) -> set[str]:
    """Find the names that are `meant`, or else refuse the words and suggest one."""
    if found := meant(words, names):
        return found
    raise unknown(words, names, what)


def comparison(value: str) -> Callable[[Any], Any]:
    """Read `<2`, `>=8`, `3` or `0.2..0.8` as a test of a number, or of an array of them."""
    if found := re.fullmatch(rf"{_NUMBER}\.\.{_NUMBER}", value):
        low, high = map(_number, found.groups())
        return lambda number: (low <= number) & (number <= high)
    if found := re.fullmatch(rf"([<>!]?=|[<>]|){_NUMBER}", value):
        compare, limit = _COMPARISONS[found[1]], _number(found[2])
        return lambda number: compare(number, limit)
    raise InputError(f"{quoted(value)} is no number to compare with. Write 3, <2, >=8 or 2..5.")


def _number(text: str) -> float:
    return float(text[:-1]) / 100 if text.endswith("%") else float(text)
