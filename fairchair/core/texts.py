"""Cut texts into words, and count them, for the methods that compare texts."""

import re
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Iterable
from itertools import count

import numpy as np

from fairchair.core.arrays import Ints

_UNSPACED = "\u3040-\u9fff"  # Chinese and Japanese, where each sign has to stand for a word
_WORD = re.compile(f"[{_UNSPACED}]|[^\\W{_UNSPACED}]+")
_ACCENT = re.compile("[\u0300-\u036f]")


def words_of(text: str) -> list[str]:
    """List a text's words, whatever their case and accents."""
    plain = text if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFKD", text))
    return _WORD.findall(plain.casefold())


def joined(title: str, abstract: str) -> str:
    return ". ".join(filter(None, [title.strip().rstrip("."), abstract.strip()]))


def numbered(texts: Iterable[str]) -> tuple[Ints, Ints, dict[str, int]]:
    """Give each word a number. Return all texts' words in a row, where each starts, and the key."""
    numbers = defaultdict[str, int](count().__next__)
    words, starts = array("q"), [0]
    for text in texts:
        words.extend(map(numbers.__getitem__, words_of(text)))
        starts.append(len(words))
    return np.frombuffer(words, np.int64), np.array(starts), dict(numbers)
