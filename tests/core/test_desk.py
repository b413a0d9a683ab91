"""Explanations, lists, the effect of a change, and the comparison with real decisions."""

import re

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from fairchair import InputError, evaluate, rank, read
from fairchair.core.comparison import effect_on
from fairchair.core.explanation import explain
from fairchair.core.lists import members_of, sizes_of
from tests.core.helpers import CONFERENCES, TEN, committee, review, strangers, warnings_of


def listed(ranking, name):
    return {ranking.board.documents[i] for i in np.flatnonzero(members_of(ranking, name))}


def explained(ranking, name):
    return explain(ranking, [ranking.board.index_of[name]])[0]


@pytest.mark.parametrize("turned", [False, True])
def test_every_explanation_adds_up_in_its_steps_and_in_its_words(turned):
    ranking = rank(committee(8), accept=15, lower_is_better=turned, **TEN)
    for row in ranking.documents:
        found = explained(ranking, row.document)
        assert (found.mean, found.calibrated) == approx((row.mean, row.score), abs=0.00501)
        assert found.mean + sum(step.change for step in found.steps) == approx(found.calibrated)
        said = re.findall(r"[+-]\d\.\d\d", found.text.replace("−", "-"))
        assert found.mean + sum(map(float, said)) == approx(found.calibrated)


def test_a_harsh_referees_score_is_explained_as_raised():
    harsh = [review(f"p{n}", "harsh", 1) for n in range(20)]
    steps = explained(rank(committee(8) + harsh, **TEN), "p0").steps
    assert {step.referee: step.change for step in steps}["harsh"] > 0.5


def test_an_unreviewed_paper_has_no_explanation():
    assert explained(rank(strangers(a=[5], b=[None]), **TEN), "b") is None


def test_a_paper_carried_by_one_score_hangs_on_it():
    reviews = strangers(top=[9, 9, 9], carried=[10, 5, 5], steady=[6, 6, 6], poor=[2, 2, 2])
    ranking = rank(reviews, accept=2, **TEN)
    assert explained(ranking, "carried").hangs_on == ["carriedr0"]
    assert listed(ranking, "hangs_on_one_review") == {"carried"}
    without = [row for row in reviews if row["referee"] != "carriedr0"]
    effect = effect_on("carried", ranking, rank(without, accept=2, **TEN)).to_dict()
    assert (effect["before"]["rank"], effect["after"]["rank"], effect["moved"]) == (2, 3, 1)
    assert (effect["before"]["reviews"], effect["after"]["mean"]) == (3, 5)
    assert [tuple(move.values()) for move in effect["crossing"]] == [
        ("steady", 3, 2, "above"),
        ("carried", 2, 3, "below"),
    ]


def test_papers_tied_at_the_cut_hang_on_their_highest_and_lowest_score_alike():
    reviews = strangers(top=[10, 10, 10], a=[8, 5, 2], b=[2, 8, 5], c=[5, 2, 8], poor=[1, 1, 1])
    ranking = rank(reviews, accept=2, **TEN)
    assert listed(ranking, "tied_at_cut") == {"a", "b", "c"}
    assert {"ar0", "ar2"} <= set(explained(ranking, "a").hangs_on)
    assert {"br0", "br1"} <= set(explained(ranking, "b").hangs_on)


def test_leaving_out_a_papers_only_review_takes_its_rank():
    before, after = (rank(strangers(a=[s], b=[4]), accept=1, **TEN) for s in (9, None))
    assert effect_on("a", before, after).crossing == [("b", 2, 1, "above"), ("a", 1, None, "below")]


def test_the_three_bands_split_the_list_at_nine_chances_in_ten():
    ranking = rank(committee(9, noise=0.6), accept=20, **TEN)
    rows = ranking.documents
    accepts = {row.document for row in rows if row.accept_chance >= 0.9}
    rejects = {row.document for row in rows if row.accept_chance <= 0.1}
    assert listed(ranking, "safe_accept") == accepts != set()
    assert listed(ranking, "safe_reject") == rejects != set()
    assert sizes_of(ranking)["borderline"] == 60 - len(accepts) - len(rejects)


def test_the_ready_made_lists_hold_what_they_say():
    reviews = strangers(split="AAD", good="ABB", fair="BCC", bad="DDD", thin="C")
    reviews.append(review("gone", "r", "A", decision="withdrawn"))
    ranking = rank(reviews, scale="A-D")
    expected = {
        "referees_disagree": {"split"},
        "too_few_reviews": {"thin"},
        "low_expertise": {"thin"},
        "withdrawn": {"gone"},
        "class_AA": set(),
        "class_AB": {"good"},
        "class_AD": {"split"},
        "class_BC": {"fair"},
        "class_CC": {"thin"},
        "class_DD": {"bad"},
    }
    assert {name: listed(ranking, name) for name in expected} == expected


def decided(**papers):
    return [review(name, name, score, decision=word) for name, (score, word) in papers.items()]


def test_evaluation_matches_a_calculation_by_hand():
    reviews = decided(
        a=(9, "Accept (Oral)"),
        b=(8, "Reject"),
        c=(6, "Poster"),
        d=(6, "Reject"),
        e=(4, "accept"),
        f=(2, "Reject"),
        gone=(10, "Withdrawn"),
        open=(7, ""),
    )
    result = evaluate(reviews, method="mean", **TEN)
    assert (result.decided, result.accepted) == (6, 3)
    # Three places: a, b, and half each to c and d. Of nine pairs, a wins 3, c 1½ and e 1.
    for method in result.methods:
        assert method[1:] == approx((0.5, 1.5, 5.5 / 9, 2))
    assert [row[:4] for row in result.departures] == [("b", "reject", 2, 8), ("e", "accept", 5, 4)]


@pytest.mark.parametrize("word", ["", "accept", "reject"])
def test_evaluation_needs_both_kinds_of_decision(word):
    with pytest.raises(InputError, match="needs decisions"):
        evaluate(decided(a=(9, word), b=(2, word)))


@pytest.mark.skipif(not CONFERENCES.exists(), reason="the public review data is not here")
@pytest.mark.parametrize(
    ("name", "options", "linked"),
    [
        ("iclr2019", TEN, False),
        ("small_conference", {"scale": (1, 7)}, True),
        ("grants_aibs", {"scale": (1, 5), "lower_is_better": True}, True),
    ],
)
def test_real_conferences_are_ordered_much_as_their_means(name, options, linked):
    ranking = rank(read(CONFERENCES / f"{name}.csv"), accept=20, **options)
    ranks = [(row.rank, row.ranks["mean"]) for row in ranking.documents if row.rank]
    assert np.corrcoef(np.transpose(ranks))[0, 1] > 0.85
    assert ("thin_overlap" in warnings_of(ranking)) != linked
