"""The names under which the committee gets a paper's files."""

import re

from conference.models import Conference, Document


def neutral_name(conference: Conference, document: Document) -> str:
    """Return the file name under which the committee gets a document's PDF.

    It has nothing of the uploaded file's name, and nothing that a file system would read as a path.
    """
    return f"{_stem(conference, document.identifier)}.pdf"


def neutral_name_in(conference: Conference, paper: str, key: str, number: int, ending: str) -> str:
    """Return the same for the file in a field. `number` is that of the author whom it is about."""
    return f"{_stem(conference, paper)}-{key}{f'-{number}' if number else ''}.{ending}"


def _stem(conference: Conference, paper: str) -> str:
    safe = re.sub(r"[^\w.-]", lambda sign: f"%{ord(sign[0]):02x}", paper)
    return f"{conference.slug}-{safe}"
