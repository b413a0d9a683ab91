"""The warnings of a ranking: where its numbers deserve less trust than they seem to."""

from collections.abc import Iterator

import numpy as np

from fairchair.core.arrays import Mask
from fairchair.core.differential import Differential, Outcome, Solution
from fairchair.core.flags import Flag
from fairchair.core.options import PAPERS_PRUNING, Options
from fairchair.core.ranking import Notice, Ranking
from fairchair.core.scoreboard import Scoreboard
from fairchair.core.wording import counted, listed

# The warnings that a plan or an evaluation takes over from its ranking.
ABOUT_ANY_RESULT = ("scale_assumed", "not_converged")
_WHY_UNUSABLE = {
    Outcome.NEGATIVE: "it turns negative, which puts the order upside down",
    Outcome.UNDERDETERMINED: "it has infinitely many solutions",
    Outcome.INCONSISTENT: "it has no solution",
    Outcome.UNSETTLED: "it is too close to having no solution",
    Outcome.ZERO: "it makes every quality zero",
}


def assumed(board: Scoreboard, asked: Options) -> list[Notice]:
    """Say which scales were guessed."""
    guesses = []
    if asked.scale is None:
        guesses.append(f"scores run from {board.scale.describe()}")
    if asked.expertise_scale is None and board.expertise_scale:
        guesses.append(f"expertise runs from {board.expertise_scale.describe()}")
    message = f"Assumed that {' and that '.join(guesses)}. Give the scale if that is wrong."
    return [Notice("scale_assumed", message)] if guesses else []


def about(ranking: Ranking, solved: Differential, solution: Solution) -> list[Notice]:
    """Return a ranking's warnings about a tie at the cut, leniency and the committee."""
    return [
        *_tie_at_cut(ranking),
        *_calibration(ranking),
        *_leniency(ranking, solved, solution),
        *_committee(ranking),
    ]


def _papers(ranking: Ranking, which: Mask) -> str:
    names = [ranking.board.documents[index] for index in np.flatnonzero(which).tolist()]
    return f"{counted(len(names), 'paper')} ({listed(names, most=3)})"


def _tie_at_cut(ranking: Ranking) -> Iterator[Notice]:
    if tied := int(ranking.tied_at_cut.sum()):
        places = (ranking.options.accept or 0) - int(ranking.above_cut.sum())
        yield Notice(
            "tie_at_cut",
            f"The cut falls inside a tie: {counted(tied, 'paper')} compete for the last "
            f"{counted(places, 'place')}. Choose among them by hand or by a draw.",
        )


def _calibration(ranking: Ranking) -> Iterator[Notice]:
    """Warn whichever method orders the list, as chances and offsets always come from this model."""
    if not ranking.calibration.converged:
        yield Notice(
            "not_converged",
            "The calibrated model's solver stopped before it had converged, so calibrated scores, "
            "chances and referees' offsets are approximate. Compare with the mean near the cut.",
        )


def _leniency(ranking: Ranking, solved: Differential, solution: Solution) -> Iterator[Notice]:
    failures = [
        f"{_papers(ranking, solved.outcome == outcome)}, because {why}"
        for outcome, why in _WHY_UNUSABLE.items()
        if (solved.outcome == outcome).any()
    ]
    if failures and ranking.options.solution == "exact":
        yield Notice(
            "exact_unusable",
            f"The Exact leniency solution is unusable for {'; and for '.join(failures)}. "
            "The Ranked solution stands in for it there. A weaker correction (α) may help.",
        )
    if solution.unsettled.any():
        yield Notice(
            "unsettled",
            f"The Ranked leniency solution was still moving for "
            f"{_papers(ranking, solution.unsettled)}, so it is approximate. "
            "Try a weaker correction (α).",
        )
    if (overcorrected := ranking.flagged(Flag.OVERCORRECTED)).any():
        yield Notice(
            "overcorrected",
            f"The leniency correction moves {_papers(ranking, overcorrected)} by more than half "
            "the scale. Try a weaker correction (α).",
        )


def _committee(ranking: Ranking) -> Iterator[Notice]:
    graph = ranking.board.graph
    groups = len(np.unique(graph.groups[graph.document_reviews > 0]))
    if groups > 1:
        yield Notice(
            "disconnected",
            f"The papers fall into {groups:,} groups with no referee in common, so a harsh group "
            "cannot be told from a weak one.",
        )
    thin = int((graph.referee_reviews[graph.referee] < PAPERS_PRUNING).sum())
    if thin > len(graph.referee) / 2:
        yield Notice(
            "thin_overlap",
            f"{thin / len(graph.referee):.0%} of the reviews come from referees with fewer than "
            f"{PAPERS_PRUNING} reviews, too few for their leniency to mean much.",
        )
    counts = graph.document_reviews[ranking.board.competing]
    if ranking.method in ("opinion", "combined") and len(counts) and counts.min() < counts.max():
        yield Notice(
            "uneven_reviews",
            f"Papers have from {counts.min()} to {counts.max()} reviews. This method pushes a "
            "paper further from the middle with each review, so the count affects the order.",
        )
