"""Write counts, lists, numbers and quotations for messages."""

from collections.abc import Sequence


def counted(count: int, singular: str, plural: str = "") -> str:
    """Write a count with its noun: "1 paper" or "1,565 papers"."""
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def listed(names: Sequence[str], most: int = 5) -> str:
    """Join names into a phrase: "a, b and c", or "a, b and 7 more"."""
    shown = list(names) if len(names) <= most else [*names[:most], f"{len(names) - most:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def number(value: float) -> str:
    """Write a score as a person would: 7, not 7.0."""
    return f"{value + 0.0:.10g}"  # adding 0.0 turns -0.0 into 0.0


def quoted(value: object, longest: int = 60) -> str:
    """Quote someone's input in a message, on one line and cut to a readable length."""
    text = "".join(c if c.isprintable() else " " for c in str(value)[: longest + 1])
    return f"“{text[:longest]}…”" if len(text) > longest else f"“{text}”"


# On real ratings a high chance comes true less often than the model says. From each stated chance
# on, this is how often it does at least; docs/figures.md has the trials.
FLOORS = {0.6: 0.6, 0.75: 0.7, 0.85: 0.75, 0.95: 0.8}


def percent(chance: float) -> str:
    """Write a chance as a percentage. A high one is written as the least that trials support."""
    if 0 < chance < 0.005:
        return "<1%"
    floors = [least for stated, least in FLOORS.items() if chance >= stated]
    return f"{max(floors):.0%}+" if floors else f"{chance:.0%}"
