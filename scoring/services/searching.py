"""What the ranking adds to searches and to the list of papers. It may have to be asked for."""

import re
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from conference import policy
from conference.models import Member
from conference.policy import Right
from conference.reads import columns
from conference.reads.columns import Column, Papers, Values
from conference.reads.search.evaluation import comparison
from conference.reads.search.lists import READY_MADE, ReadyMade
from conference.reads.search.papers import Search, keyword
from fairchair.core.agenda import agenda
from fairchair.core.arrays import Floats, Mask
from fairchair.core.errors import InputError
from fairchair.core.lists import SHORTLISTS, members_of
from fairchair.core.ranking import Ranking
from fairchair.core.ranks import UNRANKED
from scoring.reads import specs
from scoring.services import runs

PATIENCE_SECONDS = 10
Numbers = Callable[[Ranking], Floats]


def _ranking_for(search: Search) -> Ranking | None:
    """Return the searcher's ranking, or None if they may see none."""
    if not policy.can(search.viewer, Right.SEE_RANKING):
        return None
    if search.ranking is None:
        lookup = runs.look_up(specs.asked_by(search.viewer, {}), PATIENCE_SECONDS)
        if lookup.run is None:
            raise InputError("The ranking is still being worked out. Try again shortly.")
        search.ranking = lookup.ranking
    return search.ranking


def _marked(mark: Callable[[Ranking], Mask], search: Search) -> Iterable[int]:
    if (ranking := _ranking_for(search)) is None:
        return []
    names = {ranking.board.documents[n] for n in np.flatnonzero(mark(ranking))}
    rows = policy.ranked_documents(search.viewer).order_by().values_list("pk", "identifier")
    return [key for key, name in rows if name in names]


def _of_the_ranked(numbers_of: Numbers, ranking: Ranking) -> Floats:
    numbers = np.round(numbers_of(ranking), 6)  # so that 8 is not 7.999…
    return np.where(ranking.columns.rank == UNRANKED, np.nan, numbers)


def _by_number(numbers_of: Numbers, search: Search, value: str) -> Iterable[int]:
    def mark(ranking: Ranking) -> Mask:
        numbers = _of_the_ranked(numbers_of, ranking)
        return np.asarray(holds(numbers) & ~np.isnan(numbers))

    holds = comparison(value)
    return _marked(mark, search)


def _score(ranking: Ranking) -> Floats:
    return ranking.scores_by(ranking.method)


def _rank(ranking: Ranking) -> Floats:
    return ranking.columns.rank.astype(float)


def _chance(ranking: Ranking) -> Floats:
    return ranking.columns.accept_chance


keyword("score:>=8", "by the ranking’s score")(partial(_by_number, _score))
keyword("rank:<=20", "by place in the ranking")(partial(_by_number, _rank))


@keyword("chance:0.2..0.8", "by the model’s chance, before a high one is lowered to a floor")
def chance(search: Search, value: str) -> Iterable[int]:
    if "%" not in value and re.search(r"(?<![.0-9])0*(?:[2-9]|[1-9][0-9])", value):
        raise InputError("A chance lies between 0 and 1. Write 0.9, or 90%.")
    return _by_number(_chance, search, value)


def _on_the_agenda(search: Search) -> Iterable[int]:
    size = search.viewer.conference.discuss
    return _marked(lambda ranking: agenda(ranking, size).discussed.members, search)


_OF_PLACES = ("rank", "chance", "scores", "tags", "decision")
_OFFERED = {
    "referees_disagree": (
        "Referees disagree",
        ("spread", "referees", "rank", "decision"),
        "spread",
    ),
    "low_expertise": ("Low expertise", ("expertise", "referees", "rank", "decision"), "-expertise"),
    "borderline": ("Near the cut", _OF_PLACES, "rank"),
}
for _name, _shortlist in SHORTLISTS.items():
    _find = partial(_marked, partial(members_of, name=_name))
    _label, _columns, _sort = _OFFERED.get(_name, (_shortlist.label, (), ""))
    _right = Right.SEE_RANKING if _name in _OFFERED else None
    READY_MADE[_name.lower()] = ReadyMade(_label, _find, _right, _columns, _sort)
READY_MADE["near_the_cut"] = READY_MADE["borderline"]._replace(right=None)
READY_MADE["agenda"] = ReadyMade("To discuss", _on_the_agenda, Right.ANALYSE, _OF_PLACES, "rank")


def _values(numbers_of: Numbers, kind: type, papers: Papers) -> Values:
    if (ranking := _ranking_for(papers.search)) is None:
        return {}
    numbers, index_of = _of_the_ranked(numbers_of, ranking).tolist(), ranking.board.index_of
    rows = papers.among(policy.ranked_documents(papers.viewer)).values_list("pk", "identifier")
    found = {key: numbers[index_of[name]] for key, name in rows if name in index_of}
    return {key: kind(number) for key, number in found.items() if not np.isnan(number)}


def _columns_for(viewer: Member) -> dict[str, Column]:
    method, right = viewer.conference.ranking_options.get("method"), Right.SEE_RANKING
    is_on_the_scale = method in (None, "calibrated", "mean")
    better = columns.best_first(viewer.conference.scale) if is_on_the_scale else columns.falling
    return {
        "rank": Column("Rank", partial(_values, _rank, int), "count", int, right),
        "score": Column(
            "Ranking’s score", partial(_values, _score, float), "decimal", better, right
        ),
        "chance": Column(
            "Chance", partial(_values, _chance, float), "chance", columns.falling, right
        ),
    }


columns.GROUPS.append(_columns_for)
