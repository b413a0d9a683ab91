"""Read BibTeX, and write entries in which no title or name can run as TeX."""

import logging
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import nameparser

from fairchair.core.errors import InputError

ENTRY_START = re.compile(r"^\s*@[A-Za-z]+\s*[{(]", re.MULTILINE)
_COMMENTED_OUT = re.compile(r"^[ \t]*%[% \t]*@", re.MULTILINE)
_MARKUP = re.compile(r"[\\{}$~]|--")
_BARE_SIGN = re.compile(r"(?<!\\)[%&]")  # which a library's export means as it stands
for _library in ("bibtexparser", "pylatexenc"):  # they would print what a refusal says
    logging.getLogger(_library).setLevel(logging.CRITICAL)

_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_"}
    | {
        # BibTeX counts braces even after a backslash.
        "{": r"\textbraceleft{}",
        "}": r"\textbraceright{}",
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
    }
)


def _text(text: str) -> str:
    return "".join(filter(str.isprintable, " ".join(text.split()))).translate(_ESCAPES)


def _name(name: str) -> str:
    """Write a name so that BibTeX finds its family name, with any particle, and its suffix."""
    if "and" in name.casefold().split() or name.count(",") > 1:
        return f"{{{_text(name)}}}"
    parts = nameparser.parse(name)
    if not (parts.given and (parts.suffix or " " in parts.family)):
        return _text(name)
    suffix = parts.suffix.replace(",", "")
    return _text(", ".join(filter(None, [parts.family, suffix, f"{parts.given} {parts.middle}"])))


def inproceedings(key: str, title: str, authors: Sequence[str], booktitle: str, year: int) -> str:
    safe_key = re.sub(r"[^A-Za-z0-9:/.-]", lambda sign: f"+{ord(sign[0]):x}+", key)
    fields = {
        "author": " and ".join(map(_name, filter(None, authors))),
        "title": f"{{{_text(title)}}}",  # the inner braces keep its capitals
        "booktitle": _text(booktitle),
        "year": str(year),
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@inproceedings{{{safe_key},\n{lines}}}\n\n"


class Entry(NamedTuple):
    line: int
    title: str
    abstract: str


def entries_in(text: str) -> Iterator[Entry]:
    """Read each entry's title and abstract as plain text. Raise InputError for a damaged entry."""
    from bibtexparser import model
    from bibtexparser.entrypoint import parse_string

    macros: dict[str, str] = {}
    for block in parse_string(_COMMENTED_OUT.sub("%", text), parse_stack=[]).blocks:
        line = (block.start_line or 0) + 1
        # A key or a field that is repeated is no harm here.
        entry: Any = getattr(block, "ignore_error_block", None) or block
        if isinstance(entry, model.ParsingFailedBlock):
            raise InputError(f"The entry at line {line:,} is damaged. Check its braces and key.")
        if isinstance(entry, model.String):
            macros[entry.key.casefold()] = _joined(entry.value, macros)
        elif isinstance(entry, model.Entry):
            fields = {each.key.casefold(): str(each.value) for each in entry.fields}
            values = (_joined(fields.get(name, ""), macros) for name in ("title", "abstract"))
            yield Entry(line, *map(_plain, values))


def _joined(value: str, macros: dict[str, str]) -> str:
    """Put a field's value together from its parts, which # joins: texts, numbers and macros."""
    parts, start, depth, is_quoted = [], 0, 0, False
    for sign in re.finditer(r'\\.|[{}"#]', value):
        depth += {"{": 1, "}": -1}.get(sign[0], 0)
        is_quoted ^= sign[0] == '"' and not depth
        if sign[0] == "#" and not (depth or is_quoted):
            parts.append(value[start : sign.start()].strip())
            start = sign.end()
    return "".join(
        part[1:-1] if part.startswith(("{", '"')) else macros.get(part.casefold(), part)
        for part in (*parts, value[start:].strip())
    )


def _plain(value: str) -> str:
    from pylatexenc.latex2text import LatexNodes2Text

    if _MARKUP.search(value):
        try:
            value = LatexNodes2Text().latex_to_text(_BARE_SIGN.sub(r"\\\g<0>", value))
        except Exception:  # noqa: BLE001 (it meets odd TeX with errors of every type)
            raise InputError(f"The TeX of “{value[:40]}…” cannot be read.") from None
    return " ".join(value.split())
