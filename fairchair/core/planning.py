"""Plan where extra reviews are worth most.

This is Haenni's γ rule, extended by the value of information.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import scipy

from fairchair.core.arrays import Floats, Ints, Mask
from fairchair.core.contests import Contest, Field, field_of, fields_of
from fairchair.core.engine import rank
from fairchair.core.errors import InputError
from fairchair.core.flags import Flag
from fairchair.core.notices import ABOUT_ANY_RESULT
from fairchair.core.numbers import whole
from fairchair.core.ranking import Notice, Ranking
from fairchair.core.reviews import ReviewsLike
from fairchair.core.wording import counted, percent

DEFAULT_MAX_REVIEWS = 6
HIGHEST_MAX_REVIEWS = 100
# The next referee is not known yet. Their other reviews will reveal about half of their offset.
UNKNOWN_OFFSET_SHARE = 0.5
OUTLOOK_STEPS = 24


class PlannedDocument(NamedTuple):
    document: str
    extra_reviews: int
    reason: str
    rank: int | None
    reviews: int
    accept_chance: float | None
    wrong_accepts_saved: float


class Prospect(NamedTuple):
    reviews: int  # in all
    wrong_accepts: float


@dataclass(frozen=True)
class Plan:
    budget: int
    max_reviews: int
    accept: int
    documents: list[PlannedDocument]  # the most useful first
    wrong_accepts_now: float
    wrong_accepts_saved: float
    warnings: list[Notice]
    promised: int = 0  # reviews that are awaited, which the plan counts on
    saved_by_promised: float = 0.0
    outlook: list[Prospect] = field(default_factory=list)  # from now, were more spent as planned

    @property
    def spent(self) -> int:
        return sum(row.extra_reviews for row in self.documents)

    def to_dict(self) -> dict[str, Any]:
        return {
            "budget": self.budget,
            "spent": self.spent,
            "max_reviews": self.max_reviews,
            "accept": self.accept,
            "wrong_accepts_now": self.wrong_accepts_now,
            "wrong_accepts_saved": self.wrong_accepts_saved,
            "promised": self.promised,
            "saved_by_promised": self.saved_by_promised,
            "outlook": [prospect._asdict() for prospect in self.outlook],
            "documents": [row._asdict() for row in self.documents],
            "warnings": [notice._asdict() for notice in self.warnings],
        }


def plan(
    reviews: ReviewsLike, budget: int, max_reviews: int = DEFAULT_MAX_REVIEWS, **options: Any
) -> Plan:
    """Spend `budget` extra reviews where they should prevent the most wrong decisions.

    No document goes beyond `max_reviews` in all. The options are those of `rank`, and `accept` is
    required.
    """
    return plan_for(rank(reviews, **options), budget, max_reviews)


def plan_for(
    ranking: Ranking,
    budget: int | str,
    max_reviews: int | str = DEFAULT_MAX_REVIEWS,
    settled: Iterable[str] = (),
    promised: Mapping[str, int] | None = None,
    contests: Sequence[Contest] = (),
) -> Plan:
    """Plan from a ranking, beyond the reviews that each document is `promised`.

    The `settled` documents keep their places, and get no review. Those of a contest are weighed
    against its own cut.
    """
    budget = whole("budget", budget, 0)
    max_reviews = whole("max_reviews", max_reviews, 1, HIGHEST_MAX_REVIEWS)
    accept = ranking.options.accept
    if accept is None:
        raise InputError("A plan needs the number of papers to accept.", option="accept")

    board, fields = ranking.board, fields_of(ranking, contests)
    awaited = np.array([(promised or {}).get(name, 0) for name in board.documents], np.int64)
    secured, gains, rates = _worth(ranking, max_reviews, board.mask_of(settled), awaited, fields)
    queue = _best_first(rates, ranking.options.seed)
    extra = np.bincount(queue[:budget], minlength=len(rates))

    # Each wrong accept displaces one document, so two misplaced documents make one of them.
    saved = gains[np.arange(len(extra)), extra] / 2
    chosen = np.flatnonzero(extra)
    chosen = chosen[np.argsort(-np.round(rates[chosen, 0], 12), kind="stable")]
    rows = [
        PlannedDocument(
            row.document,
            int(extra[index]),
            _reason(ranking, index, fields),
            row.rank,
            row.reviews,
            row.accept_chance,
            float(saved[index]),
        )
        for index, row in zip(chosen.tolist(), ranking.document_rows(chosen), strict=True)
    ]
    warnings = [notice for notice in ranking.warnings if notice.code in ABOUT_ANY_RESULT]
    if left := budget - int(extra.sum()):
        message = (
            f"{counted(left, 'review')} of the budget left over: no paper with fewer than "
            f"{counted(max_reviews, 'review')} would still be in doubt."
        )
        warnings.append(Notice("budget_left", message))
    now = sum(each.wrong_accepts for each in fields)
    by_promised = min(now, float(secured.sum()) / 2)
    done, coming = int(board.graph.document_reviews.sum()), int(awaited.sum())
    outlook = [Prospect(done, now)] * bool(coming) + [
        Prospect(done + coming + spent, max(0.0, now - by_promised - less))
        for spent, less in _savings(gains, queue, budget).items()
    ]
    by_plan = min(now - by_promised, float(saved.sum()))
    return Plan(
        budget, max_reviews, accept, rows, now, by_plan, warnings, coming, by_promised, outlook
    )


def worth_of_each_review(ranking: Ranking, contests: Sequence[Contest] = ()) -> Floats:
    """Return what each document's next review is worth, and the one after that, and so on."""
    nothing = np.zeros(len(ranking.board.documents), np.int64)
    fields = fields_of(ranking, contests)
    return _worth(ranking, DEFAULT_MAX_REVIEWS, nothing.astype(bool), nothing, fields).rates


class _Worth(NamedTuple):
    """For each document, by how much reviews lower its chance of being misplaced."""

    secured: Floats  # by those that are awaited
    gains: Floats  # by 0, 1, 2, … beyond these
    rates: Floats  # by each one of those


def _worth(
    ranking: Ranking, max_reviews: int, settled: Mask, awaited: Ints, fields: list[Field]
) -> _Worth:
    reviews = ranking.board.graph.document_reviews
    room = np.where(ranking.board.withdrawn | settled, 0, np.maximum(max_reviews - reviews, 0))
    # Looking ahead must not count on reviews that the cap forbids.
    allowed = np.minimum(awaited[:, None] + np.arange(max_reviews + 1), room[:, None])
    total = np.take_along_axis(_gains(ranking, max_reviews, fields), allowed, axis=1)
    gains = total - total[:, :1]
    rates = _best_rates(gains)
    rates[(reviews + awaited == 0) & (room > 0), 0] = np.inf  # no rank until the first review
    return _Worth(total[:, 0], gains, rates)


def _savings(gains: Floats, queue: Ints, budget: int) -> dict[int, float]:
    """Return the wrong accepts saved by spending from nothing up to well beyond the budget."""
    most = min(len(queue), max(3 * budget, len(gains)))
    amounts = {*np.linspace(0, most, OUTLOOK_STEPS + 1, dtype=int).tolist(), min(budget, most)}
    everyone = np.arange(len(gains))
    return {
        spent: float(gains[everyone, np.bincount(queue[:spent], minlength=len(gains))].sum()) / 2
        for spent in sorted(amounts)
    }


def _gains(ranking: Ranking, most: int, fields: list[Field]) -> Floats:
    """Return how far 0 … `most` extra reviews lower each document's chance of being misplaced.

    A document h standard deviations from the cut is misplaced with chance Φ(−h). After k reviews
    of variance τ, that chance is expected to be 2·T(h, √(τ/k)/sd), with Owen's T.
    """
    fit = ranking.calibration
    cuts = np.select([each.members for each in fields], [each.cut for each in fields])
    gains, has_a_cut = np.zeros((len(cuts), most + 1)), ~np.isnan(cuts)
    if has_a_cut.any():
        sd = fit.quality_sd[has_a_cut, None]
        distance = np.abs(fit.quality - cuts)[has_a_cut, None] / sd
        variance = fit.noise_variance + UNKNOWN_OFFSET_SHARE * fit.offset_variance
        blur = np.sqrt(variance / np.arange(1, most + 1)) / sd
        ndtr, owens_t = scipy.special.ndtr, scipy.special.owens_t
        gains[has_a_cut, 1:] = ndtr(-distance) - 2 * owens_t(distance, blur)
    return np.maximum(gains, 0)


def _best_rates(gains: Floats) -> Floats:
    """Return the worth of each further review of each document.

    It looks ahead, since one review may change nothing where two would.
    """
    steps = gains.shape[1] - 1
    rates = np.empty((len(gains), steps))
    for done in range(steps):
        ahead = (gains[:, done + 1 :] - gains[:, [done]]) / np.arange(1, steps - done + 1)
        rates[:, done] = ahead.max(axis=1)
    return np.minimum.accumulate(rates, axis=1)


def _best_first(rates: Floats, seed: int) -> Ints:
    """List the document of each review that is worth anything, from the most useful review.

    Equally deserving documents are chosen by lot, not by name.
    """
    document, step = np.nonzero(rates > 0)
    lot = np.random.default_rng(seed).permutation(len(rates))[document]
    return np.asarray(document[np.lexsort((step, lot, -np.round(rates[document, step], 12)))])


def _reason(ranking: Ranking, index: int, fields: list[Field]) -> str:
    reviews = int(ranking.board.graph.document_reviews[index])
    if not reviews:
        return "It has no review yet."
    found, own = ranking.columns, field_of(fields, index)
    goal = "the" if own is fields[0] else "its track’s"
    reason = (
        f"On {counted(reviews, 'review')} it could rank from {found.best_rank[index]:,} to "
        f"{found.worst_rank[index]:,}; its chance of belonging in {goal} top "
        f"{own.places:,} is {percent(own.chance[index])}."
    )
    if found.flags[index] & Flag.REFEREES_DISAGREE:
        reason += " Its referees disagree."
    if found.flags[index] & Flag.LOW_EXPERTISE:
        reason += " It needs a more expert referee."
    return reason
