"""The commands that work on a file, with no server and no database."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from fairchair.cli import output
from fairchair.cli.reading import read_file, reading_options
from fairchair.core import engine, evaluation, planning
from fairchair.core.options import METHODS, SOLUTIONS, Options
from fairchair.core.reviews import Reviews
from fairchair.core.triage import DEFAULT_RISK, triage_of
from fairchair.formats.reading import Hints

# Numbers arrive as text: the library checks them, so that every interface words an error alike.
_SHARED = [
    click.argument("file", type=click.Path(path_type=Path)),
    click.option("--scale", metavar="SCALE", help="Such as 1..10, -3..3, A-D or poor,fair,good."),
    click.option("--lower-is-better", is_flag=True, help="The lowest score is the best."),
    click.option("--expertise-scale", metavar="SCALE", help="Such as 1..5 or X-Z."),
    click.option("--expertise-lower-is-better", is_flag=True, help="The lowest is most expert."),
    click.option("--accept", metavar="N", help="How many papers to accept."),
    click.option("--method", type=click.Choice(METHODS), help="[default: calibrated]"),
    click.option("--transform", help="belief (default), plausibility, pignistic or a pivot."),
    click.option("--alpha", metavar="0..1", help="How far to correct leniency.  [default: 0.5]"),
    click.option("--solution", type=click.Choice(SOLUTIONS), help="[default: exact]"),
    click.option("--gamma", metavar="0..1", help="Flag expertise up to this.  [default: 0.7]"),
    click.option("--steps", metavar="N", help="The number of steps on the scale, 2 to 10."),
    click.option("--sigma", metavar="LIST", help="Your own value in 0..1 for each score."),
    click.option("--expertise-sigma", metavar="LIST", help="The same for each expertise."),
    click.option("--prune", metavar="N", help="Learn leniency only where there are N reviews."),
    click.option("--weights", metavar="LIST", help="Rank on criteria: novelty=2,clarity=1."),
    click.option("--criterion", metavar="NAME", help="Rank on this one criterion."),
    click.option("--break-ties", metavar="SEED", help="Break ties by a draw with this seed."),
    click.option("--seed", metavar="N", help="Seeds the chances and intervals.  [default: 0]"),
    click.option("--format", "form", type=click.Choice(output.FORMS), default="table"),
]


def _file_command(function: Callable[..., None]) -> click.Command:
    function = reading_options(function)
    for decorate in reversed(_SHARED):
        function = decorate(function)
    return click.command()(function)


def _reviews(file: Path, hints: Hints, options: dict[str, Any]) -> Reviews:
    asked = Options.of(**options)
    hints = replace(hints, scale=asked.scale, expertise_scale=asked.expertise_scale)
    return read_file(file, hints).reviews


@_file_command
def rank(file: Path, hints: Hints, form: str, **options: Any) -> None:
    """Rank the papers in a file of scores."""
    output.show_ranking(engine.rank(_reviews(file, hints, options), **options), form)


@_file_command
@click.option("--budget", metavar="N", required=True, help="How many extra reviews to spend.")
@click.option(
    "--max-reviews",
    default=planning.DEFAULT_MAX_REVIEWS,
    show_default=True,
    help="The most that one paper may have in all.",
)
def plan(
    file: Path, hints: Hints, form: str, budget: int, max_reviews: int, **options: Any
) -> None:
    """Say where extra reviews would prevent the most wrong decisions."""
    reviews = _reviews(file, hints, options)
    output.show_plan(planning.plan(reviews, budget, max_reviews, **options), form)


@_file_command
@click.option(
    "--risk",
    metavar="0..1",
    default=str(DEFAULT_RISK),
    show_default=True,
    help="The share of the deserving papers that may be lost.",
)
def triage(file: Path, hints: Hints, form: str, risk: str, **options: Any) -> None:
    """Say which papers can be rejected now, and at what risk."""
    ranking = engine.rank(_reviews(file, hints, options), **options)
    output.show_triage(triage_of(ranking, risk), form)


@_file_command
def evaluate(file: Path, hints: Hints, form: str, **options: Any) -> None:
    """Compare each method with the decisions in the file."""
    output.show_evaluation(evaluation.evaluate(_reviews(file, hints, options), **options), form)
