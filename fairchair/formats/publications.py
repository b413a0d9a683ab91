"""Read referees' publications: from BibTeX, PDFs, a table or pasted text, loose or in a zip."""

import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple
from unicodedata import normalize

from fairchair.core.errors import InputError
from fairchair.core.texts import words_of
from fairchair.core.wording import listed, quoted
from fairchair.formats import bibtex, pdf
from fairchair.formats.cells.formulas import restored
from fairchair.formats.cells.identifiers import identifier
from fairchair.formats.containers import limits, workbooks
from fairchair.formats.containers.archives import zip_chunks
from fairchair.formats.containers.decoding import decode, storable
from fairchair.formats.listings import (
    NO_LIST_HINTS,
    Found,
    ListHints,
    Listing,
    Vocabulary,
    chosen,
    table_in,
)
from fairchair.formats.people import ADDRESS
from fairchair.formats.reading import Skipped, errors_from

ROLES = ("referee", "title", "abstract")
LONGEST_TITLE, LONGEST_ABSTRACT = 500, 5000  # characters; the rest would say nothing new
MOST = 200_000
WORDS_OF_A_TITLE = 35  # at most
WORDS_OF_AN_OPENING = 250  # that stand for an abstract which has no heading

_PATTERNS = {
    "referee": "(?:referee|reviewer|(?:pc )?member)(?: (?:name|id))?",
    "email": "(?:(?:referee|reviewer|member) )?e ?mail(?: address)?",
    "title": "(?:(?:paper|publication|article|document) )?title",
    "abstract": "abstract(?: note)?|summary",
}
_TABLES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
_UNKNOWN = "This is not BibTeX, a PDF, a table or plain text."
_ENDING = re.compile(r"(?i)\.(?:bib(?:tex)?|pdf|txt|[ct]sv|xlsx?|ods|zip)$")
_HEADING = re.compile(r"(?i)^abstract\s*(?:[.:—–-]\s*|$)")
_AN_ABSTRACTS_START = re.compile(r"(?:We|This (?:paper|work|article)|In this) [a-z]")
_ABSTRACT = re.compile(
    r"(?is)^\W*abstract\b[\s.:—–-]*(.+?)"
    r"(?:^\W*(?:[1I]\W+)?(?:introduction|key ?words|index terms|ccs concepts)\b|\Z)",
    re.MULTILINE,
)


class Publication(NamedTuple):
    referee: str  # empty in someone's own list
    title: str
    abstract: str = ""
    row: int | None = None

    @property
    def key(self) -> str:
        return key_of(self.title)


def key_of(title: str) -> str:
    """Return what two spellings of one title have in common."""
    return " ".join(words_of(title))


def examine_publications(
    files: Iterable[tuple[str, bytes]],
    hints: ListHints = NO_LIST_HINTS,
    *,
    is_own: bool = False,
    most: int = MOST,
) -> Listing[Publication]:
    """Read each publication once. Unless the list `is_own`, each must say whose it is.

    A table does so in a column, and any other file by its name or its folder's.
    """
    listing, found = Listing[Publication](), dict[tuple[str, str], Publication]()
    for path, content in _unpacked(files):
        with errors_from(path.name, listing.sheets):
            entries = list(_read(path, content, hints, listing))
            if is_own and len(owners := {quoted(e.referee) for e in entries if e.referee}) > 1:
                raise InputError(
                    f"This has publications of {listed(sorted(owners))}. Send only yours."
                )
            for entry in entries:
                referee = "" if is_own else entry.referee or _owner(path, entry, listing)
                entry = entry._replace(referee=referee)
                if not entry.key:
                    listing.skipped.append(Skipped(entry.row, "It has no title."))
                elif first := found.get((referee, entry.key)):
                    listing.skipped.append(
                        Skipped(entry.row, f"{quoted(entry.title)} is repeated.")
                    )
                    found[referee, entry.key] = max(first, entry, key=lambda e: len(e.abstract))
                else:
                    found[referee, entry.key] = entry
            limits.check_count(len(found), most, "publications")
    if not found:
        raise InputError("There is no publication in this. Each needs a title.", option="file")
    listing.entries = list(found.values())
    return listing


def zipped(files: Iterable[tuple[str, bytes]]) -> bytes:
    """Put loose files and the contents of zips into one zip, which reads as they would."""
    numbered = enumerate(_unpacked(files))
    return b"".join(zip_chunks((f"{n}/{path}", [content]) for n, (path, content) in numbered))


def _unpacked(files: Iterable[tuple[str, bytes]]) -> Iterator[tuple[PurePosixPath, bytes]]:
    for name, content in files:
        inside = [(name, content)]
        if content.startswith(workbooks.ZIP_SIGNATURES):
            with errors_from(name), limits.open_zip(content) as archive:
                if not workbooks.is_workbook(archive):
                    members = (each for each in archive.infolist() if not each.is_dir())
                    inside = [(f"{name}/{m.filename}", limits.unzip(archive, m)) for m in members]
        for inner, own in inside:
            path = PurePosixPath(storable(inner).replace("\\", "/"))
            if not (path.name.startswith(".") or path.name.casefold() == "thumbs.db"):
                yield path, own


def _owner(path: PurePosixPath, entry: Publication, listing: Listing[Publication]) -> str:
    """Name whose file it is: by an address in its path, or else by a BibTeX file's own name."""
    names = [_ENDING.sub("", part) for part in reversed(path.parts)]
    if address := next(filter(ADDRESS.fullmatch, names), ""):
        return identifier(address, "referee")
    if path.suffix.casefold() == ".bib":
        return identifier(names[0], "referee")
    raise InputError(
        "it does not say whose publication this is. Give a table a column “referee”, or name "
        "the file or its folder after their address.",
        row=entry.row,
    )


def _read(
    path: PurePosixPath, content: bytes, hints: ListHints, listing: Listing[Publication]
) -> Iterable[Publication]:
    ending = path.suffix.casefold()
    if ending == ".pdf" or content.startswith(b"%PDF-"):
        return [_of_a_pdf(content, path.name)]
    if content.startswith((workbooks.XLS_SIGNATURE, *workbooks.ZIP_SIGNATURES)):
        return _of_a_table(content, hints, listing)
    if ending not in ("", ".txt", ".md", ".bib", ".bibtex", *_TABLES) and b"\0\0" in content:
        raise InputError(_UNKNOWN)
    decoded = decode(content, hints.encoding)
    text = re.sub(r"\r\n?", "\n", decoded.text)
    is_bibtex = ending == ".bib" or bibtex.ENTRY_START.search(text)
    if not is_bibtex and (ending in _TABLES or hints.columns or _has_a_header(text)):
        return _of_a_table(content, hints, listing)
    listing.encoding = decoded.encoding
    for note in decoded.notes:
        listing.note(note)
    if is_bibtex:
        return [_tidy("", e.title, e.abstract, e.line) for e in bibtex.entries_in(text)]
    if ending not in ("", ".txt", ".md") or re.match(r"\s*(?:[<{\[]|TY  -|%0 )", text):
        raise InputError(_UNKNOWN)
    return _of_a_text(text)


def _tidy(referee: str, title: str, abstract: str, row: int | None = None) -> Publication:
    title, abstract = (" ".join(normalize("NFC", text).split()) for text in (title, abstract))
    return Publication(referee, title[:LONGEST_TITLE], abstract[:LONGEST_ABSTRACT], row)


def _has_a_header(text: str) -> bool:
    cells = re.split(r"[\t,;|]", text.lstrip().partition("\n")[0].casefold())
    return any(re.fullmatch(_PATTERNS["title"], cell.strip(' "')) for cell in cells)


def _is_header(roles: Collection[str]) -> bool:
    return "title" in roles


def _of_a_table(
    content: bytes, hints: ListHints, listing: Listing[Publication]
) -> Iterator[Publication]:
    vocabulary = Vocabulary(_PATTERNS, ("title",), _is_header, lambda table: {})
    sheets = chosen(listing.sheets_of(content, hints), hints)
    tables = [table_in(sheet, vocabulary, hints) for sheet in sheets]
    if (found := next((each for each in tables if _is_header(each.columns)), None)) is None:
        raise tables[0].question("title", "A table of publications needs a column “title”.")
    if others := [quoted(e.table.sheet) for e in tables if e is not found and e.table.rows]:
        listing.note(f"No publications are taken from {listed(others, 12)}.")
    listing.account_for(found)
    return _rows(found, is_chosen="referee" in hints.columns)


def _rows(found: Found, *, is_chosen: bool) -> Iterator[Publication]:
    for row, record in found.records():
        who = (not is_chosen and record.get("email")) or record.get("referee", "")
        try:
            referee = identifier(address[0] if (address := ADDRESS.search(who)) else who, "referee")
        except InputError as error:
            raise InputError(error.cause, row=row) from None
        yield _tidy(referee, restored(record["title"]), restored(record.get("abstract", "")), row)


def _of_a_pdf(content: bytes, name: str) -> Publication:
    stated, page, headline = pdf.opening_of(content, name)
    page = re.sub(r"(?<=[a-z])-\n(?=[a-z])", "", page).strip()
    if not page:
        raise InputError(
            "The PDF has no text, as when it is scanned. Paste its title and abstract."
        )
    first, _, rest = page.partition("\n")
    first = headline if 0 < len(words_of(headline)) <= WORDS_OF_A_TITLE else first
    # Metadata often holds a file's name, or a template's title.
    title = stated if key_of(stated) and key_of(stated) in key_of(page) else first
    abstract = found[1] if (found := _ABSTRACT.search(page)) else rest
    return _tidy("", title, " ".join(abstract.split()[: WORDS_OF_AN_OPENING * (1 + bool(found))]))


def _of_a_text(text: str) -> list[Publication]:
    """Read titles, each perhaps with its abstract below it, however the lines are broken."""
    found: list[Publication] = []
    paragraphs = re.split(r"\n\s*\n", text.strip())
    for paragraph in paragraphs:
        lines = [line.strip() for line in paragraph.split("\n")]
        for piece in _pieces(lines, found, is_alone=len(paragraphs) == 1):
            if found and (_HEADING.match(piece) or _is_prose(piece)):
                abstract = f"{found[-1].abstract} {_HEADING.sub('', piece)}"
                found[-1] = _tidy("", found[-1].title, abstract)
            elif _is_prose(piece):
                raise InputError("Begin with a title, on a line of its own.")
            else:
                found.append(_tidy("", re.sub(r"(?i)^(?:title:|[-*•]|\d+[.)])\s+", "", piece), ""))
    return found


def _is_prose(text: str) -> bool:
    return len(words_of(text)) > WORDS_OF_A_TITLE or text.startswith("\t")


def _pieces(lines: list[str], before: list[Publication], *, is_alone: bool) -> list[str]:
    """Join a paragraph's lines again where an abstract was wrapped. A tab marks an abstract."""
    is_wrapped = any(line[:1].islower() for line in lines[1:]) and lines[-1].endswith(".")
    if is_wrapped and not any(map(_is_prose, lines)):
        goes_on = _HEADING.match(lines[0]) or lines[1][:1].islower()
        has_no_title = before and not before[-1].abstract and goes_on
        title, *rest = ["", *lines] if has_no_title else lines
        return [*filter(None, [title]), "\t" + _HEADING.sub("", " ".join(rest))]
    if len(lines) == 2 and not _is_prose(lines[0]) and "\t" not in lines[0]:
        is_a_sentence = lines[1].endswith(".") and not lines[0].endswith(".")
        if is_a_sentence or _AN_ABSTRACTS_START.match(lines[1]) or not is_alone:
            return [lines[0], "\t" + _HEADING.sub("", lines[1])]
    return [part for line in lines for part in re.split("(?=\t)", line, maxsplit=1)]
