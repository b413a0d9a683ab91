"""A ranking as a viewer lists it: searched, filtered and sorted, with titles and decisions."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from typing import Any, NamedTuple, Self

import numpy as np
from django.db.models import Q

from conference import policy
from conference.models import Member
from conference.models.decisions import known_as
from conference.policy import Right
from conference.reads import tagging
from conference.reads.paper_list import Position, position_in
from conference.reads.search import Search
from conference.rules.folding import folded
from fairchair.core.agenda import Agenda, agenda
from fairchair.core.arrays import Floats, Ints
from fairchair.core.errors import InputError
from fairchair.core.lists import SHORTLISTS, members_of
from fairchair.core.numbers import whole
from fairchair.core.ranking import RankedDocument, Ranking
from fairchair.core.wording import listed, quoted
from scoring.charts.triangle import documents_in_dot

SORTS = ("rank", "document", "mean", "opinion", "differential", "chance", "reviews")
UNDECIDED = "undecided"
BATCH = 2000
# The lists that follow from how many papers a meeting has time for, each with its part of an
# Agenda and its label.
OF_THE_AGENDA = {
    "rest_above": ("above", "Above the cut, not discussed"),
    "agenda": ("discussed", "To discuss"),
    "rest_below": ("below", "Below the cut, not discussed"),
}
LISTS = [*SHORTLISTS, *OF_THE_AGENDA]
MOST_DISCUSSED = 10_000


class Row(NamedTuple):
    position: int  # on the ranking's scoreboard
    ranked: RankedDocument
    title: str
    track: str
    decision: str
    scores: list[str]  # from best to worst, which says nothing of who gave them
    opinion: float | None  # the transformed belief
    has_page: bool


@dataclass(frozen=True)
class Filters:
    """The search, filters and order of a ranking's list.

    Each is named as in the address of a page, so that a list can be shared and exported.
    """

    q: str = ""
    list: str = ""
    decision: str = ""
    dot: str = ""  # one dot of the opinion triangle
    sort: str = ""  # one of SORTS, or a tag that holds an order
    discuss: str = ""  # how many papers the meeting has time for, if not as the conference says

    @classmethod
    def of(cls, parameters: Mapping[str, Any]) -> Self:
        names = [field.name for field in fields(cls)]
        filters = cls(**{name: parameters.get(name, "").replace("\0", "") for name in names})
        for name, value, known in (
            ("list", filters.list, LISTS),
            ("sort", filters.sort.removeprefix("-"), SORTS),
        ):
            if value and value not in known and (name, value[0]) != ("sort", "#"):
                message = f"There is no {name} {quoted(value)}. There are {listed(known, most=12)}."
                raise InputError(message, option=name)
        return filters

    @property
    def narrow(self) -> bool:
        return any([self.q, self.list, self.decision, self.dot])

    def agenda(self, viewer: Member, ranking: Ranking) -> Agenda:
        size = whole("discuss", self.discuss or viewer.conference.discuss, 0, MOST_DISCUSSED)
        return agenda(ranking, size)


def select(
    viewer: Member, ranking: Ranking, filters: Filters, search: Search | None = None
) -> Ints:
    """Return the positions of the documents that pass the filters, in the order asked for."""
    board = ranking.board
    keep = np.ones(len(board.documents), bool)
    if filters.q:
        found = (search or Search(viewer, filters.q, ranking=ranking)).among(
            policy.ranked_documents(viewer)
        )
        keep &= board.mask_of(found.order_by().values_list("identifier", flat=True))
    if filters.list in OF_THE_AGENDA:
        keep &= getattr(filters.agenda(viewer, ranking), OF_THE_AGENDA[filters.list][0]).members
    elif filters.list:
        keep &= members_of(ranking, filters.list)
    if filters.dot:
        keep &= documents_in_dot(ranking, filters.dot)
    if filters.decision:
        is_meant = Q(decision="") if filters.decision == UNDECIDED else known_as(filters.decision)
        decided = policy.ranked_documents(viewer).filter(is_meant)
        keep &= board.mask_of(decided.values_list("identifier", flat=True))
    chosen = ranking.order[keep[ranking.order]]
    if not filters.sort:
        return chosen
    key = _best_first(viewer, ranking, filters.sort.removeprefix("-"))[chosen]
    return chosen[np.argsort(-key if filters.sort.startswith("-") else key, kind="stable")]


def position_of(
    viewer: Member, ranking: Ranking, filters: Filters, name: str, search: Search
) -> Position:
    """Find a paper's neighbours in a list, among those whose page the viewer may open."""
    board, chosen = ranking.board, select(viewer, ranking, filters, search)
    at = board.index_of[name]
    if not (is_in := at in chosen):
        everything = select(viewer, ranking, Filters(sort=filters.sort))
        chosen = everything[np.isin(everything, [*chosen.tolist(), at])]
    if not policy.can(viewer, Right.ANALYSE):
        readable = policy.visible_documents(viewer).values_list("identifier", flat=True)
        chosen = chosen[board.mask_of(readable)[chosen]]
    return position_in([board.documents[each] for each in chosen.tolist()], name, is_in=is_in)


def _best_first(viewer: Member, ranking: Ranking, sort: str) -> Floats:
    """Return a sort key that rises from the best document to the worst.

    NaN sorts last either way.
    """
    if sort.startswith("#"):
        places = tagging.places(viewer, folded(sort[1:]))
        return np.array([places.get(name, np.nan) for name in ranking.board.documents], float)
    if sort == "document":
        return np.arange(len(ranking.board.documents), dtype=float)
    if sort == "chance":
        return -ranking.columns.accept_chance
    if sort == "reviews":
        return -ranking.board.graph.document_reviews.astype(float)
    ranks = ranking.columns.rank if sort == "rank" else ranking.ranks_by(sort)
    return np.where(ranks > 0, ranks, np.nan)


def rows(viewer: Member, ranking: Ranking, chosen: Ints) -> Iterator[Row]:
    """Yield the chosen rows of a ranking, with their titles, tracks and decisions.

    It takes two queries for each batch.
    """
    board, opinions = ranking.board, ranking.scores_by("opinion")
    for start in range(0, len(chosen), BATCH):
        batch = chosen[start : start + BATCH]
        names = [board.documents[position] for position in batch.tolist()]
        ranked = policy.ranked_documents(viewer).filter(identifier__in=names).order_by()
        readable = policy.visible_documents(viewer).filter(identifier__in=names).order_by()
        decisions = dict(ranked.values_list("identifier", "decision"))
        texts = {
            name: (title, track or "")
            for name, title, track in readable.values_list("identifier", "title", "track__name")
        }
        for position, row in zip(batch.tolist(), ranking.document_rows(batch), strict=True):
            given = board.score[board.graph.reviews_of(position)].tolist()
            given.sort(reverse=not board.scale.lower_is_better)
            yield Row(
                position,
                row,
                *texts.get(row.document, ("", "")),
                decisions.get(row.document, ""),
                [board.scale.label_of(score) for score in given],
                float(opinions[position]) if given else None,
                has_page=row.document in texts,
            )
