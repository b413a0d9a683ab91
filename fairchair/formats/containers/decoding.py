"""Turn a file's bytes into text."""

import codecs
import re
from typing import NamedTuple

from fairchair.core.errors import InputError
from fairchair.core.wording import quoted

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Windows-1252 (Western European)",
    "cp1250": "Windows-1250 (Central European)",
    "cp1251": "Windows-1251 (Cyrillic)",
    "mac-roman": "Mac Roman",
    "cp932": "Shift JIS (Japanese)",
    "gb18030": "GB18030 (Chinese)",
}
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class Decoded(NamedTuple):
    text: str
    encoding: str
    is_guess: bool

    @property
    def notes(self) -> list[str]:
        note = (
            f"The file is not UTF-8, and is taken to be {name_of(self.encoding)}. "
            "If the accents in names are wrong, choose another encoding, or save it as UTF-8."
        )
        return [note] if self.is_guess else []


def decode(content: bytes, encoding: str = "") -> Decoded:
    """Turn a file's bytes into text, in the given encoding or else in the likeliest.

    Raise InputError for something that is not text, or not in that encoding.
    """
    import chardet

    codec = (
        encoding
        or chardet.detect(
            content,
            include_encodings={*_UNICODE, *ENCODINGS},
            max_bytes=len(content) + 1,
            compat_names=False,
        )["encoding"]
    )
    if codec is None:
        raise InputError("This is not a CSV, TSV, XLSX, XLS, ODS or JSON file.")
    try:
        text = content.decode(codec)
    except UnicodeError:
        cause = f"The text is damaged, or is not {name_of(codec)}. Choose another encoding."
        raise InputError(cause, option="encoding") from None
    except (LookupError, ValueError):
        cause = f"{quoted(codec)} is not an encoding, as utf-8 and cp1252 are."
        raise InputError(cause, option="encoding") from None
    text = storable(text.lstrip("\ufeff").rstrip("\x1a"))
    return Decoded(text, codecs.lookup(codec).name, not encoding and codec not in _UNICODE)


def name_of(encoding: str) -> str:
    """Name an encoding as people know it."""
    family = re.sub("-(?:sig|le|be)$", "", encoding.replace("ascii", "utf-8"))
    return ENCODINGS.get(family, encoding)


def storable(text: str) -> str:
    """Drop NUL and lone surrogates, which databases refuse."""
    return _UNSTORABLE.sub("", text)
