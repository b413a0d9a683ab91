"""Where in a ranking each named decision's places end, and who is next on the waiting list."""

from collections import defaultdict
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from conference.models import DecisionKind, Member
from conference.reads import places
from conference.rules import decision_kinds
from conference.rules.scope import Scope
from fairchair.core.arrays import Ints
from fairchair.core.ranking import Ranking
from fairchair.core.ranks import last_places


class Cut(NamedTuple):
    kind: DecisionKind
    places: int  # among the papers that are shown
    last: int  # the last of those places, counting from the top
    is_in_a_tie: bool = False


def of(scope: Scope, ranking: Ranking) -> list[Cut]:
    """List the cuts from the top. A track's ranking has none, as the places are the whole's."""
    is_plain = scope.tracks or decision_kinds.has_a_plain_accept(scope.conference)
    places = [] if is_plain else decision_kinds.to_fill(scope.conference)
    kinds, totals = [kind for kind, _ in places], accumulate(count for _, count in places)
    ends = [scope.share_of(total, len(ranking.board.documents)) for total in totals]
    return [
        Cut(k, end - start, end) for k, start, end in zip(kinds, [0, *ends], ends, strict=False)
    ]


def before_rows(scope: Scope, ranking: Ranking) -> dict[int, list[Cut]]:
    """Return the cuts that are drawn above each document, by its position in the ranking."""
    found = defaultdict(list)
    for cut in of(scope, ranking):
        if cut.last == ranking.options.accept:  # which has its line already
            continue
        rank = ranking.columns.rank
        for first in ranking.order[last_places(rank)[ranking.order] > cut.last][:1].tolist():
            found[first].append(cut._replace(is_in_a_tie=bool(rank[first] <= cut.last)))
    return dict(found)


def waiting(viewer: Member, ranking: Ranking) -> Ints:
    """Return the positions of the papers on the waiting list, the best first."""
    names = places.on_the_waiting_list(viewer).values_list("identifier", flat=True)
    return np.asarray(ranking.order[ranking.board.mask_of(names)[ranking.order]])
