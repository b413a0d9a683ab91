"""Read papers in bulk: a table of them, their PDFs, or both, loose or in a zip."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import Any, NamedTuple
from unicodedata import normalize

from fairchair.core.errors import InputError
from fairchair.core.wording import listed, quoted
from fairchair.formats.attachments import with_variants
from fairchair.formats.cells.formulas import restored
from fairchair.formats.cells.identifiers import identifier, one_line, without_points
from fairchair.formats.cells.vocabulary import words
from fairchair.formats.containers import limits, workbooks
from fairchair.formats.containers.decoding import storable
from fairchair.formats.containers.grid import Table
from fairchair.formats.listings import (
    NO_LIST_HINTS,
    Found,
    ListHints,
    Listing,
    Vocabulary,
    chosen,
    mostly,
    table_in,
)
from fairchair.formats.pdf import Pdf, read_pdf
from fairchair.formats.people import ADDRESS
from fairchair.formats.reading import Skipped, errors_from

ROLES = ("document", "title", "abstract", "authors", "track", "topics", "file")

_PATTERNS = {
    "document": "(?:paper|document|submission)(?: (?:id|#|no|number))?|p?id|#|no|number",
    "title": "(?:paper )?title",
    "abstract": "abstract",
    "authors": "authors?(?: names)?|speaker names",
    "track": "track(?: name)?",
    "topics": "topics?",
    "file": "(?:pdf|file)(?: ?name)?",
}
_TABLES = {".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods"}
_NUMBERED = re.compile(r"(?i)(?:^|paper|submission)[-_ ]?0*([0-9]+)$")


class OwnField(NamedTuple):
    """A field that the conference has added, which a column may fill in."""

    role: str
    headers: Collection[str]
    endings: Collection[str] = ()  # if it takes a file, whose name the cell then has


@dataclass
class Paper:
    source: str
    row: int | None = None
    identifier: str = ""  # empty for the next free number
    fields: dict[str, Any] = field(default_factory=dict)  # only those that the table fills in
    file: str = ""
    pdf: Pdf | None = None
    answers: dict[str, str] = field(default_factory=dict)  # the cells of own fields, by role
    attached: dict[str, tuple[str, bytes]] = field(default_factory=dict)  # by the name in a cell


def read_papers(files: Iterable[tuple[str, bytes]], known: Collection[str] = ()) -> list[Paper]:
    return examine_papers(files, known).entries


def examine_papers(
    files: Iterable[tuple[str, bytes]],
    known: Collection[str] = (),
    hints: ListHints = NO_LIST_HINTS,
    own: Sequence[OwnField] = (),
) -> Listing[Paper]:
    """Read papers from tables, PDFs and zips.

    Each PDF is paired with the row that names it, or with the paper that it is named after.
    """
    listing = Listing[Paper]()
    papers = listing.entries
    endings, vocabulary = [ending for each in own for ending in each.endings], _vocabulary(own)
    others = []
    for name, content in unpacked(files, endings):
        may_be_attached = _ends_in(name, endings) and not _lists_papers(name, content, vocabulary)
        if may_be_attached or _is_a_pdf(name, content):
            others.append((name, content))
        else:
            papers += _table(name, content, hints, listing, vocabulary)
    pdfs = _pdfs_among(_unattached(papers, own, others))
    by_identifier: dict[str, Paper] = {}
    for paper in papers:
        if paper.identifier and by_identifier.setdefault(paper.identifier, paper) is not paper:
            cause = f"the paper {quoted(paper.identifier)} is listed twice."
            raise InputError(cause, source=paper.source, row=paper.row)
        paper.pdf = pdfs.pop(_folded(paper.file), None)
        if paper.file and not paper.pdf:
            cause = f"{quoted(paper.file)} is not among the files, or belongs to another row."
            raise InputError(cause, source=paper.source, row=paper.row)
    names, has_table = {*by_identifier, *known}, bool(papers)
    for pdf in pdfs.values():
        name = _named_after(pdf.name, names)
        if has_table and name not in names:
            raise InputError("It belongs to no paper. Name it in a column “file”.", source=pdf.name)
        if name not in by_identifier:
            by_identifier[name] = Paper(pdf.name, identifier=name)
            papers.append(by_identifier[name])
        if by_identifier[name].pdf:
            raise InputError(f"The paper {quoted(name)} has another PDF too.", source=pdf.name)
        by_identifier[name].pdf = pdf
    _check_substance(papers, known)
    return listing


def _is_a_pdf(name: str, content: bytes) -> bool:
    return name.casefold().endswith(".pdf") or content.startswith(b"%PDF-")


def _ends_in(name: str, endings: Collection[str]) -> bool:
    return name.casefold().endswith(tuple(f".{ending}" for ending in with_variants(endings)))


def _lists_papers(name: str, content: bytes, vocabulary: Vocabulary) -> bool:
    """Tell a table of papers from a field's file that is a table or a text too."""
    if PurePosixPath(name).suffix.casefold() not in _TABLES:
        return False
    try:
        return bool(_table(name, content, NO_LIST_HINTS, Listing(), vocabulary))
    except InputError as error:
        return error.row is not None


def _unattached(
    papers: Iterable[Paper], own: Sequence[OwnField], files: list[tuple[str, bytes]]
) -> list[tuple[str, bytes]]:
    """Give each paper the files that its fields' cells name, and return the others."""
    by_name, used = defaultdict(list), set()
    for name, content in files:
        by_name[_whole_name(name)].append((name, content))
    for paper in papers:
        cells = (paper.answers.get(each.role, "") for each in own if each.endings)
        # A line that is about one author has their name before the file's.
        names = (line.rpartition(": ")[2].strip() for cell in cells for line in cell.splitlines())
        for name in filter(None, names):
            if len(found := by_name[_whole_name(name)]) != 1:
                cause = f"{quoted(name)} is not among the files, or two have that name."
                raise InputError(cause, source=paper.source, row=paper.row)
            paper.attached[name] = found[0]
            used.add(_whole_name(name))
    return [(name, content) for name, content in files if _whole_name(name) not in used]


def _pdfs_among(files: Iterable[tuple[str, bytes]]) -> dict[str, Pdf]:
    pdfs: dict[str, Pdf] = {}
    for name, content in files:
        if not _is_a_pdf(name, content):
            cause = "It is no table of papers, and no row names it in the column of a field."
            raise InputError(cause, source=name)
        if _folded(name) in pdfs:
            raise InputError("Two files have this name.", source=name)
        pdfs[_folded(name)] = read_pdf(content, name)
    return pdfs


def _check_substance(papers: list[Paper], known: Collection[str]) -> None:
    """Raise InputError if there are no papers, or if a new one has nothing but an identifier.

    A note below a table, such as “4 papers in all”, must not become a paper.
    """
    if not papers:
        raise InputError("There is no paper in this: no PDF, and no row of a table.")
    for paper in papers:
        if not (paper.fields or paper.answers or paper.pdf or paper.identifier in known):
            cause = f"{quoted(paper.identifier)} stands alone. Give it a title, or remove the row."
            raise InputError(cause, source=paper.source, row=paper.row)


def _base_name(path: str) -> str:
    return PurePosixPath(storable(path).replace("\\", "/")).name


def _whole_name(name: str) -> str:
    return normalize("NFC", _base_name(name)).casefold()


def _folded(name: str) -> str:
    return _whole_name(name).removesuffix(".pdf")


def _named_after(name: str, identifiers: Collection[str]) -> str:
    """Return the paper that a PDF is named after.

    17.pdf and paper_017.pdf are paper 17. Another name may be an author's: it is refused.
    """
    stem = one_line(re.sub(r"(?i)\.pdf$", "", name))
    if stem in identifiers:
        return stem
    if numbered := _NUMBERED.search(stem):
        return numbered[1]
    raise InputError(
        "Name it after its paper, as 17.pdf or paper17.pdf, or in a table’s column “file”.",
        source=name,
    )


def unpacked(
    files: Iterable[tuple[str, bytes]], endings: Collection[str] = ()
) -> Iterator[tuple[str, bytes]]:
    """Yield loose files and the contents of zips. `endings` are those of the fields' files."""
    for path, content in files:
        name = _base_name(path)
        is_whole = _ends_in(name, set(endings) - {"zip"})  # a .docx is a zip too
        if is_whole or not content.startswith(workbooks.ZIP_SIGNATURES):
            yield name, content
            continue
        try:
            yield from _inside(name, content, endings)
        except InputError as error:
            raise InputError(error.cause, source=name) from None


def _inside(name: str, content: bytes, endings: Collection[str]) -> list[tuple[str, bytes]]:
    with limits.open_zip(content) as archive:
        if workbooks.is_workbook(archive):
            return [(name, content)]
        found = []
        for member in archive.infolist():
            inner = _base_name(member.filename)
            if member.is_dir() or inner.startswith(".") or inner.casefold() == "thumbs.db":
                continue  # what a file manager leaves behind
            if not _is_known(inner, endings):
                raise InputError(f"{quoted(inner)} is neither a PDF nor a table.")
            limits.check_size(member.file_size)
            found.append((inner, limits.unzip(archive, member)))
        return found


def _is_known(name: str, endings: Collection[str]) -> bool:
    return PurePosixPath(name).suffix.casefold() in {".pdf", *_TABLES} or _ends_in(name, endings)


def _by_content(table: Table) -> dict[str, str]:
    """Guess the columns of pasted rows that begin with a number and a title."""
    headers = list(table.columns)
    is_numbered = len(headers) > 1 and headers[0] in mostly(table, str.isdecimal)
    is_titled = is_numbered and headers[1] in mostly(table, re.compile(r"[^\W\d]{2}").search)
    has_people = is_titled and headers[1] in mostly(table, ADDRESS.search)
    return {"document": headers[0], "title": headers[1]} if is_titled and not has_people else {}


def _is_header(roles: Collection[str]) -> bool:
    return "title" in roles or ("document" in roles and len(roles) > 1)


def _vocabulary(own: Sequence[OwnField]) -> Vocabulary:
    patterns = {
        each.role: "|".join(re.escape(name) for name in map(words, each.headers) if name)
        for each in own
    }
    return Vocabulary(_PATTERNS | patterns, ("document", "title"), _is_header, _by_content)


def _table(
    name: str, content: bytes, hints: ListHints, listing: Listing[Paper], vocabulary: Vocabulary
) -> list[Paper]:
    with errors_from(name):
        sheets = listing.sheets_of(content, hints)
    with errors_from(name, listing.sheets):
        tables = [table_in(sheet, vocabulary, hints) for sheet in chosen(sheets, hints)]
        fitting = (each for each in tables if _is_header(each.columns))
        if (found := max(fitting, key=lambda each: len(each.columns), default=None)) is None:
            cause = "This is neither a PDF nor a table with columns such as paper and title."
            raise tables[0].question("title", cause)
        others = [
            quoted(each.table.sheet) for each in tables if each is not found and each.table.rows
        ]
        listing.notes += [f"No papers are taken from {listed(others, 12)}."] * bool(others)
        _check_is_no_own_field(found, vocabulary, hints)
        listing.account_for(found)
        return _papers(name, found, listing)


def _check_is_no_own_field(found: Found, vocabulary: Vocabulary, hints: ListHints) -> None:
    """Refuse a heading, such as "Number", that could be a usual column or a field of the form."""
    unfound = vocabulary.patterns.keys() - _PATTERNS.keys() - found.columns.keys()
    for role, header in found.columns.items():
        plain, phrase = role.replace("document", "paper"), words(header)
        if phrase in (role, plain) or hints.columns.get(role):
            continue
        for own in sorted(r for r in unfound if re.fullmatch(vocabulary.patterns[r], phrase)):
            raise InputError(
                f"The column {quoted(header)} could be the {plain}, or the form’s field of that "
                f"name. Head it {quoted(plain)} or {quoted(own)}."
            )


def _papers(source: str, found: Found, listing: Listing[Paper]) -> list[Paper]:
    papers = []
    for row, record in found.records():
        if not (given := {role: cell for role, cell in record.items() if cell}):
            listing.skipped.append(Skipped(row, "It has nothing in the columns that are read."))
            continue
        try:
            name = identifier(given.pop("document", ""), "paper")
        except InputError as error:
            raise InputError(error.cause, row=row) from None
        if not name and ("document" in record or "title" not in given):
            raise InputError("it does not say which paper it is.", row=row)
        file = given.pop("file", "")
        usual = {role: _value(role, cell) for role, cell in given.items() if role in ROLES}
        answers = {role: _long(cell) for role, cell in given.items() if role not in ROLES}
        papers.append(Paper(source, row, name, usual, file, answers=answers))
    plain = without_points(paper.identifier for paper in papers)
    return [replace(paper, identifier=plain[paper.identifier]) for paper in papers]


def _value(role: str, cell: str) -> str | list[str]:
    if role == "topics":
        return list(filter(None, map(one_line, re.split(r"[;\n]", cell))))
    return _long(cell) if role in ("abstract", "authors") else one_line(cell)


def _long(cell: str) -> str:
    return normalize("NFC", re.sub(r"\r\n?", "\n", restored(cell)))


def zipped(files: Iterable[tuple[str, bytes]], endings: Collection[str] = ()) -> bytes:
    """Put loose files and the contents of zips into one zip, which reads as they would."""
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for number, (name, content) in enumerate(unpacked(files, endings)):
            is_known = _is_known(name, endings)
            suffix = "" if is_known else ".pdf" if content.startswith(b"%PDF-") else ".csv"
            archive.writestr(f"{number}/{name}{suffix}", content)
    return output.getvalue()
