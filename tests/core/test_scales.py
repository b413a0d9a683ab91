import pytest
from pytest import approx  # noqa: PT013

from fairchair import InputError, Scale, rank
from fairchair.core.options import METHODS, Options
from tests.core.helpers import by_name, committee, in_name_order, review, strangers, warnings_of


def qualities(scores, **options):
    """Haenni's q and Lauw's e for papers that have one score each."""
    ranking = rank(strangers(**{f"p{n}": [score] for n, score in enumerate(scores)}), **options)
    opinions = in_name_order(ranking, "opinion")
    return [opinion.quality for opinion in opinions], in_name_order(ranking, "differential")


@pytest.mark.parametrize(
    ("spec", "ends", "steps"),
    [
        *((spec, (1, 10), []) for spec in [(1, 10), [1, 10], "1..10", "1-10", " 1 to 10 ", "1–10"]),
        *((spec, (-3, 3), []) for spec in ["-3..3", "−3..+3", "-3-3", "-3:3", ("-3", "3")]),
        ("0...10", (0, 10), []),
        ("0.5..4.5", (0.5, 4.5), []),
        ("-5..-1", (-5, -1), []),
        ("A-D", (1, 4), ["D", "C", "B", "A"]),
        ("x..z", (1, 3), ["Z", "Y", "X"]),
        ("poor, fair, good", (1, 3), ["poor", "fair", "good"]),
        (["no", "yes"], (1, 2), ["no", "yes"]),
        ([1, 3, 5, 6, 8, 10], (1, 10), ["1", "3", "5", "6", "8", "10"]),
        ("8,1,3", (1, 8), ["1", "3", "8"]),
        ({6: "accept", 1: "reject"}, (1, 6), ["reject", "accept"]),
        ("-1: reject, 0, 1=accept", (-1, 1), ["reject", "0", "accept"]),
    ],
)
def test_a_scale_can_be_written_in_many_ways_and_read_back(spec, ends, steps):
    scale = Scale.of(spec)
    assert (scale.low, scale.high) == ends
    assert [scale.label_of(level.value) for level in scale.levels] == steps
    assert Scale.of(scale.to_text()) == scale
    assert Scale.from_dict(scale.to_dict()) == scale


@pytest.mark.parametrize(
    "spec",
    [
        *("", "ten", "10..1", "1..2..3", "a,a", "1,1,2", 7, [], [5], (3, 3), (1, None)),
        *((1, float("inf")), (1, float("nan")), {"x": "poor", 2: "good"}, {1, 5}, b"1..5"),
    ],
)
def test_what_is_not_a_scale_is_refused(spec):
    with pytest.raises(InputError) as caught:
        Options.of(scale=spec)
    assert caught.value.option == "scale"


def test_five_steps_give_both_papers_values():
    haenni, lauw = qualities([1, 2, 3, 4, 5], scale=(1, 5))
    assert haenni == approx([0.1, 0.3, 0.5, 0.7, 0.9])
    assert lauw == approx([0.2, 0.4, 0.6, 0.8, 1.0])


@pytest.mark.parametrize(
    ("scores", "options", "steps"),
    [
        ([1, 7], {"scale": (1, 7)}, 7),
        ([-3, 3], {"scale": (-3, 3)}, 7),
        ([0, 100], {"scale": (0, 100)}, 10),
        ([1, 5, 2.5], {"scale": (1, 5)}, 10),
        ([1, 2, 1.5], {"scale": [1, 1.5, 2]}, 10),
        ([1, 5, 2.5], {"scale": (1, 5), "steps": 4}, 4),
    ],
)
def test_the_number_of_steps_sets_the_ends(scores, options, steps):
    haenni, lauw = qualities(scores, **options)
    assert haenni[:2] == approx([0.5 / steps, 1 - 0.5 / steps])
    assert lauw[:2] == approx([1 / steps, 1])


def test_the_unit_scale_is_used_as_it_is():
    assert qualities([0, 0.05, 0.6, 1], scale=(0, 1)) == (
        approx([0, 0.05, 0.6, 1]),
        approx([0.1, 0.1, 0.6, 1]),
    )


@pytest.mark.parametrize("sigma", [[0.1, 0.6, 0.8], "0.1,0.6,0.8", {1: 0.1, 3: 0.6, 8: 0.8}])
def test_a_chair_can_give_sigma_for_uneven_steps(sigma):
    assert qualities([1, 3, 8], scale=[1, 3, 8], sigma=sigma)[0] == approx([0.1, 0.6, 0.8])


def test_sigma_follows_the_direction_and_applies_to_expertise_too():
    ranking = rank(
        [review("a", "r", 1, "Y")],
        scale=(1, 3),
        lower_is_better=True,
        sigma=[0.95, 0.5, 0.2],
        expertise_scale="X-Z",
        expertise_sigma={"Z": 0.1, "Y": 0.75, "X": 0.9},
    )
    assert ranking.documents[0].opinion[3:] == approx((0.95, 0.75))


@pytest.mark.parametrize(
    "sigma", [[0.1, 0.9], [0.9, 0.5, 0.1], [0, 0.5, 2], "a,b,c", {1: 0.1, 2: 0.5}, 0.5]
)
def test_a_sigma_that_does_not_fit_is_refused(sigma):
    with pytest.raises(InputError) as caught:
        Options.of(scale=(1, 3), sigma=sigma)
    assert caught.value.option == "sigma"


def test_letters_are_scores_and_unstated_expertise_is_a_half():
    reviews = [review("a", "r", "a", "X"), review("d", "r", "D")]
    found = by_name(rank(reviews, scale="A-D", expertise_scale="X-Z"), "opinion")
    assert found["a"][3:] == approx((3.5 / 4, 2.5 / 3))
    assert found["d"][3:] == approx((0.5 / 4, 0.5))


@pytest.mark.parametrize("method", METHODS)
def test_mirroring_both_scales_changes_no_rank_and_no_offset(method):
    reviews = committee(3)
    mirrored = [r | {"score": 11 - r["score"], "expertise": 6 - r["expertise"]} for r in reviews]
    options = {"scale": (1, 10), "expertise_scale": (1, 5), "accept": 15, "method": method}
    usual = rank(reviews, **options)
    turned = rank(mirrored, lower_is_better=True, expertise_lower_is_better=True, **options)
    for field in ("rank", "accept_chance", "rank_interval", "flags", "opinion"):
        assert by_name(turned, field) == by_name(usual, field)
    assert turned.referees == usual.referees
    assert [11 - mean for mean in in_name_order(turned, "mean")] == approx(
        in_name_order(usual, "mean")
    )


@pytest.mark.parametrize(
    ("scores", "scale"),
    [([2, 9], [1, 10]), ([1, 4], [1, 4]), ([-2, 3], [-3, 3]), ([0.2, 1], [0, 1]), ([0, 5], [0, 5])],
)
def test_a_scale_that_is_not_given_is_assumed_and_said(scores, scale):
    ranking = rank(strangers(a=scores))
    assert ranking.to_dict()["options"]["scale"] == scale
    assert "{} to {}".format(*scale) in warnings_of(ranking)["scale_assumed"]
