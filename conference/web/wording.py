"""Have a page call papers what its conference calls them, as Django has it use a language.

Templates write `{{ noun }}`, and pass a text that comes from Python through `|worded`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from django import template
from django.http import HttpRequest

from conference.models import Conference
from conference.rules import nouns

register = template.Library()
_noun = ContextVar[str]("noun", default=Conference.Noun.PAPER.value)


@contextmanager
def of(conference: Conference) -> Iterator[None]:
    earlier = _noun.set(conference.noun)
    try:
        yield
    finally:
        _noun.reset(earlier)


def context(request: HttpRequest | None = None) -> dict[str, str]:
    noun = _noun.get()
    return {"noun": noun, "nouns": f"{noun}s", "Noun": noun.title(), "Nouns": f"{noun.title()}s"}


@register.filter(is_safe=True)
def worded(text: Any) -> str:
    return nouns.reworded(str(text), _noun.get())
