"""Lay results out as tables, for a terminal, a CSV file or a spreadsheet."""

from collections.abc import Iterable, Iterator

from fairchair.core.evaluation import Agreement, Departure, Evaluation
from fairchair.core.planning import Plan, PlannedDocument
from fairchair.core.ranking import RankedDocument, RankedReferee
from fairchair.core.triage import Triage, TriagedDocument
from fairchair.formats.containers.writing import Cell

Table = tuple[list[str], Iterator[list[Cell]]]
DIGITS = 6

RANKING_HEADER = [
    "rank",
    "document",
    "score",
    "reviews",
    "mean",
    "belief",
    "disbelief",
    "ignorance",
    "quality",
    "expertise",
    "differential",
    "accept_chance",
    "best_rank",
    "worst_rank",
    "band",
    "flags",
]


def ranking_cells(row: RankedDocument) -> list[Cell]:
    return _rounded(
        [
            row.rank,
            row.document,
            row.score,
            row.reviews,
            row.mean,
            *row.opinion,
            row.differential,
            row.accept_chance,
            *(row.rank_interval or (None, None)),
            row.band,
            " ".join(row.flags),
        ]
    )


def ranking_table(rows: Iterable[RankedDocument]) -> Table:
    return RANKING_HEADER, map(ranking_cells, rows)


def plan_table(plan: Plan) -> Table:
    return list(PlannedDocument._fields), map(_rounded, plan.documents)


def triage_table(triage: Triage) -> Table:
    cells = (_rounded([*row[:-1], " ".join(row.marks)]) for row in triage.documents)
    return list(TriagedDocument._fields), cells


def evaluation_table(evaluation: Evaluation) -> Table:
    return list(Agreement._fields), map(_rounded, evaluation.methods)


def departure_table(evaluation: Evaluation) -> Table:
    cells = (_rounded([*row[:-1], " ".join(row.against)]) for row in evaluation.departures)
    return list(Departure._fields), cells


def referee_table(rows: Iterable[RankedReferee]) -> Table:
    header = [*RankedReferee._fields[:5], "offset_low", "offset_high", "tendency"]
    return header, (_rounded([*row[:5], *row.offset_interval, row.tendency]) for row in rows)


def _rounded(cells: Iterable[Cell]) -> list[Cell]:
    return [round(cell, DIGITS) if isinstance(cell, float) else cell for cell in cells]
