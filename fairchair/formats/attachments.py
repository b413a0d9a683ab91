"""Check a file that goes with a paper, such as a supplement or a photograph."""

from collections.abc import Collection

from fairchair.core.errors import InputError
from fairchair.core.wording import listed
from fairchair.formats.pdf import Pdf, plain_name, read_pdf

_ALIKE = {"jpg": "jpeg", "jpeg": "jpg", "tif": "tiff", "tiff": "tif"}


def with_variants(types: Collection[str]) -> list[str]:
    """Add to some endings their other spellings, such as jpeg to jpg."""
    return [*types, *(_ALIKE[each] for each in types if each in _ALIKE)]


def ending_of(name: str, types: Collection[str], *, option: str) -> str:
    """Return the one of the allowed endings that a name has. Raise InputError if it has none."""
    if endings := [each for each in with_variants(types) if name.casefold().endswith(f".{each}")]:
        return max(endings, key=len)
    cause = f"Its name must end in one of {listed([f'.{each}' for each in types], 20)}."
    raise InputError(cause, source=name, option=option)


def read_attachment(content: bytes, name: str, types: Collection[str], *, option: str) -> Pdf:
    """Read a file of an allowed type. Only a PDF is looked into; any other has no pages."""
    name = plain_name(name)
    if ending_of(name, types, option=option) == "pdf":
        try:
            return read_pdf(content, name)
        except InputError as error:
            raise InputError(error.cause, source=name, option=option) from None
    if not content:
        raise InputError("The file is empty.", source=name, option=option)
    return Pdf(name, content, 0, "")
