"""Lauw, Lim and Wang (2007): the worked tables, and a dense solve of the same equations."""

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from fairchair import rank
from tests.core.helpers import (
    TEN,
    by_name,
    committee,
    flagged,
    in_name_order,
    panel,
    review,
    strangers,
    warnings_of,
    worked,
)

UNSTABLE_RANKED = [0.541960, 0.507740, 0.500300]


def solved(reviews, scale=(0, 1), **options):
    return rank(reviews, method="differential", scale=scale, **options)


def dense_system(reviews, alpha, top=1):
    """X and Y of equation 4.4, by putting equation 3.1 into 3.2 term by term."""
    names = sorted({row["document"] for row in reviews})
    x, y = np.zeros(len(names)), np.zeros((len(names), len(names)))
    for j, name in enumerate(names):
        own = [row for row in reviews if row["document"] == name]
        for row in own:
            part = float(row["score"]) / top / len(own)
            x[j] += (1 - alpha) * part
            theirs = [other for other in reviews if other["referee"] == row["referee"]]
            for other in theirs:
                share = float(other["score"]) / top
                y[j, names.index(other["document"])] += alpha * part / share / len(theirs)
    return x, y


@pytest.mark.parametrize(
    ("name", "exact", "leniency", "ranked"),
    [
        (
            "lauw_data1",
            [0.381818] * 3 + [0.436364] * 2,
            [0.363636] + [-0.181818] * 4,
            [0.378484] * 3 + [0.432275] * 2,
        ),
        (
            "lauw_data2",
            [0.468095, 0.375834, 0.375834, 0.405739, 0.405739],
            [0.113558, -0.794504, -0.794504, 0.124470, 0.124470],
            [0.460334, 0.370320, 0.370320, 0.399512, 0.399512],
        ),
    ],
)
def test_tables_1_and_2_come_out(name, exact, leniency, ranked):
    ranking = solved(worked(name))
    assert in_name_order(ranking, "mean") == approx([0.4] * 5)
    assert in_name_order(ranking, "score") == approx(exact, abs=1e-6)
    assert [row.leniency for row in ranking.referees] == approx(leniency, abs=1e-6)
    other = solved(worked(name), solution="ranked")
    assert in_name_order(other, "score") == approx(ranked, abs=1e-6)


def test_equal_qualities_and_equal_leniencies_share_a_rank():
    ranking = solved(worked("lauw_data1"))
    assert in_name_order(ranking, "rank") == [3, 3, 3, 1, 1]
    assert [row.leniency_rank for row in ranking.referees] == [1, 2, 2, 2, 2]


@pytest.mark.parametrize("alpha", [0.2, 0.5, 0.8, 0.95])
@pytest.mark.parametrize("seed", range(6))
def test_exact_is_equation_4_5_wherever_that_is_positive(seed, alpha):
    reviews = committee(seed, documents=25, referees=8)
    x, y = dense_system(reviews, alpha, top=10)
    expected = np.linalg.solve(np.eye(len(x)) - y, x)
    ranking = solved(reviews, (1, 10), alpha=alpha)
    usable = expected.min() > 0
    assert ("exact_unusable" not in warnings_of(ranking)) == usable
    if not usable:
        expected = in_name_order(solved(reviews, (1, 10), alpha=alpha, solution="ranked"), "score")
    assert in_name_order(ranking, "score") == approx(expected, rel=1e-9)


@pytest.mark.parametrize("alpha", [0.5, 1])
@pytest.mark.parametrize("seed", range(3))
def test_ranked_is_equation_4_6_and_keeps_the_sum_of_the_means(seed, alpha):
    reviews = committee(seed, documents=25, referees=8)
    x, y = dense_system(reviews, alpha, top=10)
    ranking = solved(reviews, (1, 10), alpha=alpha, solution="ranked")
    q = np.array(in_name_order(ranking, "score"))
    assert np.ptp((x + y @ q) / q) < 1e-9
    assert q.sum() == approx(sum(in_name_order(ranking, "mean")) / 10)


@pytest.mark.parametrize("solution", ["exact", "ranked"])
def test_alpha_0_is_the_mean(solution):
    ranking = solved(committee(0), (1, 10), alpha=0, solution=solution)
    assert [row.score * 10 for row in ranking.documents] == approx(
        [row.mean for row in ranking.documents]
    )


@pytest.mark.parametrize(
    ("reviews", "alpha", "reason"),
    [
        # Proportional referees: Y's spectral radius is exactly α.
        (panel(a=[0.2, 0.4], b=[0.4, 0.8]), 1, "infinitely many solutions"),
        # Y = α·[[1/2, 17/16], [17/16, 1/2]], whose radius is 25α/16.
        (panel(a=[0.8, 0.2], b=[0.2, 0.8]), 16 / 25, "it has no solution"),
        (panel(a=[0.8, 0.2], b=[0.2, 0.8]), 0.65, "negative"),
        (panel(a=[0.8, 0.2], b=[0.2, 0.8]), 1, "every quality zero"),
    ],
)
def test_where_exact_is_unusable_ranked_stands_in_and_the_reason_is_given(reviews, alpha, reason):
    ranking = solved(reviews, alpha=alpha)
    assert reason in warnings_of(ranking)["exact_unusable"]
    assert by_name(ranking, "score") == approx(by_name(ranking, "mean"))


def test_exact_holds_right_up_to_the_singular_alpha():
    ranking = solved(panel(a=[0.8, 0.2], b=[0.2, 0.8]), alpha=0.639)
    assert by_name(ranking, "score")["a"] == approx(0.361 * 0.5 / (1 - 0.639 * 25 / 16))


def test_a_negative_solution_is_never_shown():
    x, y = dense_system(worked("lauw_unstable"), 0.5)
    assert np.linalg.solve(np.eye(3) - y, x) == approx([-2.028, -1.923, -1.884], abs=1e-3)
    ranking = solved(worked("lauw_unstable"))
    assert in_name_order(ranking, "score") == approx(UNSTABLE_RANKED, abs=1e-6)
    assert "negative" in warnings_of(ranking)["exact_unusable"]


def test_an_unstable_island_leaves_the_rest_of_a_large_conference_alone():
    mainland = [row | {"score": row["score"] / 10} for row in committee(1, 600, 150)]
    island = [row | {"referee": "island " + row["referee"]} for row in worked("lauw_unstable")]
    ranking = solved(mainland + island)
    scores = by_name(ranking, "score")
    assert [scores.pop(name) for name in ("o1", "o2", "o3")] == approx(UNSTABLE_RANKED, abs=1e-6)
    assert scores == approx(by_name(solved(mainland), "score"))
    assert "3 papers (o1, o2 and o3)" in warnings_of(ranking)["exact_unusable"]
    assert "2 groups" in warnings_of(ranking)["disconnected"]


def test_a_long_chain_of_referees_with_a_nearly_unstable_end_is_solved_exactly():
    chain = [review(f"p{n}", f"r{n + step}", 0.5) for n in range(2500) for step in (1, 2)]
    end = [*panel(a=[0.8, 0.2], b=[0.2, 0.8]), review("p0", "link", 0.5), review("a", "link", 0.5)]
    ranking = solved([row for row in chain if row["referee"] != "r1"] + end, alpha=0.66)
    assert "exact_unusable" not in warnings_of(ranking)
    assert by_name(ranking, "score")["p2000"] == approx(0.5)


def test_two_papers_scored_7_1_and_1_7_are_flagged_as_overcorrected():
    rest = [row | {"score": min(7, max(2, row["score"] - 1))} for row in committee(2, 200, 50)]
    pair = [review("x", "u", 7), review("x", "v", 1), review("y", "u", 1), review("y", "v", 7)]
    reviews = [*rest, *pair, review("x", "r0", 4)]
    x, y = dense_system(reviews, 0.5, top=7)
    assert np.linalg.solve(np.eye(len(x)) - y, x)[-2:].min() > 2
    ranking = solved(reviews, (1, 7))
    assert {row.document for row in ranking.documents[:2]} == {"x", "y"}
    assert flagged(ranking, "overcorrected") == {"x", "y"}
    assert "weaker correction" in warnings_of(ranking)["overcorrected"]
    assert not flagged(solved(reviews, (1, 7), alpha=0.2), "overcorrected")


def test_pruning_learns_from_the_well_supported_and_drops_no_paper():
    core = panel(a=[0.6, 0.3, 0.4], b=[0.8, 0.5, 0.6], c=[0.5, 0.4, 0.2])
    fringe = [review("d", "r0", 0.9), review("d", "guest", 0.3), review("a", "guest", 1)]
    x, y = dense_system(core, 0.5)
    q = np.linalg.solve(np.eye(3) - y, x)
    leniency = np.mean(1 - q / [0.6, 0.8, 0.5])
    ranking = solved(core + fringe, prune=True)
    assert in_name_order(ranking, "score") == approx([*q, (0.9 * (1 - leniency / 2) + 0.3) / 2])
    assert flagged(ranking, "pruned") == {"d"}
    assert {row.referee for row in ranking.referees if row.leniency is None} == {"guest"}


def test_pruning_everything_leaves_the_means():
    ranking = solved(strangers(a=[0.2, 0.4], b=[0.9]), prune=3)
    assert by_name(ranking, "score") == approx({"a": 0.3, "b": 0.9})


def test_one_review_a_referee_changes_nothing_and_is_warned_of():
    ranking = solved(strangers(a=[2, 9, 4], b=[7, 7, 1]), (1, 10))
    assert by_name(ranking, "score") == approx({"a": 0.5, "b": 0.5})
    assert {"thin_overlap", "disconnected"} <= warnings_of(ranking).keys()
    assert not rank(committee(0), **TEN).warnings


def test_a_zero_on_the_unit_scale_counts_as_a_tenth():
    assert solved(panel(a=[0])).documents[0].score == approx(0.1)


def test_combined_corrects_first_and_keeps_the_raw_opinion_on_the_row():
    ranking = rank(worked("lauw_data2"), scale=(0, 1), method="combined")
    expected = [0.454633, 0.328169, 0.328169, 0.367237, 0.367237]
    assert in_name_order(ranking, "score") == approx(expected, abs=1e-6)
    raw = rank(worked("lauw_data2"), scale=(0, 1), method="opinion")
    assert by_name(ranking, "opinion") == by_name(raw, "opinion")


def test_combined_leaves_a_referee_with_one_review_uncorrected():
    reviews = strangers(a=[2, 9, 4], b=[7, 7, 1])
    combined, raw = (rank(reviews, **TEN, method=method) for method in ("combined", "opinion"))
    assert by_name(combined, "score") == by_name(raw, "score")
