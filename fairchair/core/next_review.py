"""Choose the document on which one referee's next review is expected to matter most."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from fairchair.core.arrays import Floats
from fairchair.core.contests import Contest
from fairchair.core.planning import worth_of_each_review
from fairchair.core.ranking import Ranking

# What a bid makes of a review's worth. Experts' scores say more, and the willing are mostly expert.
FIT_OF_A_BID = {"yes": 1.0, "maybe": 0.8, "": 0.5}
FIT_OF_ALL_TOPICS = 0.25  # on top, for one who knows all of a document's topics
FIT_OF_AFFINITY = 0.3  # on top, for each unit of weighted affinity: as from no bid to maybe
_FIRST_REVIEW = 1000.0  # beyond any gain, as a document has no rank without it
_LEAST = 1e-9  # so that where nothing is in doubt, the fewest reviews come first


class Candidate(NamedTuple):
    document: str
    held: int  # its reviews that count or are promised
    fit: float


def fit_of(wish: str, share_of_topics: float, affinity: float = 0) -> float:
    return FIT_OF_A_BID[wish] + FIT_OF_ALL_TOPICS * share_of_topics + FIT_OF_AFFINITY * affinity


def share_of(known: Collection[str], topics: Sequence[str] = ()) -> float:
    """Return the share of a document's topics that a referee knows."""
    return sum(topic in known for topic in topics) / len(topics) if topics else 0.0


class Prospects:
    """What each further review of each document was worth when a ranking was made.

    A review that has come or been promised since takes its document's next worth. So the ranking
    need not be fresh, and referees who ask at once spread out.
    """

    def __init__(self, ranking: Ranking | None, contests: Sequence[Contest] = ()) -> None:
        self._index_of = ranking.board.index_of if ranking else {}
        reviews = ranking.board.graph.document_reviews if ranking else np.zeros(0, np.int64)
        worth = worth_of_each_review(ranking, contests) if ranking else np.zeros((0, 1))
        # A last row for a document that it does not know, and a last column for a full one.
        self._reviews = np.append(reviews, 0)
        self._worth = np.pad(np.minimum(worth, _FIRST_REVIEW), [(0, 1), (0, 1)])
        self._names = ranking.board.documents if ranking else []
        self._order = np.argsort(-self._worth[:-1, 0], kind="stable")

    def leading(self, count: int) -> tuple[list[str], float]:
        """Name the documents that were worth most, and say what any other is worth at most."""
        rest = self._worth[self._order[count : count + 1], 0]
        names = [self._names[index] for index in self._order[:count].tolist()]
        return names, float(rest.sum())

    def worth(self, candidates: Sequence[Candidate]) -> Floats:
        rows = np.array([self._index_of.get(each.document, -1) for each in candidates], np.int64)
        held = np.array([each.held for each in candidates], np.int64)
        since = np.clip(held - self._reviews[rows], 0, self._worth.shape[1] - 1)
        gain = np.where(held == 0, _FIRST_REVIEW, self._worth[rows, since] + _LEAST / (1 + held))
        return np.asarray(gain * [each.fit for each in candidates])

    def best(self, candidates: Sequence[Candidate], most: int, seed: int) -> list[Candidate]:
        """List the `most` worthiest candidates. Equal ones are in the order of a lot."""
        lot = np.random.default_rng(seed).random(len(candidates))
        return [candidates[index] for index in np.lexsort((lot, -self.worth(candidates)))[:most]]
