"""Write a zip piece by piece, in bounded memory."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any


class _Pipe(io.RawIOBase):
    def __init__(self) -> None:
        self._pieces: list[bytes] = []

    def write(self, piece: Any) -> int:
        self._pieces.append(bytes(piece))
        return len(piece)

    def drained(self) -> bytes:
        pieces, self._pieces = self._pieces, []
        return b"".join(pieces)


def zip_chunks(files: Iterable[tuple[str, Iterable[bytes]]]) -> Iterator[bytes]:
    """Yield a zip of these files, piece by piece.

    Every file gets the same date, so the zip does not tell when each was made.
    """
    pipe = _Pipe()
    # A zip that is not deflated and gives its sizes late is unreadable to some tools.
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, chunks in files:
            archive.compresslevel = 0 if name.endswith(".pdf") else 1  # a PDF is packed already
            with archive.open(name, "w") as inside:
                for chunk in chunks:
                    inside.write(chunk)
                    yield pipe.drained()
            archive.getinfo(name).external_attr = 0o644 << 16
    yield pipe.drained()
