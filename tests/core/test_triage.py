from dataclasses import replace

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from fairchair import InputError, rank, triage
from fairchair.core.triage import triage_of
from tests.core.helpers import TEN, committee, review, warnings_of


@pytest.fixture(scope="module")
def given():
    """Papers a to g rank in that order, of which 2 are accepted, with chances set by hand."""
    scores = dict(zip("abcdefg", range(9, 2, -1), strict=True))
    reviews = [review(name, f"r{name}{n}", score) for name, score in scores.items() for n in (1, 2)]
    ranking = rank(reviews, accept=2, method="mean", **TEN)
    chances = np.array([0.9, 0.6, 0.3, 0.08, 0.05, 0.05, 0.02])
    return replace(ranking, columns=replace(ranking.columns, accept_chance=chances))


def names(found):
    return "".join(row.document for row in found.documents)


@pytest.mark.parametrize(
    ("risk", "rejected", "lost"),
    [
        (0, "", 0),
        (0.05, "g", 0.02),  # there is room for e or f, and nothing speaks for either
        (0.07, "gfe", 0.12),
        (0.11, "gfed", 0.2),
        (1, "gfedc", 0.5),  # but never one above the cut
    ],
)
def test_the_least_likely_go_while_their_chances_stay_within_the_risk(given, risk, rejected, lost):
    found = triage_of(given, risk)
    assert (names(found), found.expected_lost) == (rejected, approx(lost))


def test_earlier_rejections_use_up_the_risk(given):
    again = triage_of(given, 0.07, settled="gfe", rejected="gfe")
    assert (names(again), again.lost_before) == ("", approx(0.12))
    assert names(triage_of(given, 0.07, settled="g")) == "fe"
    assert names(triage_of(given, 0.07, settled="c", rejected="c")) == "gfe"  # not for its chance


def test_no_more_is_lost_than_was_stated_where_the_truth_is_known():
    rng, said, lost = np.random.default_rng(0), 0, 0
    for _ in range(8):
        quality = rng.normal(5.5, 1.3, 400)
        scores = np.clip(quality[:, None] + rng.normal(0, 1.3, (400, 2)), 1, 10)
        reviews = [review(d, f"r{(d + 7 * n) % 60}", s) for (d, n), s in np.ndenumerate(scores)]
        found = triage(reviews, accept=100, **TEN)
        best = set(map(str, np.argsort(-quality)[:100]))
        said += found.expected_lost / 800
        lost += sum(row.document in best for row in found.documents) / 800
    assert 0.045 <= said <= 0.05
    assert lost <= said  # with room, as these scores lack the heavy tails of real ones


def test_thin_evidence_is_marked_and_an_unreviewed_paper_stays():
    reviews = [
        *committee(0, 40, 12, each=3),
        review("alone", "x", 1, 5),
        *(review("unsure", name, 1, 1) for name in "yz"),
        review("split", "v", 1, 5),
        review("split", "w", 6, 5),
        review("waiting", "x", None),
    ]
    found = triage(reviews, risk=1, accept=5, **TEN)
    marks = {row.document: row.marks for row in found.documents}
    assert [marks[name] for name in ("alone", "unsure", "split")] == [
        ["few_reviews"],
        ["low_expertise"],
        ["referees_disagree"],
    ]
    assert "waiting" not in marks
    assert warnings_of(found)["unreviewed"].startswith("1 paper with no review")


@pytest.mark.parametrize(
    ("options", "at_fault"),
    [({}, "accept"), ({"accept": 1, "risk": 5}, "risk"), ({"accept": 1, "risk": "nan"}, "risk")],
)
def test_a_triage_needs_a_cut_and_a_share_as_its_risk(options, at_fault):
    with pytest.raises(InputError) as refusal:
        triage([review("a", "r", 5)], **TEN, **options)
    assert refusal.value.option == at_fault
