"""Take the tables and the PDFs out of an exported file."""

import zipfile
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

from django.core.files import File

from fairchair.core.errors import InputError
from fairchair.formats.containers import limits
from fairchair.formats.containers.workbooks import ZIP_SIGNATURES
from fairchair.formats.pdf import Pdf
from fairchair.site.transfer.tables import FORMAT, TABLES_IN_ZIP, VERSION, pdf_in_zip

_NO_EXPORT = "This is not an export of a whole fairchair conference."
_MEGABYTES = limits.MOST_BYTES // 10**6


@dataclass(frozen=True)
class ExportFile:
    file: "File[bytes]"
    any_size: bool  # for the site's operator

    def tables(self) -> dict[str, Any]:
        self._check_size("The file", self.file.size)
        if self._is_zip():
            with self._opened() as archive:
                content = self._member(archive, _folder(archive) + TABLES_IN_ZIP)
        else:
            content = self._content()
        data = limits.load_json(content, "", any_size=self.any_size)
        if not isinstance(data, dict) or data.get("format") != FORMAT:
            raise InputError(_NO_EXPORT)
        if not isinstance(data.get("version"), int) or data["version"] < 1:
            raise InputError("The export is damaged: its version is not a whole number above 0.")
        if data["version"] > VERSION:
            raise InputError("A newer version of fairchair made this export. Upgrade first.")
        return data

    def pdfs(self, rows: list[Any]) -> Iterator[Pdf]:
        """Yield the PDF of each unsaved PaperFile, one at a time to spare memory."""
        if not rows:
            return
        if not self._is_zip():
            raise InputError("The PDFs that it lists are not with it. Send the whole zip.")
        with self._opened() as archive:
            folder = _folder(archive)
            for position, row in enumerate(rows):
                name = folder + pdf_in_zip(position)
                pdf = Pdf(row.name, self._member(archive, name), row.pages, row.metadata)
                if pdf.sha256 != row.sha256:
                    raise InputError(f"{name} is not the file that was exported.")
                yield pdf

    def _member(self, archive: zipfile.ZipFile, name: str) -> bytes:
        try:
            member = archive.getinfo(name)
        except KeyError:
            raise InputError(f"{name} is missing from the zip.") from None
        self._check_size(name, member.file_size)
        return limits.unzip(archive, member, member.file_size + 1)

    def _check_size(self, name: str, size: int) -> None:
        if size > limits.MOST_BYTES and not self.any_size:
            raise InputError(
                f"{name} is over {_MEGABYTES} MB. The site's operator can import a larger export "
                "with `fairchair import-conference`."
            )

    def _content(self, most: int = -1) -> bytes:
        self.file.seek(0)
        return bytes(self.file.read(most))

    def _is_zip(self) -> bool:
        return self._content(4).startswith(ZIP_SIGNATURES)

    def _opened(self) -> AbstractContextManager[zipfile.ZipFile]:
        if self.any_size:
            return limits.open_trusted_zip(self.file)
        return limits.open_zip(self._content())


def _folder(archive: zipfile.ZipFile) -> str:
    """Return the folder of the zip that holds the export.

    A browser may unpack the download, and zipping it again puts it in a folder.
    """
    found = [name for name in archive.namelist() if name.rpartition("/")[2] == TABLES_IN_ZIP]
    if len(found) != 1:
        raise InputError(_NO_EXPORT)
    return found[0].removesuffix(TABLES_IN_ZIP)
