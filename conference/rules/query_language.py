"""The language in which papers are searched for: text in, a tree of terms out."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any

from lark import Lark, LarkError, Token, Transformer

LONGEST = 5000  # characters, which is room for a thousand papers' numbers
MOST_TERMS = 40  # beside numbers; a bracket or a negation counts as one
NUMBERS = re.compile(r"([0-9]{1,12})(?:[-–]([0-9]{1,12}))?")
_KEYWORD = re.compile(r"([^\W\d][\w-]*):(.+)", re.DOTALL)
_GRAMMAR = r"""
?start: either
?either: both (_OR both)*
?both: row (_AND row)*
?row: one+
?one: (_NOT | _MINUS) one -> negation
    | "(" either ")" -> both
    | TERM -> term

_OR.2: /OR(?=[\s("]|$)/
_AND.2: /AND(?=[\s("]|$)/
_NOT.2: /NOT(?=[\s("]|$)/
_MINUS.2: /-(?=[^\s)])/
TERM: /([^\s()":]+:)?"[^"]*"/ | /[^\s()"]+/
%ignore /\s+/
"""


@dataclass(frozen=True)
class Term:
    keyword: str  # "" for plain words
    value: str


@dataclass(frozen=True)
class Numbers:
    """Papers by their numbers, and by ranges of them. Any one of these will do."""

    values: tuple[str, ...]


@dataclass(frozen=True)
class Not:
    part: "Query"


@dataclass(frozen=True)
class All:
    parts: tuple["Query", ...]


@dataclass(frozen=True)
class Either:
    parts: tuple["Query", ...]


Query = Term | Numbers | Not | All | Either


class _Builder(Transformer[Token, Query]):
    def either(self, parts: list[Query]) -> Query:
        return Either(tuple(parts))

    def both(self, parts: list[Query]) -> Query:
        return All(tuple(parts))

    def row(self, parts: list[Query]) -> Query:
        """Join terms that stand side by side: all must hold, but numbers are alternatives."""
        numbers = [value for part in parts if isinstance(part, Numbers) for value in part.values]
        others = [part for part in parts if not isinstance(part, Numbers)]
        return All((Numbers(tuple(numbers)), *others) if numbers else tuple(others))

    def negation(self, parts: list[Query]) -> Query:
        return Not(parts[0])

    def term(self, parts: list[Any]) -> Query:
        text = str(parts[0])
        if all(map(NUMBERS.fullmatch, numbers := text.rstrip(",").split(","))):
            return Numbers(tuple(numbers))
        if len(text) > 1 and text.startswith("#"):
            return Term("tag", text[1:])
        if found := _KEYWORD.fullmatch(text):
            return Term(found[1], found[2].strip('"'))
        return Term("", text.strip('"'))


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic", transformer=_Builder())


def parse(text: str) -> Query | None:
    """Read a query, or return None for text that is none or has too many terms."""
    try:
        query: Any = _parser().parse(re.sub("[“”„]", '"', text))  # as a phone types quotes
    except LarkError:
        return None
    waiting, terms = [query], 0
    while waiting and terms <= MOST_TERMS:
        part = waiting.pop()
        waiting += [part.part] if isinstance(part, Not) else getattr(part, "parts", ())
        terms += 1
    return query if terms <= MOST_TERMS else None


def as_words(text: str) -> Query:
    """Take a text, such as a pasted title, for plain words."""
    words = filter(None, (word.strip('()"“”„') for word in text.split()))
    return All(tuple(Term("", word) for word in words)[:MOST_TERMS])


def term_for(keyword: str, value: str) -> str:
    """Write the term that finds this value. Of a value with quotes, it has the longest piece."""
    if keyword == "tag":
        return f"#{value}"
    value = max(re.split('["“”„]', value), key=len).strip()
    return f'{keyword}:"{value}"' if re.search(r"[\s()]", value) else f"{keyword}:{value}"


def parts_of(text: str) -> list[str]:
    """Split a text into pieces that must all hold, so that one can be added or taken away."""
    text = re.sub("[“”„]", '"', text.strip())
    if parse(text) is None:
        return [f'"{word}"' for word in re.sub('[()"]', " ", text).split()]
    starts, depth, is_open = [], 0, False
    for token in _parser().lex(text):
        if depth == 0 and token.type in ("_OR", "_AND"):
            return [f"({text})"]
        if depth == 0 and not is_open:
            starts.append(token.start_pos or 0)
        depth += (token.type == "LPAR") - (token.type == "RPAR")
        is_open = token.type in ("_NOT", "_MINUS")
    return [text[start:end].strip() for start, end in pairwise([*starts, len(text)])]


def toggled(parts: Sequence[str], term: str, rivals: Collection[str] = ()) -> str:
    """Write a query with a term added in place of its rivals, or without it if it is there."""
    others = [part for part in parts if part != term and part not in rivals]
    return " ".join(others if term in parts else [*others, term])
