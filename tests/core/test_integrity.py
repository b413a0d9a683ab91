import numpy as np
import pytest

from fairchair.core.generosity import generosity
from fairchair.core.integrity import bidding, brevity, likeness


def text(name, words=42):
    return " ".join(f"{name}{number}" for number in range(words))


def test_texts_are_alike_by_the_share_of_the_shorter_ones_runs():
    half = f"{text('a', 22)} {text('b', 20)}"  # 20 of its 40 runs are the first's
    assert likeness.groups([text("a"), text("c"), half.upper(), "", "one"]) == [([0, 2], 0.5)]
    assert likeness.shared_passage(half, text("a"), 2) == "a0 a1 …"


def test_many_copies_make_one_group_and_short_ones_none():
    found = likeness.groups([*[text("a")] * 60, text("a", 30), *["A fine paper. Accept it."] * 3])
    assert [(sorted(group.texts), group.share) for group in found] == [([*range(61)], 1)]


def test_a_forms_own_words_make_no_reviews_alike():
    assert likeness.groups([f"{text('form')} {text(name * 2, 9)}" for name in "abcdefgh"]) == []
    assert likeness.groups([]) == []


def test_a_review_is_short_only_beside_longer_ones():
    assert brevity.very_short([text("a", 160)] * 3 + [text("b", 21), text("c", 20), "Fine."]) == (
        {5: 1},
        90.5,
    )
    assert brevity.very_short(["", "", "Good talk"]) == ({}, 0)


def test_two_who_want_only_each_others_papers_stand_out_and_a_field_does_not():
    field = {f"f{n}": {f"p{k}" for k in range(6)} - {f"p{n}"} for n in range(6)}
    eager = field | {"x": {"Y", "p10"}, "y": {"X1", "X2"}, "z": {"X1"}}
    written = {f"f{n}": [f"p{n}"] for n in range(6)} | {"x": ["X1", "X2"], "y": ["Y"], "z": ["Z"]}
    assert bidding.mutual(eager, written, 100) == [
        ("x", "y", ["Y"], ["X1", "X2"], pytest.approx(0.02 * 0.02**2))
    ]


def test_very_few_bids_are_few_beside_the_usual():
    willing = {"a": range(10), "b": range(10), "c": range(12), "few": range(2), "maybe": range(1)}
    assert bidding.narrow(willing | {"maybe": ()}, willing) == (["few"], 10)


def recommendations(rng, offsets, each=30):
    chairs = np.repeat(np.arange(len(offsets)), each)
    scores = rng.normal(5 + rng.normal(0, 0.5, len(offsets))[chairs], 1)  # some areas are better
    odds = 2 * (scores - 5.7 + np.array(offsets)[chairs])
    return scores, rng.random(len(scores)) < 1 / (1 + np.exp(-odds)), chairs


def test_the_interval_of_generosity_holds_for_fair_area_chairs_and_finds_the_others():
    rng = np.random.default_rng(0)
    fair = generosity(*recommendations(rng, [0] * 200))
    assert 0 < sum(bool(each.tendency) for each in fair.values()) <= 10
    found = generosity(*recommendations(rng, [1.5, -1.5, *[0] * 20], each=50))
    assert (found[0].tendency, found[1].tendency) == ("generous", "strict")


def test_generosity_counts_against_the_others_rate_where_scores_say_nothing():
    accepts = np.array([True] * 10 + [True, False, False, False] * 100)
    found = generosity(np.full(410, 5.0), accepts, np.repeat([0, 1], [10, 400]))[0]
    # The luck of ten papers at a quarter, and the doubt of that quarter among 400.
    spread = np.sqrt(10 * 3 / 16 + 10**2 * 3 / 16 / 400)
    assert found[:3] == (10, 10, pytest.approx(2.5, abs=0.01))
    assert found.interval[0] == pytest.approx(7.5 - 1.96 * spread - 0.5, abs=0.01)
    assert generosity(np.arange(5.0), np.arange(5) > 2, np.zeros(5, int)) == {}
