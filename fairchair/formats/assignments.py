"""Write assignments in the layouts that other conference systems take in."""

import re
from collections.abc import Callable, Iterable, Mapping
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from fairchair.core.assignment import Pair
from fairchair.core.errors import InputError
from fairchair.core.wording import listed, quoted
from fairchair.formats.bids import reviewers_in
from fairchair.formats.tables import csv_chunks

SYSTEMS = ("csv", "hotcrp", "easychair", "cmt")

_NAMES = {"hotcrp": "HotCRP", "easychair": "EasyChair", "cmt": "CMT"}
_NUMBER = re.compile("[0-9]+")
# A spreadsheet would run an address that begins with a sign, and an apostrophe would spoil it.
_EMAIL = re.compile(r"(?![-+=])[^\s@;]+@[^\s@;]+")


def write(
    system: str, pairs: Iterable[Pair], *, easychair_ids: Mapping[str, str] | None = None
) -> str:
    """Raise InputError if the system needs a paper number, an email or an id that is lacking."""
    if system not in SYSTEMS:
        raise InputError(f"The layouts are {listed(SYSTEMS)}, not {quoted(system)}.")
    rows = list(dict.fromkeys(pairs))
    if system == "csv":
        return "".join(csv_chunks(["document", "referee"], rows))
    papers, referees = [pair[0] for pair in rows], [pair[1] for pair in rows]
    _require(system, "a number for each paper", papers, _NUMBER.fullmatch)
    if system == "easychair":
        ids = {email.lower(): own for email, own in (easychair_ids or {}).items()}
        _require(
            system,
            "each referee's id from its reviewer.csv",
            referees,
            lambda referee: _NUMBER.fullmatch(ids.get(referee.lower(), "")),
        )
        return "".join(f"{ids[referee.lower()]},{paper}\n" for paper, referee in rows)
    _require(system, "a plain email address for each referee", referees, _is_email)
    if system == "hotcrp":
        lines = ([paper, "primary", referee] for paper, referee in rows)
        return "".join(csv_chunks(["paper", "action", "email"], lines))
    return _cmt(rows)


def easychair_ids(reviewer_csv: bytes, name: str) -> dict[str, str]:
    """Map each email to its id, from EasyChair's reviewer.csv or a zip that holds it."""
    return {reviewer.email: reviewer.id for reviewer in reviewers_in(reviewer_csv, name)}


def _require(system: str, what: str, names: list[str], is_fine: Callable[[str], object]) -> None:
    if lacking := [quoted(name) for name in dict.fromkeys(names) if not is_fine(name)]:
        raise InputError(f"{_NAMES[system]} needs {what}, and there is none for {listed(lacking)}.")


def _is_email(referee: str) -> bool:
    return referee.isprintable() and bool(_EMAIL.fullmatch(referee))


def _cmt(pairs: list[Pair]) -> str:
    root = Element("assignments")
    submissions: dict[str, Element] = {}
    for paper, referee in pairs:
        if paper not in submissions:
            submissions[paper] = SubElement(root, "submission", submissionId=paper)
        SubElement(submissions[paper], "user", email=referee)
    indent(root)
    return tostring(root, encoding="unicode") + "\n"
