"""Rank reviewed documents by their referees' scores, expertise and leniency.

    >>> import fairchair
    >>> ranking = fairchair.rank(fairchair.read("reviews.csv"), scale=(1, 10), accept=40)

Nothing here needs Django or a database. Names load on first use, so `import fairchair` is free.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from fairchair import moved

if TYPE_CHECKING:
    from fairchair.core.affinity import Affinities, affinity
    from fairchair.core.assignment import assign
    from fairchair.core.engine import rank
    from fairchair.core.errors import InputError
    from fairchair.core.evaluation import Evaluation, evaluate
    from fairchair.core.opinion import Opinion
    from fairchair.core.planning import Plan, plan
    from fairchair.core.ranking import Ranking
    from fairchair.core.reviews import Review, Reviews
    from fairchair.core.scales import Scale
    from fairchair.core.triage import Triage, triage
    from fairchair.formats.bids import read_bids
    from fairchair.formats.scores.reader import read

__version__ = "0.2.0"
__all__ = [
    "Affinities",
    "Evaluation",
    "InputError",
    "Opinion",
    "Plan",
    "Ranking",
    "Review",
    "Reviews",
    "Scale",
    "Triage",
    "affinity",
    "assign",
    "evaluate",
    "plan",
    "rank",
    "read",
    "read_bids",
    "triage",
]

_HOMES = {
    "Affinities": "core.affinity",
    "Evaluation": "core.evaluation",
    "InputError": "core.errors",
    "Opinion": "core.opinion",
    "Plan": "core.planning",
    "Ranking": "core.ranking",
    "Review": "core.reviews",
    "Reviews": "core.reviews",
    "Scale": "core.scales",
    "Triage": "core.triage",
    "affinity": "core.affinity",
    "assign": "core.assignment",
    "evaluate": "core.evaluation",
    "plan": "core.planning",
    "rank": "core.engine",
    "read": "formats.scores.reader",
    "read_bids": "formats.bids",
    "triage": "core.triage",
}

moved.install()


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'fairchair' has no attribute {name!r}")
    return getattr(import_module(f"fairchair.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
