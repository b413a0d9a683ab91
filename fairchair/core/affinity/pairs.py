"""Check a caller's papers and publications, and list the best pairs."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from fairchair.core import texts
from fairchair.core.affinity import meaning
from fairchair.core.affinity.matrix import matrix_of
from fairchair.core.arrays import Floats, Ints
from fairchair.core.errors import InputError
from fairchair.core.numbers import whole
from fairchair.core.wording import quoted

METHODS = ("words", "meaning")
DEFAULT_TOP = 200
DIGITS = 6
Entries = Iterable[Mapping[str, Any]]


class Affinity(NamedTuple):
    document: str
    referee: str
    affinity: float  # from 0 to 1
    closest: str  # the title of the referee's publication that is most like the paper


@dataclass(frozen=True)
class Affinities:
    """Pairs in the order of the papers, each paper's best referee first. Iterate to get them."""

    method: str
    documents: list[str]
    referees: list[str]
    titles: list[str]  # of the publications
    columns: tuple[Ints, Ints, Floats, Ints]  # as in an Affinity, with indices for its names

    def __len__(self) -> int:
        return len(self.columns[0])

    def __iter__(self) -> Iterator[Affinity]:
        for start in range(0, len(self), 10_000):
            some = (column[start : start + 10_000].tolist() for column in self.columns)
            for paper, referee, value, title in zip(*some, strict=True):
                yield Affinity(
                    self.documents[paper], self.referees[referee], value, self.titles[title]
                )

    def to_dict(self) -> dict[str, Any]:
        return {"method": self.method, "affinities": [pair._asdict() for pair in self]}


def affinity(
    papers: Entries,
    profiles: Entries,
    method: str = "words",
    top: int | None = DEFAULT_TOP,
    *,
    model: str | os.PathLike[str] | None = None,
) -> Affinities:
    """Score papers against referees' publications, and keep the `top` best for each of either.

    `papers` have `document`, `title` and `abstract`. `profiles` have `referee`, `title` and
    `abstract`, one for each publication. `model` is a folder that holds the model for `meaning`.
    """
    if method not in METHODS:
        raise InputError(f"method must be words or meaning, not {quoted(method)}.", option="method")
    top = None if top is None else whole("top", top, 1)
    listed = _checked(papers, "document", "papers")
    published = list(dict.fromkeys(_checked(profiles, "referee", "profiles")))
    documents: dict[str, str] = {}
    for row, (name, _, text) in enumerate(listed, start=1):
        if documents.setdefault(name, text) != text:
            raise InputError(f"the paper {quoted(name)} is listed twice.", source="papers", row=row)
    if not (published := [each for each in published if each.text]):
        raise InputError("No publication has a title or an abstract.", source="profiles")
    referees = {name: at for at, name in enumerate(dict.fromkeys(e.name for e in published))}
    vectors = _vectors(method, [*documents.values()], [each.text for each in published], model)
    found = matrix_of(*vectors, np.array([referees[each.name] for each in published]))
    kept = found.best(top, top) if top else np.ones(found.affinity.shape, bool)
    paper, referee = kept.nonzero()
    values = found.affinity[kept].astype(float).round(DIGITS)
    order = np.lexsort((-values, paper))
    columns = paper[order], referee[order], values[order], found.closest[kept][order].astype(int)
    titles = [each.title for each in published]
    return Affinities(method, list(documents), list(referees), titles, columns)


class _Entry(NamedTuple):
    name: str
    title: str
    text: str


def _checked(entries: Entries, key: str, source: str) -> list[_Entry]:
    found = []
    for row, entry in enumerate(entries, start=1):
        if not isinstance(entry, Mapping) or not entry.keys() & {"title", "abstract"}:
            cause = f"each must be a mapping with {key}, title and abstract."
            raise InputError(cause, source=source, row=row)
        name, title, abstract = (_text(entry.get(each)) for each in (key, "title", "abstract"))
        if not name:
            raise InputError(f"the {key} is missing.", source=source, row=row)
        found.append(_Entry(name, title, texts.joined(title, abstract)))
    if not found:
        raise InputError(f"There are no {source}.")
    return found


def _text(value: object) -> str:
    is_missing = value is None or value != value  # as pandas writes it, with NaN
    return "" if is_missing else str(value).strip()


def _vectors(
    method: str, papers: list[str], publications: list[str], folder: Any
) -> tuple[Any, Any]:
    if method == "words":
        from fairchair.core.affinity import words  # SciPy is slow to load

        return words.vectors(papers, publications)
    model = meaning.Model(folder)
    known = {text: model.vector(text) for text in {*papers, *publications}}
    return np.array([known[text] for text in papers]), np.array([known[t] for t in publications])
