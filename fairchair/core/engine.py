"""Run every method on a conference's reviews, and order the list by one of them."""

from dataclasses import replace
from typing import Any

import numpy as np

from fairchair.core import differential, notices
from fairchair.core.arrays import Floats, Ints, extremes_by
from fairchair.core.calibration import Calibration, calibrate
from fairchair.core.chances import chances
from fairchair.core.errors import InputError
from fairchair.core.flags import HALF_THE_SCALE, Flag, methods_disagree, pack
from fairchair.core.opinion import Opinions
from fairchair.core.options import METHODS, Options
from fairchair.core.ranking import ORDERS, Columns, Ranking
from fairchair.core.ranks import TIE_TOLERANCE, break_ties, last_places, shared_ranks
from fairchair.core.reviews import ReviewsLike, collect
from fairchair.core.scoreboard import Scoreboard


def rank(reviews: ReviewsLike, **options: Any) -> Ranking:
    """Rank documents by their reviews.

    `reviews` is what `read` returns, or mappings with `document`, `referee`, `score` and perhaps
    `expertise`. docs/python.md lists the options. Bad input raises InputError.
    """
    return rank_with(reviews, Options.of(**options))


def rank_with(reviews: ReviewsLike, asked: Options) -> Ranking:
    collected = collect(reviews, asked.scale, asked.expertise_scale)
    if not collected and not collected.documents:
        raise InputError("There are no reviews to rank.", source=collected.source)
    board = Scoreboard.of(collected, asked)
    if not len(board.score) and any(review.criteria for review in collected) and not asked.weights:
        raise InputError(
            "The reviews score criteria but have no overall score. Give weights or a criterion.",
            source=collected.source,
            option="weights",
        )
    ranking = rank_board(board, board.settled(asked))
    return replace(ranking, warnings=[*notices.assumed(board, asked), *ranking.warnings])


def rank_board(board: Scoreboard, options: Options) -> Ranking:
    """Rank scores that are already checked."""
    opinions = _opinions(board, board.position)
    solved = differential.solve(board.graph, board.share, options.alpha, options.prune)
    solution = solved.exact if options.solution == "exact" else solved.ranked
    combined = _opinions(board, _corrected_positions(board, solution.leniency, options.alpha))
    stated = np.where(np.isnan(board.expertise), np.nan, board.expertise_share)
    fit = calibrate(board.graph, board.position, stated)

    merit_and_score = {
        "calibrated": (fit.quality, board.scale.value_at(np.clip(fit.quality, 0, 1))),
        "combined": (combined.log_odds(options.transform), combined.transformed(options.transform)),
        "opinion": (opinions.log_odds(options.transform), opinions.transformed(options.transform)),
        "differential": (solution.quality, solution.quality),
        "mean": (board.graph.document_mean(board.position), board.graph.document_mean(board.score)),
        "exact": (solved.exact.quality, solved.exact.quality),
        "ranked": (solved.ranked.quality, solved.ranked.quality),
    }
    merits, scores = np.array([merit_and_score[order] for order in ORDERS]).swapaxes(0, 1)
    ranks = np.array([shared_ranks(np.where(board.competing, merit, np.nan)) for merit in merits])
    chosen = ranks[ORDERS.index(options.method)]
    if options.break_ties is not None:
        chosen = break_ties(chosen, board.documents, options.break_ties)

    chance, best, worst = _uncertainty(board, fit, ranks[ORDERS.index("calibrated")], options)
    columns = Columns(
        rank=chosen,
        ranks=ranks,
        scores=np.where(board.graph.document_reviews > 0, scores, np.nan),
        opinion=np.array([*opinions.masses, opinions.quality, opinions.expertise]),
        accept_chance=chance,
        best_rank=best,
        worst_rank=worst,
        flags=_flags(board, options, opinions, solution.quality, solved, ranks),
        leniency=solution.leniency,
        leniency_rank=shared_ranks(solution.leniency),
    )
    ranking = Ranking(options, board, columns, fit, warnings=[])
    return replace(ranking, warnings=notices.about(ranking, solved, solution))


def _opinions(board: Scoreboard, position: Floats) -> Opinions:
    quality = board.scale.sigma(position, board.steps)
    graph = board.graph
    return Opinions.combine(graph.document, quality, board.expertise_share, graph.documents)


def _corrected_positions(board: Scoreboard, leniency: Floats, alpha: float) -> Floats:
    """Correct each score for leniency. One review says nothing of a referee, so it stays."""
    graph = board.graph
    known = np.where(graph.referee_reviews > 1, leniency, 0.0)
    share = differential.corrected(graph, board.share, known, alpha)
    moved = np.clip(board.scale.position_of_share(share, board.steps), 0, 1)
    return np.where(np.abs(share - board.share) < TIE_TOLERANCE, board.position, moved)


def _uncertainty(
    board: Scoreboard, fit: Calibration, ranks: Ints, options: Options
) -> tuple[Floats, Ints, Ints]:
    competing = board.competing
    found = chances(fit.quality[competing], fit.quality_sd[competing], options.accept, options.seed)
    chance, best, worst = np.full(len(ranks), np.nan), ranks.copy(), last_places(ranks)
    chance[competing] = found.accept_chance
    # An interval that left out the rank beside it would only puzzle its reader.
    best[competing] = np.minimum(found.best_rank, best[competing])
    worst[competing] = np.maximum(found.worst_rank, worst[competing])
    return chance, best, worst


def _flags(
    board: Scoreboard,
    options: Options,
    opinions: Opinions,
    quality: Floats,
    solved: differential.Differential,
    ranks: Ints,
) -> Ints:
    graph = board.graph
    lowest, highest = extremes_by(graph.document, board.position, graph.documents)
    before, after = (
        board.scale.position_of_share(share, board.steps)
        for share in (graph.document_mean(board.share), quality)
    )
    return pack(
        {
            Flag.LOW_EXPERTISE: opinions.to_reassign(options.gamma),
            Flag.INCONSISTENT: opinions.inconsistent,
            Flag.REFEREES_DISAGREE: highest - lowest >= HALF_THE_SCALE - TIE_TOLERANCE,
            Flag.METHODS_DISAGREE: methods_disagree(ranks[: len(METHODS)], options.accept),
            Flag.OVERCORRECTED: np.abs(after - before) > HALF_THE_SCALE,
            Flag.WITHDRAWN: board.withdrawn,
            Flag.UNREVIEWED: graph.document_reviews == 0,
            Flag.PRUNED: solved.pruned,
        }
    )
