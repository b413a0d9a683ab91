"""Teach the language as it is used: filters that write a query, and completions of a term."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from conference.models import Member
from conference.reads.search.evaluation import Searching
from conference.rules.folding import folded
from conference.rules.query_language import parts_of, term_for, toggled

MOST_IN_A_MENU = 40
MOST_COMPLETIONS = 10
_TOGETHER = ("tag", "has", "topic", "is")  # of which a row can have several at once
_BY_THEIR_LABEL = ("tag", "re", "topic", "track", "list")  # which a plain word may be meant for


class Choice(NamedTuple):
    label: str
    term: str
    query: str  # the search once it is clicked
    is_on: bool


class Menu(NamedTuple):
    label: str
    choices: list[Choice]

    @property
    def is_on(self) -> bool:
        return any(choice.is_on for choice in self.choices)


def menus(search: Searching) -> Iterator[Menu]:
    """Yield the filters for a list. Each choice adds its term to the search, or takes it away."""
    parts = parts_of(search.text)
    for name, keyword in search.all_keywords.items():
        offers = islice(keyword.offers(search.viewer), MOST_IN_A_MENU) if keyword.menu else ()
        if terms := {term_for(name, value): label for value, label in offers}:
            rivals = () if name in _TOGETHER else terms
            choices = [
                Choice(label, term, toggled(parts, term, rivals), term in parts)
                for term, label in terms.items()
            ]
            yield Menu(keyword.menu, choices)


class Completion(NamedTuple):
    term: str
    label: str


def completions(viewer: Member, kind: type[Searching], typed: str) -> list[Completion]:
    """Suggest how the term that is being typed may go on."""
    name, colon, value = ("tag", ":", typed[1:]) if typed[:1] == "#" else typed.partition(":")
    name, found = name.lower(), list[Completion]()
    for key, keyword in kind.keywords_for(viewer).items():
        names = (key, *keyword.aliases)
        if colon and name in names:
            found += _matching(key, keyword.offers(viewer), folded(value.strip('"')))
        elif not colon and any(each.startswith(name) for each in names):
            found.append(Completion(term_for(key, ""), keyword.meaning))
    for key in _BY_THEIR_LABEL if len(typed) > 2 and not colon else ():
        if key in kind.keywords:
            found += _matching(key, kind.keywords[key].offers(viewer), folded(typed))
    return found[:MOST_COMPLETIONS]


def _matching(keyword: str, offers: Iterable[tuple[str, str]], words: str) -> Iterator[Completion]:
    fitting = (offer for offer in offers if words in folded(" ".join(offer)))
    for value, label in islice(fitting, MOST_COMPLETIONS):
        yield Completion(term_for(keyword, value), label)
