"""Call a paper what its conference calls it: a paper, a talk or a proposal.

A page is rendered `in_the_words_of` its conference, much as Django activates a language.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from conference.models import Conference

_active = ContextVar[str]("noun", default=Conference.Noun.PAPER.value)
# What people have typed stands in quotation marks, and a placeholder in braces. Both stay.
_PAPER = re.compile(r"“[^”]*”|\{[^{}]*\}|(?<![\w/=:#@.-])([Pp])aper(?=s?(?![\w=@/-]|\.\w))")


def reworded(text: str, noun: str) -> str:
    """Put the noun in place of "paper" in a text of our own."""
    if noun == "paper":
        return text
    by_initial = {"p": noun, "P": noun.capitalize()}
    return _PAPER.sub(lambda found: by_initial.get(found[1], found[0]), text)


@contextmanager
def in_the_words_of(conference: Conference) -> Iterator[None]:
    earlier = _active.set(conference.noun)
    try:
        yield
    finally:
        _active.reset(earlier)


def worded(text: object) -> str:
    """Put a text of our own in the words of the page that is being rendered."""
    return reworded(str(text), _active.get())
