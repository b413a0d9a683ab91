"""The decisions that a conference has: those that its chair has named, and the usual ones."""

from collections.abc import Iterable

from conference.models import Conference, DecisionKind
from conference.models.decisions import DECISION_NAMES
from conference.rules.folding import folded
from fairchair.core import decisions

Outcome = DecisionKind.Outcome
USUAL = {word: outcome for outcome, word in DecisionKind.WORDS.items()}
_USUAL_POSITION = 500  # after the named ones of its outcome


def kinds_of(conference: Conference) -> list[DecisionKind]:
    """List the kinds from best to worst, retired ones too. A usual one may have no row."""
    kinds = {
        word: DecisionKind(
            conference=conference,
            key=word,
            label=DECISION_NAMES[word],
            outcome=outcome,
            position=_USUAL_POSITION,
        )
        for word, outcome in USUAL.items()
    }
    kinds |= {kind.key: kind for kind in conference.decision_kinds.all()}
    return sorted(
        kinds.values(), key=lambda k: (Outcome.values.index(k.outcome), k.position, k.key)
    )


def _by_decision(conference: Conference) -> dict[str, DecisionKind]:
    """Index the kinds once for each copy of a conference, as a page asks for every row."""
    if "_kinds" not in vars(conference):
        vars(conference)["_kinds"] = {kind.decision: kind for kind in kinds_of(conference)}
    known: dict[str, DecisionKind] = vars(conference)["_kinds"]
    return known


def forget(conference: Conference) -> None:
    """Have this copy of a conference read its kinds again, after one has changed."""
    vars(conference).pop("_kinds", None)


def kind_of(conference: Conference, decision: str) -> DecisionKind | None:
    return _by_decision(conference).get(decision)


def name_of(conference: Conference, decision: str) -> str:
    if decision and (kind := kind_of(conference, decision)):
        return kind.label
    return DECISION_NAMES.get(decision, decisions.key_of(decision).capitalize() or "Undecided")


def by_key(conference: Conference) -> dict[str, str]:
    """Return, for each key that can be given, the decision that a paper then holds."""
    named = {kind.key: decision for decision, kind in _by_decision(conference).items()}
    return named | {word: word for word in decisions.OUT_OF_THE_RUNNING}


def offered(conference: Conference) -> dict[str, str]:
    """Return the name of each decision that a menu offers, by its key."""
    others = (decisions.DESK_REJECTED, decisions.WITHDRAWN)
    return recommendable(conference) | {word: DECISION_NAMES[word] for word in others}


def recommendations(conference: Conference, texts: Iterable[str]) -> dict[str, str]:
    """Say which decision each recommendation means: by its key, its name, or a usual word."""
    kinds = _by_decision(conference).values()
    named = {folded(name): kind.decision for kind in kinds for name in (kind.label, kind.key)}
    return {
        text: named.get(folded(text)) or decisions.committee_decision(text) for text in {*texts}
    }


def recommendable(conference: Conference) -> dict[str, str]:
    """Return the name of each decision that can be recommended, by its key."""
    return {kind.key: kind.label for kind in _by_decision(conference).values() if not kind.retired}


def has_a_plain_accept(conference: Conference) -> bool:
    """Tell whether accepting is one decision with one number, the conference's own."""
    return decisions.ACCEPT in offered(conference) and not _with_own_places(conference)


def _with_own_places(conference: Conference) -> list[DecisionKind]:
    return [kind for kind in _by_decision(conference).values() if kind.places and not kind.retired]


def places_named(conference: Conference) -> int:
    """Add up the places that the accepting kinds have of their own."""
    own = _with_own_places(conference)
    return sum(kind.places or 0 for kind in own if decisions.is_accepted(kind.decision))


def accept_takes_the_rest(conference: Conference) -> bool:
    """Tell whether a plain accept has what the others leave of the number to accept."""
    plain = _by_decision(conference)[decisions.ACCEPT]
    return plain.places is None and not plain.retired


def to_fill(conference: Conference) -> list[tuple[DecisionKind, int]]:
    """List the kinds that are filled from the ranking, in that order, each with its places.

    Nothing is, while nothing is accepted: a waiting list must not start at the top.
    """
    named = places_named(conference)
    rest = max((conference.accept or 0) - named, 0) * accept_takes_the_rest(conference)
    kinds = [kind for kind in _by_decision(conference).values() if not kind.retired]
    places = [(k, k.places or rest * (k.key == decisions.ACCEPT)) for k in kinds]
    return [(kind, count) for kind, count in places if count and named + rest]


def asking_for_a_revision(conference: Conference) -> list[str]:
    """List the decisions that ask for a revision. Such an acceptance is not final yet."""
    return [decision for decision, kind in _by_decision(conference).items() if kind.asks_revision]
