"""What a meeting should discuss, and how a chance is written."""

from itertools import combinations

import numpy as np
import pytest

from fairchair import rank
from fairchair.core.agenda import agenda
from fairchair.core.wording import percent
from tests.core.helpers import TEN, committee, strangers


def names(ranking, group):
    return {ranking.board.documents[n] for n in np.flatnonzero(group.members)}


def test_no_other_choice_holds_more_misplaced_papers_and_the_three_groups_hold_all():
    ranking = rank(committee(8), accept=15, **TEN)
    wrong = {
        row.document: 1 - row.accept_chance if row.rank <= 15 else row.accept_chance
        for row in ranking.documents
    }
    found = agenda(ranking, 3)
    groups = found.discussed, found.above, found.below

    best = max(map(sum, combinations(wrong.values(), 3)))
    assert found.discussed.misplaced == pytest.approx(best, abs=1e-3)
    assert sorted(name for group in groups for name in names(ranking, group)) == sorted(wrong)
    for group in groups:
        expected = sum(wrong[name] for name in names(ranking, group))
        assert group.misplaced == pytest.approx(expected, abs=1e-2)
    assert found.above.misplaced_at_worst > max(0.2 * found.above.size, found.above.misplaced)


def test_spare_time_is_not_filled_with_papers_that_the_scores_settle():
    scores = {"top": [10] * 9, "close": [6, 6, 5], "closer": [5, 6, 5], "poor": [1] * 9}
    ranking = rank(strangers(**scores), accept=2, **TEN)
    assert names(ranking, agenda(ranking, 30).discussed) == {"close", "closer"}
    assert agenda(rank(strangers(**scores), **TEN), 30).discussed.size == 0


def test_a_high_chance_is_never_shown_above_how_often_it_came_true():
    shown = [percent(chance) for chance in (0.001, 0.3, 0.59, 0.7, 0.85, 0.95, 0.9999)]
    assert shown == ["<1%", "30%", "59%", "60%+", "75%+", "80%+", "80%+"]
