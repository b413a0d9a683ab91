"""The result of a ranking: columns for speed, and typed rows for whoever asks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from fairchair.core.arrays import Floats, Ints, Mask, nullable, sum_by
from fairchair.core.calibration import Calibration
from fairchair.core.flags import Flag, names_of
from fairchair.core.options import METHODS, SOLUTIONS, Options
from fairchair.core.ranks import UNRANKED, last_places
from fairchair.core.scoreboard import Scoreboard

ORDERS = (*METHODS, *SOLUTIONS)  # every order that a ranking holds
BANDS = ("safe_accept", "discuss", "safe_reject")
SAFE = 0.9  # the chance at which a side of the cut counts as safe
_Z_90 = 1.645
FEWEST_SHARED_FOR_A_LABEL = 4
_Z_FOR_A_LABEL = 2.58  # at 90%, one fair referee in ten could be called harsh or kind


def bands_of(chance: Floats, above: Mask, below: Mask) -> Ints:
    """Return each document's index into BANDS, or -1 where it has no chance."""
    cases = [np.isnan(chance), above & (chance >= SAFE), below & (chance <= 1 - SAFE)]
    return np.select(cases, [-1, 0, 2], 1).astype(np.int64)


class Notice(NamedTuple):
    code: str
    message: str


class CombinedOpinion(NamedTuple):
    belief: float
    disbelief: float
    ignorance: float
    quality: float | None
    expertise: float | None


class RankedDocument(NamedTuple):
    document: str
    rank: int | None
    score: float | None
    reviews: int
    mean: float | None
    opinion: CombinedOpinion
    differential: float | None
    accept_chance: float | None
    rank_interval: list[int] | None
    flags: list[str]
    band: str | None
    ranks: dict[str, int | None]  # by each method


class RankedReferee(NamedTuple):
    referee: str
    reviews: int
    leniency: float | None  # Lauw's l
    leniency_rank: int | None  # 1 is the most lenient
    offset: float  # in points of the scale; positive is kind, whichever way the scale runs
    offset_interval: list[float]
    tendency: str | None  # "harsh" or "kind", where the evidence is firm


@dataclass(frozen=True)
class Columns:
    """A ranking's results as arrays, in the scoreboard's order of documents and of referees."""

    rank: Ints  # by the chosen method, after any tie-break
    ranks: Ints  # a row for each of ORDERS
    scores: Floats  # a row for each of ORDERS
    opinion: Floats  # a row for each field of CombinedOpinion
    accept_chance: Floats
    best_rank: Ints
    worst_rank: Ints
    flags: Ints
    leniency: Floats
    leniency_rank: Ints


@dataclass(frozen=True)
class Ranking:
    options: Options
    board: Scoreboard
    columns: Columns
    calibration: Calibration
    warnings: list[Notice]

    @property
    def method(self) -> str:
        return self.options.method

    @cached_property
    def documents(self) -> list[RankedDocument]:
        """Every document, in rank order."""
        return self.document_rows(self.order)

    @cached_property
    def referees(self) -> list[RankedReferee]:
        return self.referee_rows(np.arange(len(self.board.referees)))

    @cached_property
    def order(self) -> Ints:
        """The documents' indices by rank. Withdrawn ones follow, and then unreviewed ones."""
        rank = self.columns.rank
        unreviewed = self.board.graph.document_reviews == 0
        return np.lexsort((rank, unreviewed, rank == UNRANKED)).astype(np.int64)

    @cached_property
    def ranked(self) -> int:
        """How many documents have a rank."""
        return int(self.board.competing.sum())

    def ranks_by(self, order: str) -> Ints:
        return np.asarray(self.columns.ranks[ORDERS.index(order)])

    def scores_by(self, order: str) -> Floats:
        return np.asarray(self.columns.scores[ORDERS.index(order)])

    def flagged(self, flag: Flag) -> Mask:
        return np.asarray(self.columns.flags & flag != 0)

    @cached_property
    def above_cut(self) -> Mask:
        """The documents that are above the cut, however the ties fall."""
        last = last_places(self.columns.rank)
        return np.asarray((last != UNRANKED) & (last <= (self.options.accept or 0)))

    @cached_property
    def tied_at_cut(self) -> Mask:
        """The documents of a tie that has fewer places left than members."""
        rank = self.columns.rank
        reaches = (rank != UNRANKED) & (rank <= (self.options.accept or 0))
        return np.asarray(reaches & ~self.above_cut)

    @cached_property
    def bands(self) -> Ints:
        """Each document's index into BANDS, or -1 without a rank or a cut."""
        below = ~self.above_cut & ~self.tied_at_cut
        return bands_of(self.columns.accept_chance, self.above_cut, below)

    @property
    def expected_wrong_accepts(self) -> float | None:
        """How many of the accepted documents probably belong below the cut."""
        if self.options.accept is None:
            return None
        doubt = 1 - self.columns.accept_chance
        tied = doubt[self.tied_at_cut]
        places = self.options.accept - int(self.above_cut.sum())
        return float(doubt[self.above_cut].sum() + (places * tied.mean() if len(tied) else 0))

    @cached_property
    def tendencies(self) -> Ints:
        """For each referee: -1 if clearly harsh, 1 if clearly kind, and otherwise 0."""
        graph, fit = self.board.graph, self.calibration
        has_company = (graph.document_reviews[graph.document] > 1).astype(float)
        shared = sum_by(graph.referee, has_company, graph.referees)
        clear = (shared >= FEWEST_SHARED_FOR_A_LABEL) & (
            np.abs(fit.offset) > _Z_FOR_A_LABEL * fit.offset_sd
        )
        return np.asarray(np.sign(fit.offset) * clear, np.int64)

    def referees_of(self, documents: Ints) -> Ints:
        graph = self.board.graph
        return np.unique(graph.referee[np.isin(graph.document, documents)])

    def document_rows(self, chosen: Ints) -> list[RankedDocument]:
        return [
            RankedDocument(**{**row, "opinion": CombinedOpinion(**row["opinion"])})
            for row in self._document_dicts(chosen)
        ]

    def referee_rows(self, chosen: Ints) -> list[RankedReferee]:
        fit, span = self.calibration, self.board.scale.span
        offset, reach = fit.offset[chosen] * span, fit.offset_sd[chosen] * span * _Z_90
        columns = (
            [self.board.referees[index] for index in chosen.tolist()],
            self.board.graph.referee_reviews[chosen].tolist(),
            nullable(self.columns.leniency[chosen]),
            _nullable_ranks(self.columns.leniency_rank[chosen]),
            offset.tolist(),
            np.column_stack([offset - reach, offset + reach]).tolist(),
            [(None, "kind", "harsh")[sign] for sign in self.tendencies[chosen].tolist()],
        )
        return [RankedReferee._make(row) for row in zip(*columns, strict=True)]

    def _document_dicts(self, chosen: Ints) -> list[dict[str, Any]]:
        found = self.columns
        opinions = zip(*map(nullable, found.opinion[:, chosen]), strict=True)
        ranks = zip(*map(_nullable_ranks, found.ranks[: len(METHODS), chosen]), strict=True)
        best, worst = found.best_rank[chosen].tolist(), found.worst_rank[chosen].tolist()
        columns = (
            [self.board.documents[index] for index in chosen.tolist()],
            _nullable_ranks(found.rank[chosen]),
            nullable(self.scores_by(self.method)[chosen]),
            self.board.graph.document_reviews[chosen].tolist(),
            nullable(self.scores_by("mean")[chosen]),
            _dicts(CombinedOpinion._fields, opinions),
            nullable(self.scores_by("differential")[chosen]),
            nullable(found.accept_chance[chosen]),
            [[first, last] if first else None for first, last in zip(best, worst, strict=True)],
            [list(names_of(packed)) for packed in found.flags[chosen].tolist()],
            [(*BANDS, None)[band] for band in self.bands[chosen].tolist()],
            _dicts(METHODS, ranks),
        )
        return _dicts(RankedDocument._fields, zip(*columns, strict=True))

    def to_dict(self, chosen: Ints | None = None) -> dict[str, Any]:
        """Return the ranking for JSON: all of it, or the `chosen` documents and their referees."""
        everyone = np.arange(len(self.board.referees))
        referees = everyone if chosen is None else self.referees_of(chosen)
        return {
            "method": self.method,
            "options": self.options.to_dict(),
            "documents": self._document_dicts(self.order if chosen is None else chosen),
            "referees": _dicts(RankedReferee._fields, self.referee_rows(referees)),
            "warnings": [notice._asdict() for notice in self.warnings],
        }


def _dicts(keys: Sequence[str], rows: Iterable[Iterable[Any]]) -> list[dict[str, Any]]:
    # With map, the loop over a long list runs in C.
    return list(map(dict, map(zip, repeat(keys), rows)))


def _nullable_ranks(ranks: Ints) -> list[int | None]:
    return [rank or None for rank in ranks.tolist()]
