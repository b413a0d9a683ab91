"""Measure how well each method matches what a real committee decided.

This is Haenni's open question.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from fairchair.core.arrays import Floats, Ints, Mask
from fairchair.core.decisions import (
    ACCEPTING,
    OUT_OF_THE_RUNNING,
    UNSETTLED,
    key_of,
    word_of,
)
from fairchair.core.engine import rank_with
from fairchair.core.errors import InputError
from fairchair.core.notices import ABOUT_ANY_RESULT
from fairchair.core.options import METHODS, Options
from fairchair.core.ranking import Notice, Ranking
from fairchair.core.ranks import last_places, shared_ranks
from fairchair.core.reviews import ReviewsLike, collect


class Agreement(NamedTuple):
    method: str
    agreement: float  # the share of decisions that the method's top places would repeat
    missed: float  # accepted documents outside them; a tie at the cut counts in proportion
    auc: float  # the chance that an accepted document outranks one that was not
    tied_at_cut: int


class Departure(NamedTuple):
    document: str
    decision: str
    rank: int  # among the decided documents
    mean: float
    against: list[str]  # every method that puts it on the other side


@dataclass(frozen=True)
class Evaluation:
    method: str  # the one whose departures are listed
    decided: int
    accepted: int
    methods: list[Agreement]
    departures: list[Departure]  # the furthest from the cut first
    warnings: list[Notice]

    def to_dict(self) -> dict[str, Any]:
        lists = ("methods", "departures", "warnings")
        found = vars(self) | {name: [row._asdict() for row in vars(self)[name]] for name in lists}
        for departure in found["departures"]:
            departure["decision"] = key_of(departure["decision"])
        return found


def evaluate(reviews: ReviewsLike, **options: Any) -> Evaluation:
    """Compare each method with the decisions that came with the reviews."""
    asked = Options.of(**options)
    collected = collect(reviews, asked.scale, asked.expertise_scale)
    decisions = {name: known.decision for name, known in collected.documents.items()}
    ranking = rank_with(collected, asked)
    try:
        return compare(ranking, decisions)
    except InputError as error:
        raise InputError(error.cause, source=collected.source) from None


def compare(ranking: Ranking, decisions: Mapping[str, str]) -> Evaluation:
    """Compare each method's top documents with those that the committee accepted.

    Each method gets as many places as the committee gave, among the documents it decided.
    """
    decision = np.array([decisions.get(name, "") for name in ranking.board.documents], str)
    word = np.array([word_of(each) for each in decision.tolist()], str)
    decided = np.flatnonzero(
        ranking.board.competing & ~np.isin(word, [*UNSETTLED, *OUT_OF_THE_RUNNING])
    )
    accepted = np.isin(word[decided], ACCEPTING)
    places = int(accepted.sum())
    if not 0 < places < len(decided):
        raise InputError(
            "A comparison needs decisions: at least one reviewed paper that was accepted, and one "
            "that was not."
        )
    ranks = {m: shared_ranks(-ranking.ranks_by(m)[decided].astype(float)) for m in METHODS}
    shares = {method: _share_of_a_place(ranks[method], places) for method in METHODS}
    against = {method: shares[method] == ~accepted for method in METHODS}

    own = ranks[ranking.method]
    departing = np.flatnonzero(against[ranking.method])
    departing = departing[np.argsort(-np.abs(own[departing] - places - 0.5), kind="stable")]
    return Evaluation(
        method=ranking.method,
        decided=len(decided),
        accepted=places,
        methods=[_agreement(m, ranks[m], shares[m], accepted) for m in METHODS],
        departures=[
            Departure(
                ranking.board.documents[decided[row]],
                str(decision[decided[row]]),
                int(own[row]),
                float(ranking.scores_by("mean")[decided[row]]),
                [method for method in METHODS if against[method][row]],
            )
            for row in departing.tolist()
        ],
        warnings=[notice for notice in ranking.warnings if notice.code in ABOUT_ANY_RESULT],
    )


def _share_of_a_place(ranks: Ints, places: int) -> Floats:
    """Return each document's share of an accepted place: 1 above the cut and 0 below.

    A tie across the cut shares the places that are left.
    """
    return np.asarray(np.clip((places - ranks + 1) / (last_places(ranks) - ranks + 1), 0, 1))


def _agreement(method: str, ranks: Ints, share: Floats, accepted: Mask) -> Agreement:
    places, others = int(accepted.sum()), int((~accepted).sum())
    missed = float((1 - share[accepted]).sum())
    middle_ranks = (ranks + last_places(ranks)) / 2
    misordered = middle_ranks[accepted].sum() - places * (places + 1) / 2  # Mann and Whitney's U
    return Agreement(
        method,
        agreement=1 - 2 * missed / len(ranks),
        missed=missed,
        auc=float(1 - misordered / (places * others)),
        tied_at_cut=int(((share > 0) & (share < 1)).sum()),
    )
