"""Area chairs' recommendations beside the ranking: where they differ, and who is generous."""

from typing import Any, NamedTuple

import numpy as np
from django.db.models import F

from conference import policy
from conference.models import Member, PaperRole
from conference.reads import areas
from conference.rules.scope import Scope
from fairchair.core import decisions
from fairchair.core.contests import Sides, field_of
from fairchair.core.generosity import Generosity, generosity
from fairchair.core.ranking import Ranking
from scoring.reads import plans


class Difference(NamedTuple):
    document: str
    position: int  # in the ranking's board
    recommended: str
    area_chair: Any  # their key, if the recommendation is theirs


class Comparison:
    """The recommendations on the papers of a ranking that the viewer manages."""

    def __init__(self, viewer: Member, scope: Scope, ranking: Ranking) -> None:
        self._ranking, at = ranking, ranking.board.index_of
        self._sides = Sides(ranking, plans.contests(scope))
        roles = policy.managed_roles(viewer).filter(kind=PaperRole.Kind.AREA_CHAIR).order_by()
        own = roles.filter(member=F("document__meta_review__recommended_by"))
        holders = dict(own.values_list("document__identifier", "member"))
        has_a_rank = (ranking.columns.rank > 0).tolist()
        self._given = [
            Difference(name, at[name], decision, holders.get(name))
            for name, decision in areas.recommended(viewer).items()
            if name in at and has_a_rank[at[name]]
        ]

    def __len__(self) -> int:
        return len(self._given)

    def differences(self) -> list[Difference]:
        """List those on the other side of their cut, the furthest from it first."""
        sides, ranks = self._sides, self._ranking.columns.rank
        against = [
            each
            for each in self._given
            if (sides.above[each.position] and decisions.is_rejected(each.recommended))
            or (sides.below[each.position] and decisions.is_accepted(each.recommended))
        ]

        def sureness(each: Difference) -> tuple[float, int]:
            field = field_of(sides.fields, each.position)
            own = round(float(field.chance[each.position]), 2)
            gap = abs(int(ranks[each.position]) - field.last_rank)
            return own if sides.above[each.position] else 1 - own, gap

        return sorted(against, key=sureness, reverse=True)

    def generosity(self) -> dict[Any, Generosity]:
        """Return each area chair's, by their key."""
        held = [each for each in self._given if each.area_chair]
        keys = {key: n for n, key in enumerate(dict.fromkeys(each.area_chair for each in held))}
        found = generosity(
            self._ranking.scores_by("calibrated")[[each.position for each in held]],
            np.array([decisions.is_accepted(each.recommended) for each in held], bool),
            np.array([keys[each.area_chair] for each in held], np.int64),
        )
        return {key: found[number] for key, number in keys.items() if number in found}
