from itertools import product

import numpy as np
import pytest

from fairchair.core.assignment import Problem, solve, solve_without_cycles


def cycles(found):
    reviews = {(referee, paper.lower()) for paper, referee in found.assignments}
    return {pair for pair in reviews if pair[::-1] in reviews}


def problem(names, values, **more):
    own = {(name.upper(), name) for name in names}
    return Problem(dict.fromkeys(names.upper(), 1), dict.fromkeys(names, 1), values, 0, own, **more)


def test_the_weaker_side_of_two_who_would_review_each_other_gives_way():
    posed = problem("abcd", {("A", "b"): 3, ("B", "a"): 2})
    assert ("a", "b") in cycles(solve(posed))
    found = solve_without_cycles(posed, {name: [name.upper()] for name in "abcd"})
    assert (cycles(found), found.unfilled, found.total) == (set(), [], 3)


def test_a_locked_side_stays_whatever_it_is_worth():
    posed = problem("abc", {("A", "b"): 3}, locked={("B", "a")})
    found = solve_without_cycles(posed, {name: [name.upper()] for name in "abc"})
    assert found.assignments == [("A", "c"), ("B", "a"), ("C", "b")]


@pytest.mark.parametrize("seed", range(4))
def test_no_cycle_is_left_however_much_everyone_wants_one(seed):
    names, liking = "abcdefghijkl", np.random.default_rng(seed).integers(9, size=(12, 12))
    pairs = zip(product(names.upper(), names), (liking + liking.T).ravel().tolist(), strict=True)
    told = []
    found = solve_without_cycles(
        problem(names, dict(pairs)), {n: [n.upper()] for n in names}, told.append
    )
    assert (cycles(found), told) == (set(), sorted(told))


def test_only_the_listed_pairs_are_chosen_among():
    found = solve(problem("abc", {("A", "b"): 3}, only={("A", "c"), ("B", "a")}))
    assert found.assignments == [("A", "c"), ("B", "a")]
    assert [each.document for each in found.unfilled] == ["C"]
