"""The `fair` objective: lift the worst-served paper, and bound how far it could go."""

from collections.abc import Callable

from fairchair.core.assignment.lifting import ceilings, lifted
from fairchair.core.assignment.market import Links, Market

_MOST_PAIRS_FOR_PROOF = 25_000


def fairest(market: Market, best: Links, progress: Callable[[float], None]) -> tuple[Links, int]:
    """Start from the best total, whose number of referees for each paper stays as it is.

    Returns the pairs, and an upper bound on the sum of the worst-served paper.
    """
    served = market.wanted > 0
    if not served.any():
        return best, 0
    ceiling = ceilings(market, best)
    # The worst can beat neither its own first pick nor the mean of the best total.
    mean = int(market.sums(best)[served].sum()) // int(served.sum())
    bound = min(int(ceiling[served].min()), mean)
    chosen = lifted(market, best, ceiling, lambda share: progress(share / 2))
    if market.sums(chosen)[served].min() < bound and market.gain.size <= _MOST_PAIRS_FOR_PROOF:
        from fairchair.core.assignment.proving import best_worst  # CP-SAT is slow to load

        return best_worst(market, chosen, bound, lambda share: progress((1 + share) / 2))
    return chosen, bound
