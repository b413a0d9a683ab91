from collections import Counter

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from fairchair import InputError, plan, rank
from fairchair.core.planning import plan_for
from tests.core.helpers import TEN, by_name, committee, review, strangers, warnings_of


@pytest.fixture(scope="module")
def ranking():
    return rank(committee(0, 200, 50, each=2), accept=50, **TEN)


def extra_of(result):
    return {row.document: row.extra_reviews for row in result.documents}


@pytest.mark.parametrize("budget", [0, 1, 37, 200])
def test_the_budget_is_spent_and_no_paper_passes_the_cap(ranking, budget):
    result = plan_for(ranking, budget, max_reviews=4)
    assert sum(extra_of(result).values()) == result.spent == budget
    assert all(row.reviews + row.extra_reviews <= 4 and row.reason for row in result.documents)


@pytest.mark.parametrize(("cap", "most"), [(3, 200), (2, 0), (1, 0)])
def test_a_budget_that_cannot_be_spent_is_reported(ranking, cap, most):
    result = plan_for(ranking, 1000, max_reviews=cap)
    assert result.spent <= most
    assert f"{1000 - result.spent:,} reviews" in warnings_of(result)["budget_left"]


def test_reviews_go_to_papers_near_the_cut(ranking):
    assert all(30 <= row.rank <= 70 for row in plan_for(ranking, 20).documents)


def test_a_larger_budget_saves_more_but_less_for_each_review(ranking):
    small, large = (plan_for(ranking, budget) for budget in (40, 80))
    assert small.wrong_accepts_saved < large.wrong_accepts_saved < 2 * small.wrong_accepts_saved
    assert large.wrong_accepts_saved < large.wrong_accepts_now


def test_an_unreviewed_paper_comes_first_and_a_withdrawn_one_gets_nothing():
    more = [review("new", "r0", None), review("gone", "r0", None, decision="withdrawn")]
    reviews = committee(0) + more
    assert extra_of(plan(reviews, 1, accept=15, **TEN)) == {"new": 1}
    assert "gone" not in extra_of(plan(reviews, 1000, accept=15, **TEN))


def simulated_gains(ranking, most):
    """How much 0 … `most` more reviews lower each paper's chance of lying on the wrong side."""
    fit, rng = ranking.calibration, np.random.default_rng(0)
    accept = ranking.options.accept
    cut = np.sort(fit.quality)[::-1][accept - 1 : accept + 1].mean()
    noise = fit.noise_variance + fit.offset_variance / 2
    luck = rng.normal(size=(2, 20_000, 1))
    truth = fit.quality + fit.quality_sd * luck[0]
    wrong = []
    for count in range(most + 1):
        evidence = count / noise * truth + np.sqrt(count / noise) * luck[1]
        after = (fit.quality / fit.quality_sd**2 + evidence) / (fit.quality_sd**-2 + count / noise)
        wrong.append(((after > cut) != (truth > cut)).mean(axis=0))
    return (wrong[0] - np.array(wrong)).T


def test_the_promised_saving_is_what_a_simulation_finds(ranking):
    result = plan_for(ranking, 150)
    extra = [extra_of(result).get(name, 0) for name in ranking.board.documents]
    simulated = simulated_gains(ranking, 4)[np.arange(200), extra].sum() / 2
    assert result.wrong_accepts_saved == approx(simulated, rel=0.05)


def test_the_plan_looks_past_a_first_review_that_would_change_little(ranking):
    gains = simulated_gains(ranking, 4)
    extra = extra_of(plan_for(ranking, 500))
    extra = np.array([extra.get(name, 0) for name in ranking.board.documents])
    slow_starters = (extra > 0) & (gains[:, 2] > 2.5 * gains[:, 1]) & (gains[:, 2] > 0.002)
    assert slow_starters.any()
    assert np.count_nonzero(extra[slow_starters] == 1) <= 1  # the budget may end within one paper


def test_looking_ahead_does_not_count_on_reviews_beyond_the_cap():
    rng = np.random.default_rng(0)
    scores = {f"p{n}": rng.normal(5.5 + rng.normal(), 1.2, n % 5 + 1) for n in range(150)}
    reviews = strangers(**{name: given.clip(1, 10) for name, given in scores.items()})
    ranking = rank(reviews, accept=40, **TEN)
    counts = by_name(ranking, "reviews")
    for budget in range(20, 400, 20):
        rows = plan_for(ranking, budget).documents
        worth = [row.wrong_accepts_saved / row.extra_reviews for row in rows]
        # Papers with room for one review only must be chosen strictly by what that one saves.
        last = [w for w, row in zip(worth, rows, strict=True) if counts[row.document] == 5]
        unchosen = plan_for(ranking, budget + 20).wrong_accepts_saved - sum(
            row.wrong_accepts_saved for row in rows
        )
        assert min(last, default=1) >= unchosen / 20


@pytest.mark.parametrize(
    ("arguments", "option"),
    [
        ({"budget": 5}, "accept"),
        ({"budget": -1, "accept": 2}, "budget"),
        ({"budget": 1.5, "accept": 2}, "budget"),
        ({"budget": 5, "accept": 2, "max_reviews": 0}, "max_reviews"),
    ],
)
def test_a_plan_refuses_what_it_cannot_work_with(arguments, option):
    with pytest.raises(InputError) as caught:
        plan(committee(0, 5, 4), **arguments)
    assert caught.value.option == option


def test_promised_reviews_take_the_place_of_the_first_that_would_be_planned(ranking):
    first, whole = plan_for(ranking, 30), plan_for(ranking, 60)
    rest = plan_for(ranking, 30, promised=extra_of(first))
    assert Counter(extra_of(first)) + Counter(extra_of(rest)) == extra_of(whole)
    assert (rest.promised, rest.saved_by_promised) == (30, approx(first.wrong_accepts_saved))
    assert rest.saved_by_promised + rest.wrong_accepts_saved == approx(whole.wrong_accepts_saved)


def test_the_outlook_falls_from_now_through_the_plan(ranking):
    result = plan_for(ranking, 37)
    outlook = dict(result.outlook)
    assert outlook[400] == result.wrong_accepts_now
    assert outlook[437] == approx(result.wrong_accepts_now - result.wrong_accepts_saved)
    assert [*outlook.values()] == sorted(outlook.values(), reverse=True)
