"""Text as it is searched, in which case, accents and spacing never matter."""

import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f\u00ad]")  # and soft hyphens
# Letters that Unicode does not take apart, and marks that a keyboard lacks.
_PLAINER = str.maketrans(
    dict(zip("øłđðħı’‘ʼ“”‐–—", "olddhi'''\"\"---", strict=True)) | {"æ": "ae", "œ": "oe"}
)


def folded(text: str) -> str:
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
        text = unicodedata.normalize("NFC", _ACCENTS.sub("", letters).translate(_PLAINER))
    return " ".join(text.lower().split())
