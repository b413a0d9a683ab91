"""The words for decisions, and what each means. Nothing else says what counts as accepted."""

import re

ACCEPT, REJECT, WAITLIST = "accept", "reject", "waitlist"
DESK_REJECTED, WITHDRAWN = "desk_rejected", "withdrawn"

ACCEPTING = (ACCEPT,)
REJECTING = (REJECT, DESK_REJECTED)
# Such a paper holds no place and needs no review. A ranking flags both kinds as `withdrawn`.
OUT_OF_THE_RUNNING = (WITHDRAWN, DESK_REJECTED)

# Any other decision settles its paper. A committee's own word, such as "workshop", is no accept.
UNSETTLED = ("", WAITLIST)

# A decision that a chair has named is kept after the word that it counts as: "accept:oral". So
# whatever is stored carries its own meaning, and no later change of the names can alter that.
JOINT = ":"

_ACCEPTANCE = re.compile(
    r"(?:(?:conditional|provisional)(?:ly)? )?accept|oral|poster|spotlight|shepherd"
)
_UNDECIDED = {"no decision", "none", "undecided", "unspecified", "unknown", "pending", "tbd", "n a"}


def named(word: str, key: str) -> str:
    """Return the decision that has this key, and counts as this word."""
    return word if key == word else f"{word}{JOINT}{key}"


def word_of(decision: str) -> str:
    """Return the word that a decision counts as: "accept" for an oral."""
    return decision.partition(JOINT)[0]


def key_of(decision: str) -> str:
    """Return the key by which people and programs know a decision: "oral" for an oral."""
    return decision.rpartition(JOINT)[2]


def is_accepted(decision: str) -> bool:
    return word_of(decision) in ACCEPTING


def is_rejected(decision: str) -> bool:
    return word_of(decision) in REJECTING


def is_waiting(decision: str) -> bool:
    return word_of(decision) == WAITLIST


def is_withdrawn(decision: str) -> bool:
    return decision == WITHDRAWN


def is_running(decision: str) -> bool:
    """Tell whether a paper with this decision, or with none, still takes part in the ranking."""
    return decision not in OUT_OF_THE_RUNNING


def is_settled(decision: str) -> bool:
    """Tell whether a paper with this decision needs no more reviews."""
    return word_of(decision) not in UNSETTLED


def is_turned_down(decision: str) -> bool:
    """Tell whether a paper was weighed and got no place, whatever the word for that."""
    return is_settled(decision) and is_running(decision) and not is_accepted(decision)


def decision_of(text: str) -> str:
    """Reduce a committee's wording, such as "Accept (Poster)", to a word that we know."""
    words = " ".join(re.findall(r"\w+", text.casefold().replace("_", " ")))
    if "withdr" in words:
        return WITHDRAWN
    if words.startswith("desk") and "reject" in words:
        return DESK_REJECTED
    if "reject" in words or words.startswith(("not accept", "decline")):
        return REJECT
    return ACCEPT if _ACCEPTANCE.match(words) else words


def committee_decision(cell: str) -> str:
    """Read a decision from a file, where a word such as "pending" means that there is none."""
    decision = decision_of(cell)
    return "" if decision in _UNDECIDED else decision
