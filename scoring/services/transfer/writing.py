import base64
import json
import zlib
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from typing import Any

from conference import policy
from conference.models import (
    Member,
)
from scoring.models import Decision, Round
from scoring.services.transfer.tables import (
    FORMAT,
    SETTINGS,
    TABLES,
    VERSION,
    Keys,
)


def export(viewer: Member) -> Iterator[str]:
    """Stream all that a chair may see. The right is checked at once, and not at the first chunk."""
    policy.require_chair(viewer)
    pieces = _pieces(viewer)
    return iter(lambda: "".join(islice(pieces, 500)), "")


def _pieces(viewer: Member) -> Iterator[str]:
    settings = {field.name: getattr(viewer.conference, field.name) for field in SETTINGS}
    yield _json({"format": FORMAT, "version": VERSION, "conference": settings})[:-1]
    positions: Keys = {}
    rounds_without_run: set[int] = set()
    for name, table in TABLES.items():
        yield f',\n"{name}": ['
        known = positions[table.model] = {}
        names = [field.name for field in table.fields]
        links = [field for field in table.fields if field.is_relation]
        for pk, *values in table.visible(viewer).values_list("pk", *names).iterator():
            row = _outgoing(dict(zip(names, values, strict=True)), links, positions)
            if row is None:
                continue
            # What a closed run would tell stays closed with it.
            if table.model is Round and row["run"] is None:
                row |= {"top": None, "draw": None}
                rounds_without_run.add(len(known))
            if table.model is Decision and row["round"] in rounds_without_run:
                row |= {"rank": None, "is_override": False}
            yield f"{',' if known else ''}\n{_json(row)}"
            known[pk] = len(known)
        yield "]"
    yield "}\n"


def _outgoing(row: dict[str, Any], links: list[Any], positions: Keys) -> dict[str, Any] | None:
    for link in links:
        if row[link.name] is not None:
            row[link.name] = positions[link.related_model].get(row[link.name])
            if row[link.name] is None and not link.null:
                return None  # it hangs on something hidden
    return row


def _plain(odd: Any) -> str:
    if isinstance(odd, datetime):
        return odd.isoformat()
    return base64.b64encode(zlib.compress(bytes(odd))).decode()


_json = json.JSONEncoder(default=_plain, ensure_ascii=False).encode
