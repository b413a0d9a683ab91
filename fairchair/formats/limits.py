"""How large a file may be. Every limit lies well above real use, and is checked before the work."""

import json
from typing import Any

from fairchair.core.errors import InputError

MOST_BYTES = 100_000_000
MOST_REVIEWS = 1_000_000


def load_json(content: bytes, name: str) -> Any:
    try:
        return json.loads(content)
    except (ValueError, RecursionError):
        raise InputError("The JSON is damaged.", source=name) from None
