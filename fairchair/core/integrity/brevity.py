"""Find reviews that are very short beside the others of their conference."""

from collections.abc import Sequence
from statistics import median

from fairchair.core.texts import words_of

SHORT = 8  # times fewer words than is usual
LONGEST = 60  # words, beyond which no review is very short
LEAST_USUAL = 40  # words, below which a conference asks for scores and not for texts


def very_short(texts: Sequence[str]) -> tuple[dict[int, int], float]:
    """Return the words of each such text by its index, the shortest first, and what is usual."""
    lengths = [len(words_of(text)) for text in texts]
    usual = median(lengths or [0])
    most = min(usual / SHORT, LONGEST) if usual >= LEAST_USUAL else -1
    short = sorted((length, index) for index, length in enumerate(lengths) if length <= most)
    return {index: length for length, index in short}, usual
