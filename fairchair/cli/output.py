"""Print results: the data to standard output, and remarks to standard error."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

import click

from fairchair.core.affinity import Affinities
from fairchair.core.evaluation import Evaluation
from fairchair.core.planning import Plan
from fairchair.core.ranking import Notice, Ranking
from fairchair.core.triage import Triage
from fairchair.core.wording import counted, percent
from fairchair.formats import results
from fairchair.formats.containers.writing import csv_chunks

FORMS = ("table", "csv", "json")


def show_ranking(ranking: Ranking, form: str) -> None:
    if form == "table":
        _table(
            ["Rank", "Paper", "Score", "Mean", "Reviews", "Chance", "Could rank", "Flags"],
            (
                [
                    row.rank,
                    row.document,
                    None if row.score is None else f"{row.score:.3f}",
                    None if row.mean is None else f"{row.mean:.2f}",
                    row.reviews,
                    None if row.accept_chance is None else percent(row.accept_chance),
                    "-".join(map(str, row.rank_interval or ())),
                    " ".join(row.flags),
                ]
                for row in ranking.documents
            ),
        )
    elif form == "csv":
        _csv(results.ranking_table(ranking.documents))
    else:
        _json(ranking.to_dict())
    _warn(ranking.warnings)


def show_plan(plan: Plan, form: str) -> None:
    if form == "table":
        rows = ([row.document, row.extra_reviews, row.reason] for row in plan.documents)
        _table(["Paper", "Extra reviews", "Why"], rows)
    elif form == "csv":
        _csv(results.plan_table(plan))
    else:
        _json(plan.to_dict())
    click.echo(
        f"{counted(plan.spent, 'extra review')} should save about {plan.wrong_accepts_saved:.1f} "
        f"of the {plan.wrong_accepts_now:.1f} wrong accepts expected now.",
        err=True,
    )
    _warn(plan.warnings)


def show_triage(triage: Triage, form: str) -> None:
    if form == "table":
        rows = (
            [row.document, percent(row.accept_chance), row.rank, row.reviews, " ".join(row.marks)]
            for row in triage.documents
        )
        _table(["Paper", "Chance", "Rank", "Reviews", "Marks"], rows)
    elif form == "csv":
        _csv(results.triage_table(triage))
    else:
        _json(triage.to_dict())
    click.echo(
        f"{counted(len(triage.documents), 'paper')} can be rejected now; about "
        f"{triage.expected_lost:.1f} of them would have earned a place.",
        err=True,
    )
    _warn(triage.warnings)


def show_evaluation(evaluation: Evaluation, form: str) -> None:
    if form == "table":
        _print(
            f"{evaluation.accepted:,} of {evaluation.decided:,} decided papers were accepted.\n\n"
        )
        _table(
            ["Method", "Same decision", "Accepts missed", "AUC", "Tied at the cut"],
            (
                [m.method, f"{m.agreement:.1%}", f"{m.missed:.1f}", f"{m.auc:.4f}", m.tied_at_cut]
                for m in evaluation.methods
            ),
        )
        _print(f"\nWhere the committee departed from {evaluation.method}:\n\n")
        _table(
            ["Paper", "Decision", "Rank", "Mean", "Methods on the other side"],
            (
                [row.document, row.decision, row.rank, f"{row.mean:.2f}", " ".join(row.against)]
                for row in evaluation.departures
            ),
        )
    elif form == "csv":
        _csv(results.evaluation_table(evaluation))
    else:
        _json(evaluation.to_dict())
    _warn(evaluation.warnings)


def show_affinities(found: Affinities, form: str) -> None:
    if form == "table":
        rows = ([*row[:2], f"{row.affinity:.3f}", row.closest] for row in found)
        _table(["Paper", "Referee", "Affinity", "Closest publication"], rows)
    elif form == "csv":
        _csv((["document", "referee", "affinity"], ([*row[:3]] for row in found)))
    else:
        _json(found.to_dict())
    papers, referees = (
        counted(len(found.documents), "paper"),
        counted(len(found.referees), "referee"),
    )
    click.echo(f"{counted(len(found), 'pair')}, of {papers} and {referees}.", err=True)


def _print(text: str) -> None:
    click.echo(text.encode(), nl=False)  # as bytes: UTF-8 whatever the terminal's locale


def _table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    from tabulate import tabulate

    _print(tabulate(rows, header, disable_numparse=True) + "\n")


def _csv(table: results.Table) -> None:
    for chunk in csv_chunks(*table):
        _print(chunk)


def _json(data: dict[str, Any]) -> None:
    _print(json.dumps(data, ensure_ascii=False, allow_nan=False) + "\n")


def _warn(warnings: Iterable[Notice]) -> None:
    for warning in warnings:
        click.echo(f"Warning ({warning.code}): {warning.message}", err=True)
