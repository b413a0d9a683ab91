"""Tell whether what someone saw still holds, and if not, what has changed."""

import base64
import hashlib
import json
from collections.abc import Mapping
from typing import Any

from fairchair.core.errors import InputError
from fairchair.core.wording import counted, listed

Facts = Mapping[str, Any]  # what a preview rests on, each under a name that its reader knows

_NAME, _VALUE = 5, 7  # characters of a mark, for each fact
_json = json.JSONEncoder(sort_keys=True, default=str).encode


class StaleVersionError(Exception):
    """Raised for a save that would overwrite what its sender has not seen."""

    def __init__(self) -> None:
        super().__init__("This was saved from somewhere else since you loaded it. Load it again.")


class StalePreviewError(InputError):
    def __init__(self, difference: str) -> None:
        cause = f"Something has changed since the preview, so nothing was done. {difference}"
        super().__init__(cause, option="seen")


def digest(value: Any, length: int = 12) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(_json(value).encode()).digest())[
        :length
    ].decode()


def mark(facts: Facts) -> str:
    """Condense facts into the text that a preview hands out as `seen`."""
    return "." + "".join(sorted(digest(n, _NAME) + digest(v, _VALUE) for n, v in facts.items()))


def check(seen: str, facts: Facts) -> None:
    """Refuse, naming the difference, unless the facts are as marked. No mark means no preview."""
    if not seen or seen == mark(facts):
        return
    was, changed, new = _unpacked(seen), [], []
    for name, value in facts.items():
        if (earlier := was.pop(digest(name, _NAME), None)) is None:
            new.append(name)
        elif earlier != digest(value, _VALUE):
            changed.append(name)
    parts = [f"Changed: {listed(changed)}."] * bool(changed) + [f"New: {listed(new)}."] * bool(new)
    parts += [f"{counted(len(was), 'item')} dropped out."] * bool(was)
    raise StalePreviewError(" ".join([*parts, "Look at it again."]))


def has_changed(seen: str, name: str, value: Any) -> bool:
    """Tell whether a mark holds this fact with another value."""
    return _unpacked(seen).get(digest(name, _NAME)) not in (None, digest(value, _VALUE))


def _unpacked(seen: str) -> dict[str, str]:
    starts = range(1, len(seen), _NAME + _VALUE)
    return {seen[at : at + _NAME]: seen[at + _NAME : at + _NAME + _VALUE] for at in starts}


def expect(seen: str | None, now: object, difference: str) -> None:
    """Refuse a button from a page that showed another value. None means that none was shown."""
    if seen not in (None, str(now)):
        raise InputError(f"{difference} Nothing was done, so look at it again.", option="seen")
