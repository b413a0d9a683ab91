"""The ready-made lists of documents for a committee meeting, such as the borderline ones."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fairchair.core.arrays import Mask
from fairchair.core.explanation import hangs_on_one_review
from fairchair.core.flags import Flag
from fairchair.core.ranking import BANDS, Ranking

ENOUGH_REVIEWS = 3
CHAMPION_CLASSES = ("AA", "AB", "AC", "AD", "BB", "BC", "BD", "CC", "CD", "DD")
_QUARTERS = {"A": "top", "B": "second", "C": "third", "D": "bottom"}  # of the scale


class Shortlist(NamedTuple):
    label: str
    members: Callable[[Ranking], Mask]


def _too_few_reviews(ranking: Ranking) -> Mask:
    """Mark the documents that have too few reviews.

    That is under three, or under two where most documents have no more than two.
    """
    reviews = ranking.board.graph.document_reviews
    usual = np.median(reviews) if len(reviews) else 0
    return np.asarray(reviews < np.clip(usual, 2, ENOUGH_REVIEWS))


def _in_band(band: str) -> Callable[[Ranking], Mask]:
    return lambda ranking: ranking.bands == BANDS.index(band)


def _flagged(flag: Flag) -> Callable[[Ranking], Mask]:
    return lambda ranking: ranking.flagged(flag)


def _in_class(name: str) -> Callable[[Ranking], Mask]:
    return lambda ranking: ranking.board.champion_classes == name


def _class_label(name: str) -> str:
    best, worst = (_QUARTERS[letter] for letter in name)
    if best == worst:
        return f"All scores in the {best} quarter"
    return f"Scores from the {best} quarter to the {worst}"


SHORTLISTS = {
    "safe_accept": Shortlist("Likely accept", _in_band("safe_accept")),
    "borderline": Shortlist("Near the cut", _in_band("discuss")),
    "safe_reject": Shortlist("Likely reject", _in_band("safe_reject")),
    "above_cut": Shortlist("Above the cut", lambda ranking: ranking.above_cut),
    "tied_at_cut": Shortlist("Tied at the cut", lambda ranking: ranking.tied_at_cut),
    "hangs_on_one_review": Shortlist("Hangs on one review", hangs_on_one_review),
    "referees_disagree": Shortlist("Referees disagree", _flagged(Flag.REFEREES_DISAGREE)),
    "methods_disagree": Shortlist("Methods disagree", _flagged(Flag.METHODS_DISAGREE)),
    "low_expertise": Shortlist("Low expertise", _flagged(Flag.LOW_EXPERTISE)),
    "too_few_reviews": Shortlist("Too few reviews", _too_few_reviews),
    "overcorrected": Shortlist("Overcorrected", _flagged(Flag.OVERCORRECTED)),
    "withdrawn": Shortlist("Withdrawn", _flagged(Flag.WITHDRAWN)),
    **{
        f"class_{name}": Shortlist(_class_label(name), _in_class(name)) for name in CHAMPION_CLASSES
    },
}


def members_of(ranking: Ranking, name: str) -> Mask:
    """Pick a list's documents. Withdrawn ones need no attention, so only their list has them."""
    members = SHORTLISTS[name].members(ranking)
    return members if name == "withdrawn" else members & ~ranking.board.withdrawn


def sizes_of(ranking: Ranking) -> dict[str, int]:
    return {name: int(members_of(ranking, name).sum()) for name in SHORTLISTS}
