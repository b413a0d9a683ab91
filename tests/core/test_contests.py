import pytest

from fairchair import rank
from fairchair.core.contests import Contest, Sides
from tests.core.helpers import TEN, panel

SCORES = {"a": [9], "b": [8], "c": [8], "d": [5], "e": [4], "f": [2]}


def named(ranking, mask):
    return "".join(name for name, is_in in zip(ranking.board.documents, mask, strict=True) if is_in)


@pytest.mark.parametrize(
    ("accept", "above", "below"),
    [(1, "a", "bcdef"), (2, "a", "def"), (3, "abc", "def"), (6, "abcdef", "")],
)
def test_with_no_contest_the_sides_are_those_of_the_rankings_own_cut(accept, above, below):
    ranking = rank(panel(**SCORES), accept=accept, method="mean", **TEN)
    sides = Sides(ranking)
    assert named(ranking, sides.above) == named(ranking, ranking.above_cut) == above
    assert named(ranking, sides.below) == below
    assert named(ranking, ~ranking.above_cut & ~ranking.tied_at_cut) == below


@pytest.mark.parametrize(("accept", "above", "below"), [(2, "ae", "bcdf"), (None, "e", "f")])
def test_a_contest_takes_its_places_from_the_rest(accept, above, below):
    ranking = rank(panel(**SCORES), accept=accept, method="mean", **TEN)
    sides = Sides(ranking, [Contest("ef", 1)])
    assert (named(ranking, sides.above), named(ranking, sides.below)) == (above, below)


def test_a_field_ranks_its_members_among_themselves_with_their_ties():
    ranking = rank(panel(**SCORES), accept=3, method="mean", **TEN)
    rest, own = Sides(ranking, [Contest("ae", 1)]).fields
    assert (rest.ranks.tolist(), own.ranks.tolist()) == ([0, 1, 1, 3, 0, 4], [1, 0, 0, 0, 2, 0])
