"""Find texts that are nearly the same, by the runs of three words that they share."""

from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from fairchair.core.texts import numbered, words_of

RUN = 3  # words
LEAST_SHARE = 0.3  # of the shorter text's runs. A copy with a third of its words changed has that.
LEAST_RUNS = 12  # as two people may well write the same short sentence
# A run that more texts have than a quarter of them, within these bounds, is a form's or a cliché.
COMMON_FROM, COMMON_AT_MOST = 5, 40
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_ROWS_AT_ONCE = 2000


class Group(NamedTuple):
    texts: list[int]  # their indices, the two that are most alike first
    share: float  # that those two have in common


def groups(texts: Sequence[str]) -> list[Group]:
    """Group the texts that are nearly the same, from the most alike."""
    copies = defaultdict(list)
    for index, text in enumerate(texts):
        copies[text].append(index)
    runs, indices = _runs(list(copies)), list(copies.values())
    sizes = np.diff(runs.indptr)
    one, other, share = _alike(runs, sizes)
    links = sparse.coo_array((share, (one, other)), (len(sizes), len(sizes)))
    label = connected_components(links, directed=False)[1].tolist()
    best = {
        label[at]: Group(own[:2], 1.0)
        for at, own in enumerate(indices)
        if own[1:] and sizes[at] >= LEAST_RUNS
    }
    for at in np.argsort(-share, kind="stable").tolist():
        pair = [indices[one[at]][0], indices[other[at]][0]]
        best.setdefault(label[one[at]], Group(pair, float(share[at])))
    for at, own in enumerate(indices):
        if group := best.get(label[at]):
            group.texts.extend(index for index in own if index not in group.texts[:2])
    return sorted(best.values(), key=lambda group: (-group.share, group.texts))


def _runs(texts: list[str]) -> Any:
    """Return which runs each text has, as a sparse matrix, without those that are common."""
    words, starts, _ = numbered(texts)
    codes = np.zeros(len(words), np.uint64)
    for step in range(RUN):
        codes = (codes + np.roll(words, -step).view(np.uint64)) * _MIXER
        codes ^= codes >> np.uint64(29)
    lengths = np.diff(starts)
    is_whole = np.repeat(starts[1:], lengths) - np.arange(len(words)) >= RUN
    distinct, column = np.unique(codes[is_whole], return_inverse=True)
    starts = np.append(0, (lengths - RUN + 1).clip(min=0).cumsum())
    runs = sparse.csr_array(
        (np.ones(len(column), np.int32), column, starts), (len(texts), len(distinct))
    )
    runs.sum_duplicates()
    holding = np.bincount(runs.indices, minlength=len(distinct))
    most = np.clip(len(texts) // 4, COMMON_FROM, COMMON_AT_MOST)
    runs.data = (holding[runs.indices] <= most).astype(np.int32)
    runs.eliminate_zeros()
    return runs


def _alike(runs: Any, sizes: Any) -> tuple[Any, Any, Any]:
    """List the pairs of texts that share enough, each with its share."""
    columns, found = runs.T.tocsr(), [(np.zeros(0, int), np.zeros(0, int), np.zeros(0))]
    for start in range(0, len(sizes), _ROWS_AT_ONCE):
        shared = (runs[start : start + _ROWS_AT_ONCE] @ columns).tocoo()
        one, other = shared.row + start, shared.col
        share = shared.data / np.minimum(sizes[one], sizes[other])
        kept = (one < other) & (shared.data >= LEAST_RUNS) & (share >= LEAST_SHARE)
        found.append((one[kept], other[kept], share[kept]))
    one, other, share = map(np.concatenate, zip(*found, strict=True))
    return one, other, share


def shared_passage(one: str, other: str, most_words: int = 30) -> str:
    """Quote the longest passage that two texts share, as the first has it."""
    first, second = (text.split()[:2000] for text in (one, other))
    a, b = ([" ".join(words_of(word)) for word in text] for text in (first, second))
    start, _, length = SequenceMatcher(None, a, b, autojunk=False).find_longest_match()
    return " ".join(first[start : start + min(length, most_words)]) + " …" * (length > most_words)
