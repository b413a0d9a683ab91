"""Explain why a document stands where it does, in numbers that add up."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from fairchair.core.arrays import Floats, Mask, sum_by
from fairchair.core.ranking import Ranking
from fairchair.core.ranks import TIE_TOLERANCE
from fairchair.core.wording import counted, listed, percent

DIGITS = 2


class Step(NamedTuple):
    """One move from the mean towards the calibrated score, in points of the scale."""

    cause: str  # "leniency", "weighting", "review_count" or "scale_end"
    referee: str | None
    change: float


@dataclass(frozen=True)
class Explanation:
    document: str
    mean: float
    steps: list[Step]
    calibrated: float  # the mean plus every step
    hangs_on: list[str]  # referees without whose review it would cross the cut
    text: str

    def to_dict(self) -> dict[str, Any]:
        return {**vars(self), "steps": [step._asdict() for step in self.steps]}


def pivotal_reviews(ranking: Ranking) -> Mask:
    """Find the reviews without which their document would cross the cut in the calibrated order.

    The other documents are held where they are. One that is tied at the cut can cross either way.
    """
    board, fit, accept = ranking.board, ranking.calibration, ranking.options.accept
    document = board.graph.document
    field = np.sort(fit.quality[board.competing])[::-1]
    if accept is None or not 0 < accept < len(field):
        return np.zeros(len(document), bool)
    last_in, first_out = field[accept - 1 : accept + 1]
    precision = fit.quality_sd[document] ** -2
    corrected = board.position - fit.correction
    now = fit.quality[document]
    without = (now * precision - fit.weight * corrected) / (precision - fit.weight)
    falls = (now > last_in - TIE_TOLERANCE) & (without < first_out - TIE_TOLERANCE)
    rises = (now < first_out + TIE_TOLERANCE) & (without > last_in + TIE_TOLERANCE)
    return np.asarray((falls | rises) & board.competing[document])


def hangs_on_one_review(ranking: Ranking) -> Mask:
    graph = ranking.board.graph
    return sum_by(graph.document, pivotal_reviews(ranking).astype(float), graph.documents) > 0


def explain(
    ranking: Ranking, documents: list[int], *, with_the_cut: bool = True
) -> list[Explanation | None]:
    """Explain each of these documents, given by index. An unreviewed one gets None."""
    pivotal = pivotal_reviews(ranking) & with_the_cut
    return [_explain(ranking, index, pivotal, with_the_cut) for index in documents]


def _explain(ranking: Ranking, index: int, pivotal: Mask, with_the_cut: bool) -> Explanation | None:
    board, fit = ranking.board, ranking.calibration
    own = board.graph.reviews_of(index)
    referees = [board.referees[referee] for referee in board.graph.referee[own].tolist()]
    if not referees:
        return None
    corrected = board.position[own] - fit.correction[own]
    weighted = np.average(corrected, weights=fit.weight[own])
    quality = fit.quality[index]
    moves = np.array(
        [
            *(-fit.correction[own] / len(referees)),
            weighted - corrected.mean(),
            quality - weighted,
            np.clip(quality, 0, 1) - quality,
        ]
    )
    moves *= -board.scale.span if board.scale.lower_is_better else board.scale.span
    causes: list[tuple[str, str | None]] = [("leniency", referee) for referee in referees]
    causes += [("weighting", None), ("review_count", None), ("scale_end", None)]
    mean, score = (float(ranking.scores_by(order)[index]) for order in ("mean", "calibrated"))
    mean, score = round(mean, DIGITS), round(score, DIGITS)
    changes = _rounded_to_sum(moves, score - mean)
    steps = [Step(*cause, change) for cause, change in zip(causes, changes, strict=True) if change]
    hangs_on = [referee for referee, it in zip(referees, pivotal[own], strict=True) if it]
    outlook = _outlook(ranking, index, len(hangs_on)) if with_the_cut else ""
    text = f"{_story(mean, steps, score, len(referees))} {outlook}"
    return Explanation(board.documents[index], mean, steps, score, hangs_on, text.strip())


def _rounded_to_sum(values: Floats, total: float) -> list[float]:
    """Round so that the shown parts still make the shown total, by largest remainder."""
    units = values * 10**DIGITS
    rounded = np.rint(units)
    missing = round(total * 10**DIGITS - rounded.sum())
    need = np.where(np.abs(units) > 1e-6, np.sign(missing) * (units - rounded), -np.inf)
    np.add.at(rounded, np.resize(np.argsort(-need, kind="stable"), abs(missing)), np.sign(missing))
    return [float(value) for value in rounded / 10**DIGITS]


def _story(mean: float, steps: list[Step], score: float, reviews: int) -> str:
    names = {
        "leniency": "its referees’ leniency",
        "weighting": "weighing expert and outlying scores",
        "review_count": f"the pull towards the average, with {counted(reviews, 'review')}",
        "scale_end": "the end of the scale",
    }
    totals = {cause: sum(s.change for s in steps if s.cause == cause) for cause in names}
    moves = [
        f"{change:+.2f} for {names[cause]}".replace("-", "−")
        for cause, change in totals.items()
        if round(change, DIGITS)
    ]
    if not moves:
        return f"Its mean of {mean:.2f} needs no correction."
    return f"Its mean of {mean:.2f} becomes {score:.2f}: {listed(moves)}."


def _outlook(ranking: Ranking, index: int, pivotal: int) -> str:
    chance = ranking.columns.accept_chance[index]
    if np.isnan(chance):
        return ""
    hinge = "no single review decides its side"
    if pivotal:
        hinge = "its side hangs on a single review"
    return f"Its chance of belonging above the cut is {percent(chance)}, and {hinge}."
