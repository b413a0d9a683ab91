"""Undo what people add to a sheet for the eye: totals, repeated headers, merged cells."""

import re
from collections.abc import Sequence
from itertools import accumulate

from fairchair.formats.grid import Table
from fairchair.formats.reading import Skipped
from fairchair.formats.vocabulary import is_summary, same_header

_ASIDE = re.compile(r"\s*(?:\(.*\)|\[.*\]|```.*|[-=_:]{3,})\s*")
_FOOTNOTE_WORDS = 4


def without_summaries(table: Table, key: str, referee: str = "") -> Table:
    """Drop the rows that are no reviews. `key` is the column that says what a row is about."""
    keys = table.columns[key]
    people = table.cells(referee) if referee else keys
    odd_keys, odd_people = _labels(keys, key), _labels(people, referee) if referee else set()
    blank = {cell for cell in set(people) if not cell.strip()}
    if not (odd_keys or odd_people or blank):
        return table
    codes = sum(" " in cell.strip() for cell in keys) * 2 < len(keys)
    reasons = {}
    for position, (about, person) in enumerate(zip(keys, people, strict=True)):
        if about in odd_keys or person in odd_people or person in blank:
            row = [cells[position] for cells in table.columns.values()]
            if reason := _why_no_review(row, about, person, key, codes):
                reasons[position] = reason
    kept = [position not in reasons for position in range(len(keys))]
    return table.keeping(kept, (Skipped(table.rows[at], why) for at, why in reasons.items()))


def _labels(cells: Sequence[str], header: str) -> set[str]:
    """Find the values that may be something other than a name."""
    typed = [cell for cell in set(cells) if not cell.isalnum() or cell.isalpha()]
    return {
        cell
        for cell in typed
        if is_summary(cell)
        or same_header(cell) == same_header(header)
        or _ASIDE.fullmatch(cell)
        or cell.count(" ") >= _FOOTNOTE_WORDS - 1
    }


def _why_no_review(row: Sequence[str], about: str, person: str, key: str, codes: bool) -> str:
    filled = [cell for cell in row if cell.strip()]
    if same_header(about) == same_header(key):
        return "It repeats the header."
    if (
        is_summary(about)
        or is_summary(person)
        or (not person.strip() and any(map(is_summary, row)))
    ):
        return "It sums up other rows."
    if all(_ASIDE.fullmatch(cell) for cell in filled):
        return "It is a remark, not a review."
    if len(filled) == 1 and codes and len(filled[0].split()) >= _FOOTNOTE_WORDS:
        return "It is a remark, not a review."
    return ""


def filled_down(cells: Sequence[str]) -> Sequence[str]:
    """Repeat each name into the blanks below it, if the column was once merged cells.

    Such a column gives each name once. Where names do repeat, a blank is a slip, and stays.
    """
    names = [cell for cell in cells if cell]
    if len(cells) - len(names) < 2 or len(set(names)) < len(names):
        return cells
    return list(accumulate(cells, lambda above, cell: cell or above))
