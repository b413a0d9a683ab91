"""Haenni (2008): the worked values, and the algebra's laws."""

from fractions import Fraction
from functools import reduce

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from pytest import approx  # noqa: PT013

from fairchair import InputError, Opinion, rank
from fairchair.core.opinion import (
    CENTRE,
    INCONSISTENT,
    NEGATIVE,
    NEUTRAL,
    POSITIVE,
    UNIFORM,
    Monoid,
)
from tests.core.helpers import UNIT, by_name, flagged, review, warnings_of, worked

law = settings(derandomize=True, max_examples=60, deadline=None, database=None)
unit = st.integers(0, 20).map(lambda twentieths: twentieths / 20)
scores = st.tuples(unit, unit)
consistent = st.builds(Opinion.from_score, unit, unit)
opinions = consistent | st.sampled_from([INCONSISTENT, POSITIVE, NEGATIVE])
pivots = st.floats(1, 50) | st.floats(-50, -0.1)


def scored(**papers):
    return [
        review(name, f"{name}{seat}", *score)
        for name, pairs in papers.items()
        for seat, score in enumerate(pairs)
    ]


def by_opinion(reviews, **options):
    return rank(reviews, method="opinion", **UNIT, **options)


@pytest.mark.parametrize(
    ("transform", "score"), [("belief", 0.367532), ("plausibility", 0.4), ("pignistic", 0.386034)]
)
def test_three_scores_combine_as_in_figure_7(transform, score):
    [row] = by_opinion(worked("haenni_figure7"), transform=transform).documents
    assert row.opinion[:3] == approx((283 / 895, 487 / 895, 25 / 179))
    assert row.opinion[3:] == approx((0.367532, 0.860335), abs=1e-6)
    assert row.score == approx(score, abs=1e-6)


def test_more_reviews_of_the_same_kind_raise_the_quality_and_earn_a_warning():
    ranking = by_opinion(scored(**{f"p{count}": [(0.7, 0.7)] * count for count in range(1, 6)}))
    qualities = [row.opinion.quality for row in ranking.documents]
    assert qualities == approx([0.905, 0.865, 0.815, 0.758, 0.700], abs=5e-4)
    assert "uneven_reviews" in warnings_of(ranking)


def test_uneven_counts_earn_no_warning_when_another_method_orders_the_list():
    reviews = scored(a=[(0.7, 0.7)], b=[(0.7, 0.7)] * 2)
    assert "uneven_reviews" not in warnings_of(rank(reviews, method="mean", **UNIT))


@law
@given(consistent, consistent)
def test_combination_is_equation_9(first, second):
    (b1, d1, i1), (b2, d2, i2) = map(Fraction, first), map(Fraction, second)
    agreement = 1 - b1 * d2 - d1 * b2
    assume(agreement)
    parts = (b1 * b2 + b1 * i2 + i1 * b2, d1 * d2 + d1 * i2 + i1 * d2, i1 * i2)
    assert first * second == approx([float(part / agreement) for part in parts])


@law
@given(opinions, opinions, opinions)
def test_combination_is_commutative_and_associative(a, b, c):
    assert a * b == approx(b * a)
    assert (a * b) * c == approx(a * (b * c))
    assert sum(a * b) == approx(1)


@law
@given(opinions, opinions)
def test_taking_opposites_commutes_with_combination(a, b):
    assert (a * b).opposite == approx(a.opposite * b.opposite)
    assert a.opposite.opposite == a
    assert a.is_positive == a.opposite.is_negative


@law
@given(opinions)
def test_only_e_u_z_and_the_extremal_opinions_are_idempotent(a):
    assert (a * a == approx(a)) == (a in (NEUTRAL, UNIFORM, INCONSISTENT, POSITIVE, NEGATIVE))


@law
@given(st.integers(1, 99))
def test_a_bayesian_opinion_is_undone_by_its_opposite(percent):
    opinion = Opinion.from_score(percent / 100, 1)
    assert opinion * opinion.opposite == approx(UNIFORM)


@pytest.mark.parametrize(
    ("opinion", "classes"),
    [
        (POSITIVE, {"extremal", "positive", "simple", "bayesian"}),
        (NEGATIVE, {"extremal", "negative", "simple", "bayesian"}),
        (NEUTRAL, {"neutral", "indifferent", "simple"}),
        (UNIFORM, {"indifferent", "bayesian"}),
        (CENTRE, {"indifferent"}),
        (INCONSISTENT, {"inconsistent"}),
        (Opinion(0.4, 0, 0.6), {"positive", "simple"}),
        (Opinion(0.2, 0.5, 0.3), {"negative"}),
        (Opinion(0.8, 0.2, 1 - 0.8 - 0.2), {"positive", "bayesian"}),  # i rounds to just below 0
    ],
)
def test_opinions_fall_into_the_classes_of_section_2_1(opinion, classes):
    assert set(opinion.classes) == classes


HALF = unit.map(lambda share: share / 2)
TABLE_1 = {
    Monoid.GENERAL: (opinions, NEUTRAL, INCONSISTENT, None),
    Monoid.NON_NEGATIVE: (HALF.map(lambda q: 1 - q), NEUTRAL, POSITIVE, NEGATIVE),
    Monoid.SIMPLE_NON_NEGATIVE: (st.just(1), NEUTRAL, POSITIVE, UNIFORM),
    Monoid.NON_POSITIVE: (HALF, NEUTRAL, NEGATIVE, POSITIVE),
    Monoid.SIMPLE_NON_POSITIVE: (st.just(0), NEUTRAL, NEGATIVE, UNIFORM),
    Monoid.INDIFFERENT: (st.just(0.5), NEUTRAL, UNIFORM, INCONSISTENT),
    Monoid.BAYESIAN: (unit, UNIFORM, INCONSISTENT, NEUTRAL),
}


@pytest.mark.parametrize("monoid", Monoid)
@settings(law, max_examples=30)
@given(st.data())
def test_each_monoid_of_table_1_is_closed_and_has_its_identity_and_zero(monoid, data):
    members, identity, zero, outsider = TABLE_1[monoid]
    if monoid is not Monoid.GENERAL:
        expertise = st.just(1) if monoid is Monoid.BAYESIAN else unit
        members = st.builds(Opinion.from_score, members, expertise)
        assert outsider not in monoid
    a, b = data.draw(members), data.draw(members)
    assert (monoid.identity, monoid.zero) == (identity, zero)
    assert all(member in monoid for member in (a, b, a * b, identity, zero))
    assert a * identity == approx(a)
    assert a * zero == approx(zero)


@law
@given(consistent)
def test_the_transforms_are_equations_10_to_12(opinion):
    b, d, i = opinion
    assert opinion.transformed("plausibility") == approx(((1 - d) / (1 + i), (1 - b) / (1 + i), 0))
    assert opinion.transformed("plausibility") == approx(opinion * UNIFORM)
    assert opinion.transformed("belief").belief == approx(b / (b + d) if b + d else 0.5)
    assert opinion.transformed("pignistic") == approx((b + i / 2, d + i / 2, 0))


@law
@given(consistent, consistent)
def test_plausibility_is_a_homomorphism_away_from_z(a, b):
    assume(a * b != INCONSISTENT)
    h = "plausibility"
    assert (a * b).transformed(h) == approx(a.transformed(h) * b.transformed(h))


@law
@given(consistent, pivots)
def test_a_transform_of_the_family_projects_from_its_pivot(opinion, pivot):
    assume(abs(pivot - opinion.ignorance) > 1e-3)
    along = pivot / (pivot - opinion.ignorance)  # where the line meets the base
    side = (1 - pivot) / 2
    assert opinion.transformed(pivot).belief == approx(
        side + along * (opinion.belief - side), abs=1e-9
    )


@pytest.mark.parametrize("transform", ["belief", "plausibility", "pignistic", 3])
@pytest.mark.parametrize("opinion", [INCONSISTENT, NEUTRAL, CENTRE])
def test_z_and_indifferent_opinions_go_to_u(opinion, transform):
    assert opinion.transformed(transform) == approx(UNIFORM)


@law
@given(unit, unit)
def test_delta_is_undone_by_its_inverse(quality, expertise):
    opinion = Opinion.from_score(quality, expertise)
    assert opinion.quality == (approx(quality) if expertise else None)
    assert opinion.expertise == approx(expertise)


@law
@given(st.lists(scores, min_size=1, max_size=6), st.sampled_from(["belief", "pignistic", -1, 4]))
def test_a_ranking_holds_the_same_opinion_as_combining_one_by_one(pairs, transform):
    expected = reduce(Opinion.combine, (Opinion.from_score(*pair) for pair in pairs))
    [row] = by_opinion(scored(a=pairs), transform=transform).documents
    assert row.opinion[:3] == approx(expected)
    assert row.score == approx(expected.transformed(transform).belief)
    assert Opinion.from_scores(pairs) == approx(expected)


def test_a_thousand_reviews_neither_underflow_nor_tie():
    good, bad = (0.9, 0.9), (0.1, 0.9)
    split = [good] * 500 + [bad] * 500
    ranking = by_opinion(scored(even=split, best=[good] * 1000, next=[good] * 999 + [bad]))
    assert by_name(ranking, "rank") == {"best": 1, "next": 2, "even": 3}
    assert by_name(ranking, "opinion")["even"][:3] == approx(UNIFORM)
    assert Opinion.from_scores(split) == approx(UNIFORM)


def test_z_and_the_neutral_opinion_are_reported_and_reassigned():
    ranking = by_opinion(scored(z=[(1, 1), (0, 1)], e=[(0.9, 0)], sure=[(0.9, 0.9)]))
    found = by_name(ranking, "opinion")
    assert found["z"] == (1, 1, -1, 0.5, None)
    assert found["e"] == (0, 0, 1, None, 0)
    assert flagged(ranking, "inconsistent") == {"z"}
    assert flagged(ranking, "low_expertise") == {"z", "e"}


def test_expertise_of_exactly_gamma_is_reassigned():
    reviews = scored(at=[(0.5, 0.7)], above=[(0.5, 0.71)])
    assert flagged(by_opinion(reviews), "low_expertise") == {"at"}
    assert flagged(by_opinion(reviews, gamma=0.6), "low_expertise") == set()


@pytest.mark.parametrize("score", [(1.1, 0.5), (0.5, -0.1), (float("nan"), 0.5)])
def test_a_score_outside_the_unit_square_is_refused(score):
    with pytest.raises(InputError, match="unit square"):
        Opinion.from_score(*score)
    with pytest.raises(InputError, match="unit square"):
        Opinion.from_scores([score])
