"""Conflicts that a paper's authors and a member's details suggest."""

import re
import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, islice
from typing import Any, NamedTuple

from conference import policy
from conference.models import Document, Member
from conference.policy import Right
from fairchair.formats.people import read_people

AUTHOR = "Seems to be an author"
COLLABORATOR = "Names an author as a collaborator"
COLLEAGUE = "Shares an institution with an author"
REASONS = (AUTHOR, COLLABORATOR, COLLEAGUE)  # from the strongest
Words = tuple[str, ...]  # names, addresses or places

# Sharing one of these says nothing of where two people work. They are named without their ending.
WEBMAIL = frozenset(
    {"126", "139", "163", "aol", "daum", "duck", "fastmail", "foxmail", "free", "gmail", "gmx"}
    | {"googlemail", "hanmail", "hey", "hotmail", "icloud", "laposte", "libero", "live", "mac"}
    | {"mail", "mailbox", "me", "msn", "naver", "orange", "outlook", "pm", "posteo", "proton"}
    | {"protonmail", "qq", "rediffmail", "seznam", "sina", "sohu", "t-online", "tuta", "tutanota"}
    | {"web", "yahoo", "yandex", "yeah", "ymail", "zoho", "acm", "ieee"}
)
_WORD = re.compile(r"\w+")
_UNDER_A_COUNTRY = {"ac", "co", "com", "edu", "gov", "net", "or", "org", "res"}


class Suggestion(NamedTuple):
    document: Document
    member: Member
    reason: str


def _words(text: str) -> str:
    """Normalise a name, so that names compare equal whatever their accents, case and order."""
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text)
        text = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(sorted(set(_WORD.findall(text.casefold())) - {"of", "the"}))


def _organisation(email: str) -> str:
    """Return the domain of an address's organisation, or "" for webmail.

    cs.example.ac.uk and example.ac.uk are one place.
    """
    labels = email.rpartition("@")[2].split(".")
    is_nested = len(labels) > 2 and len(labels[-1]) == 2 and labels[-2] in _UNDER_A_COUNTRY
    kept = labels[-3 if is_nested else -2 :]
    return "" if kept[0] in WEBMAIL else ".".join(kept)


def _people(text: str) -> list[tuple[str, str, str]]:
    return [(_words(name), email, _words(place)) for name, email, place in read_people(text)]


@lru_cache(maxsize=2**14)
def _words_of_member(email: str, name: str, institution: str, collaborators: str) -> list[Words]:
    """Return what an author would have in common with a member, for each of the reasons."""
    named = tuple(word for *both, _ in _people(collaborators) for word in both)
    return [(email, _words(name)), named, (_organisation(email), _words(institution))]


@lru_cache(maxsize=2**15)  # as reading the lists of authors is most of the work
def _words_of_authors(authors: str) -> tuple[Words, Words]:
    """Return the authors' names and addresses, and then their places."""
    people = _people(authors)
    persons = (word for name, email, _ in people for word in (email, name))
    places = (word for _, email, place in people for word in (_organisation(email), place))
    return tuple(filter(None, persons)), tuple(filter(None, places))


class Suggestions(Sequence[Suggestion]):
    """The likely conflicts, for a chair to look at. None is a conflict until a person says so.

    They are counted as sets of members, each the bits of a number, since one university's event
    has millions. Only those that are shown become objects.
    """

    def __init__(self, viewer: Member) -> None:
        policy.require(viewer, Right.MATCH_REFEREES)
        self._viewer = viewer
        self._members: list[str] = []  # by identifier, which is quicker to read than a key
        self._with_word = [defaultdict[str, int](int) for _ in REASONS]
        details = ("identifier", "email", "name", "institution", "collaborators")
        for place, (name, *own) in enumerate(policy.visible_members(viewer).values_list(*details)):
            self._members.append(name)
            for with_word, words in zip(self._with_word, _words_of_member(*own), strict=True):
                for word in words:
                    with_word[word] |= 1 << place
        places = {name: place for place, name in enumerate(self._members)}
        self._settled: defaultdict[int, int] = defaultdict(int)
        for pairs in (policy.visible_conflicts(viewer), policy.visible_clearances(viewer)):
            for document, member in pairs.order_by().values_list("document", "member__identifier"):
                if member in places:
                    self._settled[document] |= 1 << places[member]
        documents = policy.managed_documents(viewer).exclude(authors="")
        self._papers = list(documents.values_list("pk", "authors"))
        counts = (sum(map(int.bit_count, self._about(*each).values())) for each in self._papers)
        self._starts = list(accumulate(counts, initial=0))

    def _about(self, document: int, authors: str) -> dict[str, int]:
        """Return one document's suggested members, each under their strongest reason."""
        persons, places = _words_of_authors(authors)
        found, taken = {}, self._settled.get(document, 0)
        for reason, with_word, words in zip(
            REASONS, self._with_word, (persons, persons, places), strict=True
        ):
            members = 0
            for word in with_word.keys() & words:
                members |= with_word[word]
            if members:
                found[reason], taken = members & ~taken, taken | members
        return found

    def __len__(self) -> int:
        return self._starts[-1]

    def __getitem__(self, index: Any) -> Any:
        if isinstance(wanted := range(len(self))[index], int):
            return self[wanted : wanted + 1][0]
        first = bisect_right(self._starts, wanted.start) - 1
        skipped = wanted.start - self._starts[first]
        found = list(islice(self._from(first), skipped, skipped + len(wanted)))
        documents = policy.managed_documents(self._viewer).in_bulk({key for key, _, _ in found})
        named = policy.visible_members(self._viewer).filter(identifier__in={n for _, n, _ in found})
        members = {member.identifier: member for member in named}
        return [
            Suggestion(documents[document], members[member], reason)
            for document, member, reason in found
            if document in documents and member in members
        ]

    def _from(self, first: int) -> Iterator[tuple[int, str, str]]:
        for document, authors in self._papers[first:]:
            for reason, members in self._about(document, authors).items():
                for bit in re.finditer("1", f"{members:b}"[::-1]):
                    yield document, self._members[bit.start()], reason
