"""Invent texts in fields of research, with words about as unequal in use as real ones."""

import numpy as np

COMMON = "the of and to a in we that for is on with this our are by as from an which"
VOCABULARY, OF_A_FIELD = 60_000, 400


class Writer:
    def __init__(self, fields: int, seed: int = 0) -> None:
        self.rng = rng = np.random.default_rng(seed)
        invented = ("".join(rng.choice([*"aeioustnrlmpdk"], 7)) for _ in range(VOCABULARY))
        self._words = np.array([*COMMON.split(), *invented])
        self._shares = np.cumsum(1 / np.arange(2, len(self._words) + 2))  # Zipf's law
        self._jargon = rng.integers(500, VOCABULARY, (fields, OF_A_FIELD))

    def _ranks(self, count: int, among: int) -> np.ndarray:
        return np.searchsorted(self._shares, self.rng.random(count) * self._shares[among - 1])

    def text(self, field: int, words: int) -> str:
        """Write so many words, of which a quarter are the field's own."""
        own = self._jargon[field, self._ranks(words, OF_A_FIELD)]
        usual = self._ranks(words, len(self._words))
        return " ".join(self._words[np.where(self.rng.random(words) < 0.25, own, usual)].tolist())

    def reworded(self, text: str, field: int, share: float) -> str:
        """Replace this share of a text's words, at random places."""
        words = np.array(text.split())
        others = self.text(field, len(words)).split()
        return " ".join(np.where(self.rng.random(len(words)) < share, others, words).tolist())
