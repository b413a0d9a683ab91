"""The keys of fields and decisions, which addresses, searches and programs know them by."""

import re
from collections.abc import Collection
from itertools import count

from django.utils.text import slugify

from fairchair.core.errors import InputError
from fairchair.core.wording import quoted

_KEY = re.compile(r"[a-z][a-z0-9_-]{0,39}")


def chosen(given: str, label: str, taken: Collection[str]) -> str:
    """Check a key that was given, or else make a free one from the label."""
    if not given:
        stem = slugify(label).replace("-", "_").lstrip("0123456789_")[:30].rstrip("_") or "own"
        numbered = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
        return next(key for key in numbered if key not in taken)
    if not _KEY.fullmatch(given):
        cause = "A key has up to 40 small letters, digits, _ and -, and starts with a letter."
        raise InputError(cause, option="key")
    if given in taken:
        raise InputError(f"The key {quoted(given)} is taken. Choose another.", option="key")
    return given
