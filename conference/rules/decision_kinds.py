"""The decisions that a conference has: those that its chair has named, and the usual ones."""

from conference.models import Conference, DecisionKind
from conference.models.decisions import DECISION_NAMES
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
    kinds = {kind.key: kind.label for kind in _by_decision(conference).values() if not kind.retired}
    others = (decisions.DESK_REJECTED, decisions.WITHDRAWN)
    return kinds | {word: DECISION_NAMES[word] for word in others}


def has_a_plain_accept(conference: Conference) -> bool:
    """Tell whether accepting is one decision with one number, the conference's own."""
    return decisions.ACCEPT in offered(conference) and not with_places(conference)


def with_places(conference: Conference) -> list[DecisionKind]:
    """List the kinds that are filled from the ranking, in that order."""
    return [kind for kind in _by_decision(conference).values() if kind.places and not kind.retired]
