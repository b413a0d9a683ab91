"""Find the documents that can be rejected early, at a stated risk.

Low chances come true as often as the model says, and high ones do not. So this only rejects.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from fairchair.core.arrays import Ints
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
) -> Triage:
    """Triage a ranking, less its `settled` documents.

    Those that are `rejected` already, and that it would have taken, use up the risk. Otherwise each
    triage would add to the last.
    """
    risk, accept = in_range("risk", risk, 0, 1), ranking.options.accept
    if accept is None:
        raise InputError("A triage needs the number of papers to accept.", option="accept")
    board, chance = ranking.board, ranking.columns.accept_chance
    is_out = board.mask_of(rejected)
    in_play = board.competing & (is_out | ~board.mask_of(settled))
    below = np.flatnonzero(in_play & ~ranking.above_cut & ~ranking.tied_at_cut)
    least = _within(ranking, below, risk * accept)
    chosen, lost_before = least[~is_out[least]], float(chance[least[is_out[least]]].sum())
    warnings = [notice for notice in ranking.warnings if notice.code in ABOUT_ANY_RESULT]
    if unreviewed := int((~board.competing & ~board.withdrawn & ~board.mask_of(settled)).sum()):
        message = f"{counted(unreviewed, 'paper')} with no review cannot be judged, and will stay."
        warnings.append(Notice("unreviewed", message))
    return Triage(risk, accept, _rows(ranking, chosen), lost_before, warnings)


def _within(ranking: Ranking, candidates: Ints, allowed: float) -> Ints:
    """Take the least likely for as long as their chances add up to at most `allowed`.

    Documents with the same chance go together or not at all, as nothing speaks for any of them.
    """
    chance = ranking.columns.accept_chance
    order = candidates[np.lexsort((-ranking.columns.rank[candidates], chance[candidates]))]
    sorted_chance = np.round(chance[order], 12)
    last_equal = np.searchsorted(sorted_chance, sorted_chance, side="right") - 1
    return np.asarray(order[np.cumsum(chance[order])[last_equal] <= allowed])


def _rows(ranking: Ranking, chosen: Ints) -> list[TriagedDocument]:
    found, reviews = ranking.columns, ranking.board.graph.document_reviews
    columns = (
        each[chosen].tolist() for each in (found.accept_chance, found.rank, reviews, found.flags)
    )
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
