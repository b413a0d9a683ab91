"""Write a conference's export."""

import json
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import islice
from typing import Any

from conference import policy
from conference.models import Conference, Member, PaperFile, database
from conference.policy import Right
from conference.services.locks import as_of_now, catch_up
from fairchair.formats.containers.archives import zip_chunks
from fairchair.site.columns import Odd, as_text
from fairchair.site.transfer.positions import Positions
from fairchair.site.transfer.tables import (
    FORMAT,
    SETTINGS,
    TABLES_IN_ZIP,
    VERSION,
    ExportedTable,
    exported_tables,
    pdf_in_zip,
)

BATCH = 500


class Export:
    """All that a chair may see, as of one moment. The right is checked at once."""

    def __init__(self, viewer: Member, *, with_pdfs: bool) -> None:
        policy.require(viewer, Right.EXPORT)
        self._viewer, self._with_pdfs = viewer, with_pdfs
        # These are known once the tables are written.
        self.hidden: set[str] = set()
        self.pdfs: list[PaperFile] = []
        self.pdfs_done = 0

    def __iter__(self) -> Iterator[bytes]:
        return zip_chunks(self._members()) if self._with_pdfs else self._tables()

    def _members(self) -> Iterator[tuple[str, Iterable[bytes]]]:
        yield TABLES_IN_ZIP, self._tables()
        for position, file in enumerate(self.pdfs):
            yield pdf_in_zip(position), file.chunks()
            self.pdfs_done += 1

    def _tables(self) -> Iterator[bytes]:
        with _between_operations(self._viewer) as viewer, closing(Positions()) as positions:
            self.hidden = policy.hidden_identifiers(viewer)
            pieces = _pieces(viewer, positions, self._with_pdfs)
            yield from iter(lambda: "".join(islice(pieces, BATCH)).encode(), b"")
            if self._with_pdfs:
                self.pdfs = list(exported_tables()["pdfs"].rows(viewer).only("content"))


def export(viewer: Member, *, with_pdfs: bool) -> Iterator[bytes]:
    """Stream all that a chair may see. The right is checked at once, and not at the first chunk."""
    return iter(Export(viewer, with_pdfs=with_pdfs))


@contextmanager
def _between_operations(viewer: Member) -> Iterator[Member]:
    """Read as of a moment at which no operation is half saved, and yield the viewer as of then."""
    while True:
        catch_up(viewer.conference_id)
        with database.snapshot():
            conference = Conference.objects.get(pk=viewer.conference_id)
            if conference.series is None:
                yield as_of_now(viewer, conference, Right.EXPORT)
                return


def _pieces(viewer: Member, positions: Positions, with_pdfs: bool) -> Iterator[str]:
    settings = {name: getattr(viewer.conference, name) for name in SETTINGS}
    yield _json({"format": FORMAT, "version": VERSION, "conference": settings})[:-1]
    tables = exported_tables()
    referred_to = {link.related_model for table in tables.values() for link in table.links}
    for name, table in tables.items():
        yield f',\n"{name}": ['
        is_left_out = table.model is PaperFile and not with_pdfs
        rows = () if is_left_out else _rows(viewer, table, positions)
        for position, (key, row) in enumerate(rows):
            if table.model in referred_to:
                positions.note(table.model, key, position)
            yield f"{',' if position else ''}\n{_json(row)}"
        yield "]"
    yield "}\n"


def _rows(viewer: Member, table: ExportedTable, positions: Positions) -> Iterator[tuple[Any, Any]]:
    """Yield each row's key, and the row with positions for its links."""
    names, links = [field.name for field in table.columns.values()], table.links
    withhold = table.export.withhold(viewer) if table.export.withhold else dict
    selected = [table.export.computed.get(name, name) for name in names]
    for key, *values in table.rows(viewer).values_list("pk", *selected).iterator(BATCH):
        row = withhold(dict(zip(names, values, strict=True)))
        for link in links:
            if row[link.name] is not None:
                row[link.name] = positions.of(link.related_model, row[link.name])
        # A row that hangs on something hidden is left out.
        if all(link.null or row[link.name] is not None for link in links):
            yield key, dict(zip(table.columns, row.values(), strict=True))


def _plain(odd: Odd) -> str:
    return as_text(zlib.compress(odd) if isinstance(odd, bytes | memoryview) else odd)


_json = json.JSONEncoder(default=_plain, ensure_ascii=False).encode
