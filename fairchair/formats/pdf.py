"""Check a PDF, and read its number of pages and whom its metadata names."""

import hashlib
import html
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from pypdf import PdfReader

from fairchair.core.errors import InputError
from fairchair.core.wording import counted
from fairchair.formats.containers.decoding import storable
from fairchair.formats.people import Person

LONGEST_METADATA = 20_000
WORTH_COUNTING = 500  # pages over the limit
_XML_TEXT = re.compile(r">([^<]+)<|=\"([^\"]*)\"")


class Pdf(NamedTuple):
    name: str
    content: bytes
    pages: int
    metadata: str

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.content).hexdigest()


def plain_name(name: str) -> str:
    """Return a file's name as it can be stored and shown."""
    return "".join(filter(str.isprintable, storable(name)))[-255:]


def read_pdf(content: bytes, name: str, most_pages: int | None = None) -> Pdf:
    """Read a PDF. Raise InputError for one that is damaged, locked, empty or too long."""
    name = plain_name(name) or "paper.pdf"

    def refusal(cause: str) -> InputError:
        return InputError(cause, source=name, option="file")

    damaged = refusal("The PDF is damaged or cut short. Save it again.")
    if b"%PDF-" not in content[:1024]:
        raise refusal("This is not a PDF. Export the paper as one.")
    if b"%%EOF" not in content.rstrip(b"\0 \r\n")[-4096:]:
        raise damaged
    try:
        reader = PdfReader(io.BytesIO(content))
        is_locked = reader.is_encrypted and not reader.decrypt("")
        pages, metadata = (0, "") if is_locked else (_pages(reader, most_pages), _metadata(reader))
    except Exception:  # noqa: BLE001 (pypdf meets a damaged file with errors of every type)
        raise damaged from None
    if is_locked:
        raise refusal("The PDF is protected by a password. Save a copy without one.")
    if not pages:
        raise refusal("The PDF has no pages.")
    if most_pages and pages > most_pages:
        raise refusal(f"It has {counted(pages, 'page')}, and the limit is {most_pages}.")
    return Pdf(name, content, pages, metadata)


def _pages(reader: PdfReader, most: int | None) -> int:
    """Count the pages. A file that says it has far too many is believed, which is quick."""
    tree: Any = reader.root_object["/Pages"]
    stated = tree["/Count"] if "/Count" in tree else 0  # noqa: SIM401 (`get` follows no reference)
    is_far_over = most and isinstance(stated, int) and stated > most + WORTH_COUNTING
    return int(stated) if is_far_over else len(reader.pages)


def _metadata(reader: PdfReader) -> str:
    """Return the values of the information dictionary and of the XMP packet, one on each line."""
    fields: Mapping[str, object] = reader.metadata or {}
    values = [fields[key] for key in fields]
    texts = [v.decode(errors="replace") if isinstance(v, bytes) else str(v) for v in values if v]
    if packet := reader.root_object.get("/Metadata"):
        xml = getattr(packet.get_object(), "get_data", bytes)()[: 50 * LONGEST_METADATA]
        found = _XML_TEXT.findall(xml.decode(errors="replace"))
        texts += [html.unescape(text or attribute) for text, attribute in found]
    lines = dict.fromkeys(filter(None, map(str.strip, texts)))
    return storable("\n".join(lines))[:LONGEST_METADATA]


def _words(text: str) -> list[str]:
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall(r"[^\W\d_]+", bare.casefold())


def named_in(metadata: str, people: Iterable[Person]) -> list[Person]:
    """Return the people whose address or family name is in the metadata.

    Accents and case do not matter.
    """
    words, text = set(_words(metadata)), metadata.casefold()

    def is_named(person: Person) -> bool:
        name = _words(person.name.partition(",")[0])
        spellings = {*name[-1:], "".join(name), "".join([*(n[0] for n in name[:1]), *name[-1:]])}
        return bool(spellings & words) or bool(person.email and person.email in text)

    return list(filter(is_named, people))


SHORTEST_HEADLINE = 8  # letters, which leaves out an initial or a logo


class Opening(NamedTuple):
    title: str  # as the metadata gives it
    page: str
    headline: str  # the page's largest print, if any stands out


def opening_of(content: bytes, name: str) -> Opening:
    """Read a PDF's first page."""

    def note(text: str, cm: list[float], tm: list[float], font: object, size: float) -> None:
        if not (cm[1] or tm[1]):  # or it is turned, as a preprint server's stamp is
            by_size[round(abs(size * cm[3] * tm[3]))].append(text)

    read_pdf(content, name)
    by_size: defaultdict[int, list[str]] = defaultdict(list)
    try:
        reader = PdfReader(io.BytesIO(content))
        title = reader.metadata and reader.metadata.title
        page = reader.pages[0].extract_text(visitor_text=note)
    except Exception:  # noqa: BLE001 (as above)
        raise InputError("The PDF’s text cannot be read.", source=name, option="file") from None
    prints = (" ".join(by_size[size]) for size in sorted(by_size, reverse=True))
    worded = [text for text in prints if sum(map(str.isalpha, text)) >= SHORTEST_HEADLINE]
    texts = str(title or ""), page, worded[0] if worded[1:] else ""
    return Opening(*(storable(unicodedata.normalize("NFKC", text)) for text in texts))
