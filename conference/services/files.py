"""Papers' files. A file is stored before its row commits, and deleted after its row goes.

In between, a mark in the storage names it, so that `sweep` can find what a crash has left.
"""

import re
import uuid
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import DatabaseError, transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from conference.models import PaperFile, StepFile
from fairchair.core.errors import InputError
from fairchair.formats.attachments import read_attachment
from fairchair.formats.pdf import Pdf, read_pdf

LONGEST_IN_HAND = timedelta(days=1)
_MARK = re.compile(r"(?P<time>[0-9]+)-(?:[0-9a-f]{2})+-[0-9a-f]{8}")


def checked(file: "File[bytes]", *, megabytes: int, pages: int | None = None) -> Pdf:
    return read_pdf(_content(file, megabytes, "file"), file.name or "", most_pages=pages)


def attached(file: "File[bytes]", types: Collection[str], megabytes: int, *, option: str) -> Pdf:
    return read_attachment(_content(file, megabytes, option), file.name or "", types, option=option)


def _content(file: "File[bytes]", megabytes: int, option: str) -> bytes:
    if file.size > megabytes * 10**6:
        cause = f"It has {file.size / 10**6:.1f} MB, and the limit is {megabytes} MB."
        raise InputError(cause, source=file.name or "", option=option)
    file.seek(0)
    return bytes(file.read())


@contextmanager
def stored(pdfs: Iterable[Pdf | None]) -> Iterator[list[PaperFile | None]]:
    """Store PDFs, outside any lock, and yield their unsaved rows.

    A file whose row the block leaves unsaved is deleted.
    """
    rows: list[PaperFile | None] = []
    marks: list[str] = []
    try:
        for pdf in pdfs:
            rows.append(_store(pdf, marks) if pdf else None)
        yield rows
    finally:
        with suppress(DatabaseError):  # whether they were saved is unknown, so the files stay
            for mark in marks:
                _settle(mark)


def _store(pdf: Pdf, marks: list[str]) -> PaperFile:
    key = uuid.uuid4().hex
    marks.append(_mark(name := f"papers/{key[:2]}/{key}.pdf"))
    return PaperFile(
        content=default_storage.save(name, ContentFile(pdf.content)),
        name=pdf.name,
        size=len(pdf.content),
        pages=pdf.pages,
        sha256=pdf.sha256,
        metadata=pdf.metadata,
    )


def keep_for_a_day(file: "File[bytes]") -> dict[str, str]:
    """Store a file that no row will own, and so `sweep` deletes. Return its name and its mark."""
    mark = _mark(name := f"exports/{uuid.uuid4().hex}")
    return {"file": default_storage.save(name, file), "mark": mark}


def let_go(mark: str) -> None:
    """Delete a file that was kept for a day, once the transaction commits."""
    _after_commit(_settle, mark)


def delete_after_commit(files: QuerySet[PaperFile] | QuerySet[StepFile]) -> None:
    """Delete these rows' files from the storage once the transaction commits.

    For a service that is about to delete these rows.
    """
    for name in files.values_list("content", flat=True):
        _after_commit(_settle, _mark(name))


def sweep() -> None:
    """Delete the files that were marked long ago, and that no row owns.

    No unmarked file is ever touched, so a site with the wrong database deletes nothing.
    """
    folder, long_ago = _folder_of_marks(), (timezone.now() - LONGEST_IN_HAND).timestamp()
    with suppress(FileNotFoundError):
        for mark in default_storage.listdir(folder)[1]:
            if (found := _MARK.fullmatch(mark)) and int(found["time"]) < long_ago:
                _settle(f"{folder}/{mark}")


def _folder_of_marks() -> str:
    """Name a folder that is this site's own, should another use the same storage."""
    return f"in-hand/{salted_hmac(__name__, 'marks').hexdigest()[:16]}"


def _mark(name: str) -> str:
    mark = f"{timezone.now().timestamp():.0f}-{name.encode().hex()}-{uuid.uuid4().hex[:8]}"
    return default_storage.save(f"{_folder_of_marks()}/{mark}", ContentFile(b""))


def _settle(mark: str) -> None:
    """Delete a marked file unless a row owns it, and then the mark, once that row has committed."""
    name = bytes.fromhex(mark.rsplit("-", 2)[1]).decode()
    # In this order, as a file passes from its step to its paper.
    if any(owner.objects.filter(content=name).exists() for owner in (StepFile, PaperFile)):
        _after_commit(default_storage.delete, mark)
    else:
        default_storage.delete(name)
        default_storage.delete(mark)


def _after_commit(tidy: Callable[[str], None], mark: str) -> None:
    """Tidy up once the change is safe. A failure is only logged, and left to the sweep."""
    transaction.on_commit(lambda: tidy(mark), robust=True)  # Django cannot log a failed `partial`
