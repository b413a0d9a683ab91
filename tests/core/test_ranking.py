"""What every ranking promises, whichever method orders it."""

import hashlib
import json
import random

import pytest
from pytest import approx  # noqa: PT013

from fairchair import InputError, Review, Reviews, plan, rank
from fairchair.core.engine import rank_board
from fairchair.core.evaluation import compare
from fairchair.core.explanation import explain
from fairchair.core.lists import sizes_of
from fairchair.core.options import METHODS, Options
from fairchair.core.planning import plan_for
from fairchair.core.scoreboard import Scoreboard
from tests.core.helpers import (
    TEN,
    by_name,
    committee,
    flagged,
    panel,
    review,
    strangers,
    warnings_of,
)

every_method = pytest.mark.parametrize("method", METHODS)
NAN, INFINITY = float("nan"), float("inf")
TIED = strangers(a=[8, 5, 2], b=[2, 8, 5], c=[5, 2, 8], d=[1, 1, 2])
AWKWARD = {
    "one review": panel(a=[7]),
    "a journal's one paper": panel(a=[7, 3, 9]),
    "one referee": panel(a=[7], b=[3], c=[9]),
    "equal scores": panel(a=[5, 5], b=[5, 5], c=[5, 5]),
    "lowest scores": panel(a=[1, 1], b=[1, 1]),
    "opposite ends": panel(a=[1, 10], b=[10, 1]),
    "five papers": committee(0, documents=5, referees=4),
    "one review a referee": strangers(a=[7, 3], b=[4], c=[9, 9, 8]),
    "only abstentions": panel(a=[None], b=[None]),
    "only withdrawn": [review("a", "r", 5, decision="withdrawn")],
    "one stated expertise": [*panel(a=[4, 6]), review("b", "r0", 8, 5)],
}


def test_the_json_has_the_agreed_shape():
    result = rank(committee(0), accept=10, **TEN).to_dict()
    assert result["method"] == "calibrated"
    assert result["options"].items() >= {"scale": [1, 10], "accept": 10, "alpha": 0.5}.items()
    assert list(result["documents"][0]) == [
        *("document", "rank", "score", "reviews", "mean", "opinion", "differential"),
        *("accept_chance", "rank_interval", "flags", "band", "ranks"),
    ]
    assert result["referees"][0].keys() >= {"referee", "reviews", "leniency", "offset"}
    assert [row["rank"] for row in result["documents"]] == list(range(1, 61))
    assert json.loads(json.dumps(result)) == result


def test_the_reported_options_give_the_same_ranking_again():
    options = {"scale": (1, 10), "sigma": [n / 11 for n in range(1, 11)], "transform": 3}
    first = rank(committee(0), accept=9, prune=True, break_ties=4, **options).to_dict()
    again = rank(committee(0), **json.loads(json.dumps(first["options"]))).to_dict()
    assert again["documents"] == first["documents"]


@every_method
def test_row_order_never_changes_a_result(method):
    reviews = [*committee(4), review("late", "r1", None), review("P1", "r1", 3)]
    shuffled = random.Random(0).sample(reviews, len(reviews))
    options = {"method": method, "accept": 15, "break_ties": 1, **TEN}
    assert rank(shuffled, **options).to_dict() == rank(reviews, **options).to_dict()
    assert plan(shuffled, 20, **options) == plan(reviews, 20, **options)


def test_names_do_not_change_ranks_or_chances():
    reviews = committee(4)
    renamed = [row | {name: row[name][::-1] for name in ("document", "referee")} for row in reviews]
    first, second = (rank(rows, accept=15, **TEN).documents for rows in (reviews, renamed))
    assert [row.document[::-1] for row in first] == [row.document for row in second]
    assert [row.accept_chance for row in first] == approx([row.accept_chance for row in second])


@every_method
def test_the_same_scores_in_another_order_share_a_rank(method):
    ranking = rank(TIED, method=method, accept=2, **TEN)
    assert [row.rank for row in ranking.documents] == [1, 1, 1, 4]
    assert len({row.accept_chance for row in ranking.documents[:3]}) == 1
    assert "3 papers compete for the last 2 places" in warnings_of(ranking)["tie_at_cut"]


@pytest.mark.parametrize("seed", range(4))
def test_a_draw_breaks_ties_in_a_way_that_anyone_can_check(seed):
    ranking = rank(TIED, break_ties=seed, accept=2, **TEN)
    drawn = sorted("abc", key=lambda name: hashlib.sha256(f"{seed}:{name}".encode()).digest())
    assert by_name(ranking, "rank") == dict(zip([*drawn, "d"], [1, 2, 3, 4], strict=True))
    assert ranking.to_dict()["options"]["break_ties"] == seed
    assert "tie_at_cut" not in warnings_of(ranking)


def test_a_tie_across_the_cut_is_no_disagreement_between_methods():
    reviews = [review("a", "r1", 8, 5), review("b", "r2", 8, 1), review("c", "r3", 2, 3)]
    ranking = rank(reviews, accept=1, transform="pignistic", **TEN)
    ranks = by_name(ranking, "ranks")["b"]
    assert (ranks["mean"], ranks["opinion"]) == (1, 2)
    assert flagged(ranking, "methods_disagree") == set()


def test_methods_on_different_sides_of_the_cut_are_flagged():
    reviews = strangers(few=[8], many=[7] * 6, poor=[2, 3])
    assert flagged(rank(reviews, accept=1, **TEN), "methods_disagree") == {"few", "many"}


@pytest.mark.parametrize("case", AWKWARD)
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"accept": 0, "method": "opinion", "break_ties": 0},
        {"accept": 1, "method": "combined", "alpha": 1},
        {"accept": 99, "method": "differential", "solution": "ranked", "prune": 3},
    ],
)
def test_awkward_committees_give_whole_results_and_never_a_nan(case, options):
    ranking = rank(AWKWARD[case], **TEN, **options)
    explanations = explain(ranking, ranking.order.tolist())
    results = [ranking, *filter(None, explanations)]
    if "accept" in options:
        results.append(plan_for(ranking, 5))
    json.dumps([sizes_of(ranking), *(result.to_dict() for result in results)], allow_nan=False)
    assert by_name(ranking, "rank").keys() == {row["document"] for row in AWKWARD[case]}


@every_method
def test_a_new_conference_has_an_empty_ranking(method):
    options = Options.of(method=method, accept=5, break_ties=0, prune=3, **TEN)
    board = Scoreboard.of(Reviews([]), options)
    ranking = rank_board(board, board.settled(options))
    result = ranking.to_dict()
    assert result["documents"] == result["referees"] == result["warnings"] == []
    assert not any(sizes_of(ranking).values())
    assert plan_for(ranking, 3).documents == []
    with pytest.raises(InputError, match="needs decisions"):
        compare(ranking, {})


@every_method
def test_equal_scores_all_come_first(method):
    ranking = rank(AWKWARD["equal scores"], method=method, accept=1, **TEN)
    assert set(by_name(ranking, "rank").values()) == {1}
    assert [row.accept_chance for row in ranking.documents] == approx([1 / 3] * 3, abs=0.01)


@every_method
def test_one_referee_orders_the_papers_by_their_scores(method):
    ranking = rank(AWKWARD["one referee"], method=method, **TEN)
    assert by_name(ranking, "rank") == {"c": 1, "a": 2, "b": 3}


def test_a_journals_one_paper_keeps_its_mean():
    [row] = rank(panel(a=[6, 8]), accept=1, **TEN).documents
    assert (row.rank, row.score, row.accept_chance, row.rank_interval) == (1, approx(7), 1, [1, 1])


def test_zero_and_negative_scores_count_and_an_abstention_does_not():
    ranking = rank(panel(a=[0, 0, None], b=[-3, 0, ""]), scale=(-3, 3))
    assert by_name(ranking, "mean") == {"a": 0, "b": -1.5}
    assert by_name(ranking, "reviews") == {"a": 2, "b": 2}


def test_withdrawn_and_unreviewed_papers_come_last_without_a_rank():
    gone = [review("gone", "r0", 10, decision="Withdrawn"), review("desk", "r0", 9)]
    gone[1]["decision"] = "Desk reject"
    ranking = rank([review("empty", "r0", None), *gone, *panel(x=[5], y=[3])], accept=1, **TEN)
    assert [(row.document, row.rank) for row in ranking.documents] == [
        *(("x", 1), ("y", 2), ("desk", None), ("gone", None), ("empty", None))
    ]
    assert flagged(ranking, "withdrawn") == {"gone", "desk"}
    assert flagged(ranking, "unreviewed") == {"empty"}
    assert {(r.accept_chance, r.rank_interval, r.band) for r in ranking.documents[2:]} == {
        (None, None, None)
    }


def test_a_withdrawn_papers_reviews_still_inform_leniency():
    reviews = committee(5)
    marked = [r | {"decision": "withdrawn"} if r["document"] == "p0" else r for r in reviews]
    assert rank(marked, **TEN).referees == rank(reviews, **TEN).referees


def test_identifiers_become_text_in_natural_order():
    ranking = rank([review(name, 1, 5) for name in (10, "p10", 9, "p2")], **TEN)
    assert [row.document for row in ranking.documents] == ["9", "10", "p2", "p10"]


CRITERIA = [
    review("a", "r", 5, criteria={"novelty": 9, "clarity": 3}),
    review("b", "r", 5, criteria={"Novelty": 4, "Clarity": 10}),
    review("c", "r", 5, criteria={"novelty": 2, "clarity": None}),
]


@pytest.mark.parametrize("weights", [{"novelty": 2, "clarity": 1}, "Novelty=2, clarity"])
def test_weighted_criteria_become_one_score_however_they_are_capitalised(weights):
    assert by_name(rank(CRITERIA, weights=weights, **TEN), "mean") == {"a": 7, "b": 6, "c": 2}


def test_a_ranking_can_run_on_one_criterion():
    ranking = rank(CRITERIA, criterion="clarity", **TEN)
    assert by_name(ranking, "mean") == {"a": 3, "b": 10, "c": None}


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (review("b", "r", 11), "score 11 is off the scale"),
        (review("b", "r", 5, 6), "expertise 6 is off the scale"),
        (review("b", "r", "good"), "score “good” is not a number"),
        *(
            (review("b", "r", bad), "is not a number")
            for bad in (NAN, INFINITY, True, [5], 10**400)
        ),
        (review("b", "r", 5, NAN), "expertise “nan” is not a number"),
        (review("a", "r", 6), "already reviewed paper “a” in row 1"),
        (review("a", "r", None), "already reviewed"),
        (review(" ", "r", 5), "names no document"),
        (review("b", NAN, 5), "names no referee"),
        (review("b", "r", 5, criteria=[1]), "criteria must map"),
        (review("a", "s", 5, decision="withdrawn"), "“withdrawn” here and “accept”"),
        ({"document": "b", "referee": "r"}, "no score"),
        (("b", "r", 5), "must be a mapping"),
    ],
)
def test_a_bad_review_is_refused_with_its_row_and_cause(row, cause):
    with pytest.raises(InputError, match=f"^row 2: .*{cause}"):
        rank([review("a", "r", 5, decision="accept"), row], **TEN)


@pytest.mark.parametrize("bad", [NAN, INFINITY, "good"])
def test_ready_made_reviews_are_checked_too(bad):
    for row in (Review("a", "r", bad, row=7), Review("a", "r", 5, bad, row=7)):
        with pytest.raises(InputError, match=r"^mine\.csv, row 7: .* is not a number"):
            rank(Reviews([row], source="mine.csv"))


@pytest.mark.parametrize(
    ("reviews", "cause"),
    [
        ([], "no reviews"),
        ("reviews.csv", "read"),
        (None, "list of reviews"),
        ([review("a", "r", None, criteria={"novelty": 3})], "no overall score"),
    ],
)
def test_nothing_to_rank_is_refused(reviews, cause):
    with pytest.raises(InputError, match=cause):
        rank(reviews)


@pytest.mark.parametrize(
    ("option", "values"),
    {
        "method": ["best", 3, ["mean"]],
        "solution": ["both"],
        "transform": ["g", 0, 0.5, NAN, [1]],
        "alpha": [-0.1, 1.1, NAN, "half", True],
        "gamma": [2],
        "accept": [-1, 1.5, INFINITY, "many"],
        "steps": [1, 11],
        "prune": [-1],
        "break_ties": [-1, True],
        "seed": [2**32],
        "lower_is_better": ["yes"],
        "sigma": [[0.1, 0.9]],
        "weights": ["novelty=x", "novelty=-1", "novelty=0", "depth", "novelty,Novelty", 3],
    }.items(),
)
def test_a_bad_option_is_refused_by_name(option, values):
    for value in values:
        with pytest.raises(InputError) as caught:
            rank(CRITERIA, **{option: value})
        assert caught.value.option == option


def test_a_misspelt_option_is_not_ignored():
    with pytest.raises(TypeError, match="alfa"):
        rank(CRITERIA, alfa=0.3)
