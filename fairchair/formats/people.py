"""Lists of people as they are typed: Ada Lovelace <ada@example.org> (Analytical Society)."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

ADDRESS = re.compile(r"(?<![^\s<>,;\"()])[^\s<>,;\"()@]+@[^\s<>,;\"()]+")
_SEPARATOR = re.compile(r"[\n;,()]|\s(?:and|&)\s")


class Person(NamedTuple):
    name: str = ""
    email: str = ""
    affiliation: str = ""

    def __str__(self) -> str:
        email, place = self.email, self.affiliation
        return " ".join(filter(None, [self.name, email and f"<{email}>", place and f"({place})"]))


def write_people(people: Iterable[Person]) -> str:
    return "\n".join(map(str, people))


def read_people(text: str) -> list[Person]:
    """A line, a semicolon or "and" parts two people. So does a comma, except in "Lovelace, Ada"."""
    return [person for piece in _pieces(text) if any(person := _person(piece))]


def _pieces(text: str) -> Iterator[str]:
    start = depth = 0
    for match in _SEPARATOR.finditer(text):
        mark, piece = match[0], text[start : match.start()]
        if mark in "()":
            depth = max(0, depth + (1 if mark == "(" else -1))
        elif mark == "\n" or (not depth and (mark != "," or _is_whole(piece))):
            yield piece
            start, depth = match.end(), 0
    yield text[start:]


def _is_whole(piece: str) -> bool:
    return len(piece.split()) != 1 or "@" in piece


def _person(piece: str) -> Person:
    address = ADDRESS.search(piece)
    rest = re.sub(r'[<>"]', " ", piece.replace(address[0], " ") if address else piece)
    name, _, affiliation = rest.partition("(")
    return Person(
        " ".join(name.split()),
        address[0].lower() if address else "",
        " ".join(affiliation.strip().removesuffix(")").split()),
    )
