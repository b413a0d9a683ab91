"""Turn a query into a set of documents, term by term."""

import operator
import re
from collections.abc import Callable, Collection, Iterable
from difflib import get_close_matches
from functools import reduce
from typing import Any, NamedTuple, TypeVar

from django.db.models import Func, Q, QuerySet, Value

from conference import policy
from conference.models import Document, Member, SearchText, database
from conference.rules import query_language
from conference.rules.folding import folded
from conference.rules.query_language import NUMBERS, All, Either, Not, Numbers, Query, Term
from fairchair.core.errors import InputError
from fairchair.core.ranking import Ranking
from fairchair.core.wording import listed, quoted

Rows = TypeVar("Rows", bound=QuerySet[Any])
Finder = Callable[["Search", str], Iterable[int]]  # is given a folded value, and yields keys
_NUMBER = r"(-?[0-9]*\.?[0-9]+%?)"
_COMPARISONS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}
_COMPARISONS |= {"!=": operator.ne, "=": operator.eq, "": operator.eq}


class Keyword(NamedTuple):
    find: Finder
    example: str
    meaning: str
    aliases: tuple[str, ...]


KEYWORDS: dict[str, Keyword] = {}


def keyword(example: str, meaning: str, *aliases: str) -> Callable[[Finder], Finder]:
    """Register the keyword that the example begins with. Its finder refuses with InputError."""

    def register(find: Finder) -> Finder:
        KEYWORDS[example.partition(":")[0]] = Keyword(find, example, meaning, aliases)
        return find

    return register


class Found(NamedTuple):
    """Some documents by their keys, or all but those."""

    keys: frozenset[int]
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


class Search:
    """What one viewer's query finds. `hints` says what was not understood, and taken for words.

    Terms about the ranking use `ranking`, or else the viewer's usual one.
    """

    def __init__(self, viewer: Member, text: str, ranking: Ranking | None = None) -> None:
        self.viewer, self.ranking, self.hints = viewer, ranking, list[str]()
        self.text = text.replace("\0", "").strip()
        self._found = self._of_the_text() if self.text else EVERYTHING

    def among(self, rows: Rows, document: str = "pk") -> Rows:
        """Narrow what the policy has allowed to the rows whose document is found."""
        if self._found == EVERYTHING:
            return rows
        is_named = Q(**{f"{document}__in": database.many(self._found.keys)})
        return rows.filter(~is_named if self._found.is_all_but else is_named)

    def checked(self) -> "Search":
        """Refuse a query that was not wholly understood. This is for one that is acted on."""
        if self.hints:
            raise InputError(" ".join(self.hints), option="q")
        return self

    def _of_the_text(self) -> Found:
        if len(self.text) > query_language.LONGEST:
            self.hints.append(f"A search can have up to {query_language.LONGEST:,} characters.")
            return NOTHING
        if (query := query_language.parse(self.text)) is None:
            self.hints.append("Its brackets, quotes or length make it no query, so it is words.")
            query = query_language.as_words(self.text)
        found = self._of(query)
        if " " not in self.text or query == query_language.as_words(self.text):
            return found
        # A pasted title finds its paper, even if it can be read as a query.
        titled = texts_of(policy.with_known_texts(self.viewer)).filter(title=folded(self.text))
        return found.either(Found(frozenset(keys_of(titled))))

    def _of(self, query: Query) -> Found:
        match query:
            case Not(part):
                return self._of(part).negated()
            case All(parts):
                return reduce(Found.both, map(self._of, parts), EVERYTHING)
            case Either(parts):
                return reduce(Found.either, map(self._of, parts), NOTHING)
            case Numbers(values):
                return Found(frozenset(self._numbered(values)))
            case Term():
                return Found(frozenset(self._matching(query)))

    def _numbered(self, values: Collection[str]) -> Iterable[int]:
        ends = (found.groups() for found in map(NUMBERS.fullmatch, values) if found)
        ranges = [(int(low), int(high)) for low, high in ends if high]
        papers, wanted = policy.not_in_conflict(self.viewer).order_by(), set(values)
        papers = papers if ranges else papers.filter(identifier__in=wanted)
        for key, name in papers.values_list("pk", "identifier"):
            is_a_number = name.isascii() and name.isdigit()
            if name in wanted or (is_a_number and any(a <= int(name) <= b for a, b in ranges)):
                yield key

    def _matching(self, term: Term) -> Iterable[int]:
        if not term.keyword:
            return self._with_words(term.value)
        names = {name: key for key, each in KEYWORDS.items() for name in (key, *each.aliases)}
        try:
            name = names[chosen(term.keyword.lower(), names, "keyword", suffix=":")]
            return list(KEYWORDS[name].find(self, folded(term.value)))
        except InputError as error:
            self.hints.append(error.cause)
            return self._with_words(f"{term.keyword}:{term.value}")

    def _with_words(self, words: str) -> set[int]:
        viewer, wanted = self.viewer, folded(words)
        is_said = Q(title__contains=wanted) | Q(abstract__contains=wanted)
        by_authors = Q(authors__contains=wanted)
        if viewer.is_sitting_chair:  # who knows all three of any paper, so one pass will do
            found = {
                *keys_of(texts_of(policy.managed_documents(viewer)).filter(is_said | by_authors))
            }
        else:
            found = {*keys_of(texts_of(policy.with_known_texts(viewer)).filter(is_said))}
            found |= {*keys_of(texts_of(policy.with_known_authors(viewer)).filter(by_authors))}
        beyond_digits = Func("identifier", Value("0123456789"), function="LTRIM")
        coded = policy.not_in_conflict(viewer).alias(rest=beyond_digits).exclude(rest="")
        names = coded.order_by().values_list("pk", "identifier")
        return found | {key for key, name in names if wanted in folded(name)}


def texts_of(documents: QuerySet[Document]) -> QuerySet[SearchText]:
    return SearchText.objects.filter(document__in=documents.order_by().values("pk"))


def keys_of(rows: QuerySet[Any], document: str = "pk") -> Iterable[int]:
    return rows.order_by().values_list(document, flat=True)


def chosen(word: str, known: Collection[str], what: str, suffix: str = "") -> str:
    """Return a word if it is known, or else refuse it and suggest another."""
    if word in known:
        return word
    advice = f"There are {listed(list(known), most=40)}."
    if near := get_close_matches(word, known, n=1, cutoff=0.5):
        advice = f"Did you mean {quoted(near[0] + suffix)}?"
    raise InputError(f"There is no {what} {quoted(word + suffix)}. {advice}")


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
