"""The keywords of a search that are about the ranking. They may have to ask for one."""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from conference import policy
from conference.policy import Right
from conference.reads.search.evaluation import Search, comparison, keyword
from conference.reads.search.keywords import LISTS
from fairchair.core.arrays import Floats, Mask
from fairchair.core.errors import InputError
from fairchair.core.lists import SHORTLISTS, members_of
from fairchair.core.ranking import Ranking
from fairchair.core.ranks import UNRANKED
from scoring.reads import specs
from scoring.services import runs

PATIENCE_SECONDS = 10


def _marked(mark: Callable[[Ranking], Mask], search: Search) -> Iterable[int]:
    """Find the documents that are marked in the viewer's ranking, if they may see one."""
    viewer = search.viewer
    if not policy.can(viewer, Right.SEE_RANKING):
        return []
    if search.ranking is None:
        lookup = runs.look_up(specs.asked_by(viewer, {}), PATIENCE_SECONDS)
        if lookup.run is None:
            raise InputError("The ranking is still being worked out. Search again shortly.")
        search.ranking = lookup.ranking
    names = {search.ranking.board.documents[n] for n in np.flatnonzero(mark(search.ranking))}
    rows = policy.ranked_documents(viewer).order_by().values_list("pk", "identifier")
    return [key for key, name in rows if name in names]


def _by_number(
    numbers_of: Callable[[Ranking], Floats], search: Search, value: str
) -> Iterable[int]:
    def mark(ranking: Ranking) -> Mask:
        numbers = np.round(numbers_of(ranking), 6)  # so that 8 is not 7.999…
        return np.asarray(holds(numbers) & ~np.isnan(numbers) & (ranking.columns.rank != UNRANKED))

    holds = comparison(value)
    return _marked(mark, search)


keyword("score:>=8", "by the ranking’s score")(
    partial(_by_number, lambda ranking: ranking.scores_by(ranking.method))
)
keyword("rank:<=20", "by place in the ranking")(
    partial(_by_number, lambda ranking: ranking.columns.rank.astype(float))
)
keyword("chance:0.2..0.8", "by the chance of belonging above the cut")(
    partial(_by_number, lambda ranking: ranking.columns.accept_chance)
)
LISTS.update(
    {name.lower(): partial(_marked, partial(members_of, name=name)) for name in SHORTLISTS}
)
