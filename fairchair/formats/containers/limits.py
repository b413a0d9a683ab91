"""Limits on the size of a file, and readers of zip and JSON that keep to them.

Each limit lies well above real use, and is checked before the work.
"""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from fairchair.core.errors import InputError
from fairchair.formats.containers.decoding import decode

MOST_BYTES = 100_000_000
MOST_REVIEWS = 1_000_000
MOST_ROWS = 1_048_576  # as in Excel
MOST_COLUMNS = 16_384  # as in Excel
MOST_CELLS = 20_000_000
MOST_OBJECTS = 5_000_000  # in JSON
MOST_XML_CELLS = 5_000_000
MOST_SHEETS = 1_000  # also the files in a zip
MOST_UNPACKED = 500_000_000
MOST_DEPTH = 50

# Real files unpack to 5 to 50 times their size. Small ones may exceed that harmlessly.
_MOST_EXPANSION = 200
_HARMLESS_SIZE = 10_000_000
_ESCAPE = re.compile(
    r"(\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2})|\\u0000|\\ud[89a-f][0-9a-f]{2}", re.I
)


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(f"The file is larger than the limit of {MOST_BYTES // 10**6} MB.")


def check_count(count: int, most: int, things: str) -> None:
    if count > most:
        raise InputError(f"The file is too large: the limit is {most:,} {things}.")


def check_shape(rows: int, columns: int) -> None:
    if rows > MOST_ROWS:
        raise InputError(f"The file has too many rows: the limit is {MOST_REVIEWS:,} reviews.")
    check_count(columns, MOST_COLUMNS, "columns")
    check_count(rows * columns, MOST_CELLS, "cells")


@contextmanager
def open_zip(content: bytes) -> Iterator[zipfile.ZipFile]:
    """Open a zip that unpacks to a sensible size. Damage met while reading it is InputError."""
    # Counted on the raw bytes, because opening builds an object for every entry.
    check_count(content.count(b"PK\x01\x02"), 10 * MOST_SHEETS, "files in a zip")
    with open_trusted_zip(io.BytesIO(content)) as archive:
        most = min(MOST_UNPACKED, max(_HARMLESS_SIZE, _MOST_EXPANSION * len(content)))
        if unpacked_size(archive) > most:
            raise InputError(f"The file is too large: it unpacks to more than {most // 10**6} MB.")
        yield archive


@contextmanager
def open_trusted_zip(file: IO[bytes]) -> Iterator[zipfile.ZipFile]:
    """Open a zip of any size, for a file that the site's operator names.

    Damage met while reading it is InputError, as with `open_zip`.
    """
    try:
        with zipfile.ZipFile(file) as archive:
            _check_members(archive)
            yield archive
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OSError):
        raise InputError("The file is damaged or cut short. Download it again.") from None


def _check_members(archive: zipfile.ZipFile) -> None:
    for member in archive.infolist():
        if member.flag_bits & 1:
            raise InputError("The file is protected by a password. Save a copy without one.")
        # Python can stop only these two methods part of the way through.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError("The zip is packed in an unusual way. Unpack it and use its content.")


def unpacked_size(archive: zipfile.ZipFile) -> int:
    return sum(member.file_size for member in archive.infolist())


def unzip(archive: zipfile.ZipFile, member: zipfile.ZipInfo, most: int = MOST_BYTES) -> bytes:
    """Unpack the start of a member, and never more than it claims to hold."""
    with archive.open(member) as stream:
        return stream.read(min(most, member.file_size + 1))


def load_json(content: bytes, name: str, *, any_size: bool = False) -> Any:
    """Parse JSON of bounded size and depth. Its strings hold no NUL and no lone surrogate."""
    try:
        if not any_size:
            check_size(len(content))
        return parse_json(decode(content).text)
    except InputError as error:
        raise InputError(error.cause, source=name) from None
    except MemoryError:
        raise InputError("The file is too large for the memory at hand.", source=name) from None


def parse_json(text: str) -> Any:
    """Parse JSON text, refusing any that is too large or too deeply nested.

    NaN and Infinity, which JSON does not have, come out as text.
    """
    check_count(text.count(","), MOST_CELLS, "values")
    check_count(text.count("[") + text.count("{"), MOST_OBJECTS, "objects and lists")
    too_deep = InputError(f"The JSON is nested more than {MOST_DEPTH} levels deep.")
    try:
        data = json.loads(_ESCAPE.sub(r"\1", text), parse_constant=str, strict=False)
    except json.JSONDecodeError as error:
        raise InputError(
            f"The JSON is damaged or cut short at line {error.lineno}, column {error.colno}."
        ) from None
    except ValueError:
        raise InputError("The JSON holds a number with thousands of digits.") from None
    except RecursionError:
        raise too_deep from None
    level = [data]
    for _ in range(MOST_DEPTH):
        level = [child for node in level for child in _nested_in(node)]
    if level:
        raise too_deep
    return data


def _nested_in(node: Any) -> list[Any]:
    children = node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
    return [child for child in children if isinstance(child, dict | list)]


def content_of(path: Path) -> bytes:
    """Read a file that is within the limit, or raise InputError with its name."""
    source = path.name or str(path)
    try:
        size = path.stat().st_size
        check_size(size)
        with path.open("rb") as file:  # a pipe reports no size, and may never end
            return file.read((size or MOST_BYTES) + 1)
    except OSError as error:
        raise InputError(f"The file cannot be opened: {error.strerror}.", source=source) from None
    except InputError as error:
        raise InputError(error.cause, source=source) from None
