"""The assignment problem that a chair poses."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from fairchair.core.errors import InputError
from fairchair.core.wording import quoted

Pair = tuple[str, str]  # document, referee

OBJECTIVES = ("total", "fair")


@dataclass(frozen=True)
class Problem:
    """The papers, referees, values and constraints of one assignment.

    Values and conflicts that name an unknown paper or referee are ignored.

    Locked pairs count towards needs and quotas, and are kept whatever else is said.
    """

    documents: Mapping[str, int]  # how many referees each should have in all
    referees: Mapping[str, int]  # how many papers each may have in all
    values: Mapping[Pair, float]
    default: float = 1  # the value of a pair that is not listed
    forbidden: Collection[Pair] = ()
    locked: Collection[Pair] = ()
    tracks: Mapping[str, str] = field(default_factory=dict)
    # A referee listed here takes only papers of these tracks, or of no track.
    referee_tracks: Mapping[str, Collection[str]] = field(default_factory=dict)
    objective: str = "total"
    only: Collection[Pair] | None = None  # if given, no other pair may be added

    def __post_init__(self) -> None:
        if self.objective not in OBJECTIVES:
            raise InputError(
                f"objective must be {' or '.join(OBJECTIVES)}, not {quoted(self.objective)}.",
                option="objective",
            )

    def value(self, pair: Pair) -> float:
        return float(self.values.get(pair, self.default))
