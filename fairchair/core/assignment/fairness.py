"""The `fair` objective: lift the worst-served paper, and bound how far it could go."""

from collections.abc import Callable

from fairchair.core.assignment import proving
from fairchair.core.assignment.lifting import ceilings, evened, lifted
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
    chosen = lifted(market, best, bound, lambda share: progress(0.4 * share))
    if market.gain.size <= _MOST_PAIRS_FOR_PROOF:
        if market.sums(chosen)[served].min() < bound:
            chosen, bound = proving.best_worst(market, chosen, bound)
            progress(0.6)
        if market.gains(chosen).sum() < market.gains(best).sum():
            chosen = proving.best_total(market, chosen)
    return evened(market, chosen, ceiling, lambda share: progress(0.8 + 0.2 * share)), bound
