"""Find the documents that can be rejected early, at a stated risk.

Low chances come true as often as the model says, and high ones do not. So this only rejects.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from fairchair.core.arrays import Ints
from fairchair.core.contests import Field, fields_of
from fairchair.core.engine import rank
from fairchair.core.errors import InputError
from fairchair.core.flags import names_of
from fairchair.core.notices import ABOUT_ANY_RESULT
from fairchair.core.numbers import in_range
from fairchair.core.ranking import Notice, Ranking
from fairchair.core.reviews import ReviewsLike
from fairchair.core.wording import counted

DEFAULT_RISK = 0.05
FEWEST_REVIEWS = 2  # on which the stated risk was tried
MARKS = ("few_reviews", "low_expertise", "referees_disagree")


class TriagedDocument(NamedTuple):
    document: str
    accept_chance: float
    rank: int
    reviews: int
    marks: list[str]  # of MARKS: why it deserves a look before it is rejected


@dataclass(frozen=True)
class Triage:
    risk: float
    accept: int
    documents: list[TriagedDocument]  # the least likely first
    lost_before: float  # the chances of those that would be listed, but are rejected already
    warnings: list[Notice]

    @property
    def expected_lost(self) -> float:
        """How many of the documents are expected to have deserved a place."""
        return sum((row.accept_chance for row in self.documents), 0.0)

    def to_dict(self) -> dict[str, Any]:
        return {
            "risk": self.risk,
            "accept": self.accept,
            "expected_lost": self.expected_lost,
            "lost_before": self.lost_before,
            "documents": [row._asdict() for row in self.documents],
            "warnings": [notice._asdict() for notice in self.warnings],
        }


def triage(reviews: ReviewsLike, risk: float = DEFAULT_RISK, **options: Any) -> Triage:
    """List what can be rejected now, so that at most `risk` of the deserving are expected lost.

    The options are those of `rank`, and `accept` is required.
    """
    return triage_of(rank(reviews, **options), risk)


def triage_of(
    ranking: Ranking,
    risk: float | str = DEFAULT_RISK,
    settled: Iterable[str] = (),
    rejected: Iterable[str] = (),
    among: Field | None = None,
) -> Triage:
    """Triage a ranking, or only `among` some of its documents, less the `settled` ones.

    Those that are `rejected` already, and that it would have taken, use up the risk. Otherwise each
    triage would add to the last.
    """
    risk = in_range("risk", risk, 0, 1)
    if ranking.options.accept is None:
        raise InputError("A triage needs the number of papers to accept.", option="accept")
    board, field = ranking.board, among or fields_of(ranking)[0]
    chance, is_out, is_open = field.chance, board.mask_of(rejected), ~board.mask_of(settled)
    # If tracks take every place, the number to accept has hardly been meant to cover the others.
    is_judged = field.places > 0 or field.members.all()
    below = np.flatnonzero(field.below & (is_out | is_open) & is_judged)
    least = _within(field, below, risk * field.places)
    chosen, lost_before = least[~is_out[least]], float(chance[least[is_out[least]]].sum())
    warnings = [notice for notice in ranking.warnings if notice.code in ABOUT_ANY_RESULT]
    if unreviewed := int((field.members & ~board.competing & ~board.withdrawn & is_open).sum()):
        message = f"{counted(unreviewed, 'paper')} with no review cannot be judged, and will stay."
        warnings.append(Notice("unreviewed", message))
    if apart := int((~field.members & ~board.withdrawn & is_open).sum()):
        message = f"This leaves out {counted(apart, 'paper')} of tracks with their own places."
        warnings.append(Notice("own_places", f"{message} Choose such a track to see its own list."))
    return Triage(risk, field.places, _rows(field, chosen), lost_before, warnings)


def _within(field: Field, candidates: Ints, allowed: float) -> Ints:
    """Take the least likely for as long as their chances add up to at most `allowed`.

    Documents with the same chance go together or not at all, as nothing speaks for any of them.
    """
    ranking, chance = field.ranking, field.chance
    order = candidates[np.lexsort((-ranking.columns.rank[candidates], chance[candidates]))]
    sorted_chance = np.round(chance[order], 12)
    last_equal = np.searchsorted(sorted_chance, sorted_chance, side="right") - 1
    return np.asarray(order[np.cumsum(chance[order])[last_equal] <= allowed])


def _rows(field: Field, chosen: Ints) -> list[TriagedDocument]:
    ranking = field.ranking
    found, reviews = ranking.columns, ranking.board.graph.document_reviews
    columns = (each[chosen].tolist() for each in (field.chance, found.rank, reviews, found.flags))
    return [
        TriagedDocument(
            ranking.board.documents[index], chance, place, count, [*_marks(count, flags)]
        )
        for index, chance, place, count, flags in zip(chosen.tolist(), *columns, strict=True)
    ]


@cache
def _marks(reviews: int, flags: int) -> tuple[str, ...]:
    raised = {*names_of(flags), *["few_reviews"] * (reviews < FEWEST_REVIEWS)}
    return tuple(mark for mark in MARKS if mark in raised)
