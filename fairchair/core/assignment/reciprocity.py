"""Solve an assignment so that no two people review each other."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from fairchair.core.assignment.problem import Pair, Problem
from fairchair.core.assignment.result import Assignment
from fairchair.core.assignment.solver import Progress, solve

FREE_ROUNDS = 3  # after which the harmless pairs stay, so that no new cycles keep coming


def solve_without_cycles(
    problem: Problem, written: Mapping[str, Collection[str]], progress: Progress | None = None
) -> Assignment:
    """Solve, forbid the weaker side of each two who review each other, and solve again.

    `written` has each referee's own papers. The total is near the best, and not sure to be it.
    Two people whom locked pairs make review each other stay so.
    """
    given, rounds = set(problem.locked), 0
    while True:
        left = 0.5**rounds  # of the progress
        found = solve(problem, progress and _within(progress, 1 - left, left / 2 if written else 1))
        if not (weaker := _weaker_sides(problem, map(tuple, found.assignments), written, given)):
            return found
        barred = {(paper, referee) for referee, author in weaker for paper in written[author]}
        rounds += 1
        kept = set(found.assignments) - barred if rounds >= FREE_ROUNDS else set()
        problem = replace(problem, forbidden=barred.union(problem.forbidden), locked=given | kept)


def _within(progress: Progress, start: float, length: float) -> Progress:
    return lambda share: progress(start + length * share)


def _weaker_sides(
    problem: Problem,
    pairs: Iterable[tuple[str, ...]],
    written: Mapping[str, Collection[str]],
    locked: Collection[Pair],
) -> list[tuple[str, str]]:
    """List each referee with an author whom they should not review, as that one reviews them."""
    authors = defaultdict(list)
    for author, own in written.items():
        for paper in own:
            authors[paper].append(author)
    sides: defaultdict[tuple[str, str], list[Pair]] = defaultdict(list)
    for paper, referee in pairs:
        for author in authors[paper]:
            sides[referee, author].append((paper, referee))

    def hold(side: tuple[str, str]) -> tuple[bool, float, tuple[str, str]]:
        own = sides[side]
        return any(pair in locked for pair in own), sum(map(problem.value, own)), side

    return [
        (referee, author)
        for (referee, author), own in sides.items()
        if (author, referee) in sides
        and hold((referee, author)) < hold((author, referee))
        and not any(pair in locked for pair in own)
    ]
