"""Find bids that are hard to explain by a referee's interests."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from statistics import fmean, median
from typing import NamedTuple

Papers = Mapping[str, Collection[str]]  # by referee

# The chance below which a pair comes up. It falls with the authors, who have more to pair with.
SURPRISE, SURPRISE_AMONG_FEW = 0.3, 0.01
FEW = 5  # times fewer papers than is usual


class Mutual(NamedTuple):
    """Two referees, and the papers by the other that each bid eagerly on."""

    one: str
    other: str
    one_wants: list[str]
    other_wants: list[str]
    chance: float  # of bids at least so fitting, by their interests alone


def mutual(eager: Papers, written: Papers, papers: int) -> list[Mutual]:
    """Find pairs who bid eagerly on each other's papers, beyond what their other bids explain.

    Colleagues in one field do that innocently. So each bid is set against how far its referee's
    taste is that of the paper's other eager bidders.
    """
    wants = {referee: set(own) for referee, own in eager.items()}
    bidders, authors = _by_paper(wants), _by_paper(written)
    aims: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for referee, own in wants.items():
        for paper in sorted(own):
            for author in {*authors[paper]} - {referee}:
                aims[referee, author].append(paper)

    def chance(referee: str, author: str) -> float:
        usual = len(wants[referee]) / papers
        odds = []
        for paper in written[author]:
            peers = (wants[each] - {paper} for each in bidders[paper] if each != referee)
            taste = [len(theirs & wants[referee]) / len(theirs) for theirs in peers if theirs]
            odds.append(max(usual, fmean([usual, *taste])))
        return _at_least(len(aims[referee, author]), odds)

    found = [
        Mutual(*pair, aims[pair], aims[pair[::-1]], chance(*pair) * chance(*pair[::-1]))
        for pair in list(aims)
        if pair[0] < pair[1] and pair[::-1] in aims
    ]
    most = min(SURPRISE / max(len(wants.keys() & written.keys()), 1), SURPRISE_AMONG_FEW)
    return sorted((p for p in found if p.chance <= most), key=lambda p: (p.chance, p[:2]))


def _by_paper(papers: Papers) -> defaultdict[str, list[str]]:
    found = defaultdict(list)
    for referee, own in papers.items():
        for paper in own:
            found[paper].append(referee)
    return found


def _at_least(hits: int, chances: Iterable[float]) -> float:
    """Return the chance that at least so many of some independent events come true."""
    exactly = [1.0]
    for chance in chances:
        exactly = [
            same * (1 - chance) + fewer * chance
            for same, fewer in zip([*exactly, 0], [0, *exactly], strict=True)
        ]
    return math.fsum(exactly[hits:])


def narrow(eager: Papers, willing: Papers) -> tuple[list[str], float]:
    """Find those who are eager for some papers and willing for hardly any, and say what is usual.

    A solver has next to no choice but to give them those. `willing` has the eager bids too.
    """
    usual = median([len(own) for own in willing.values() if own] or [0])
    few = [
        referee for referee, own in eager.items() if own and len(willing[referee]) * FEW <= usual
    ]
    return sorted(few, key=lambda referee: (len(willing[referee]), referee)), usual
