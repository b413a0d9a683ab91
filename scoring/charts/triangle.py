"""A whole conference in the opinion triangle.

Several reviews leave little ignorance, so real papers crowd the base. That strip is drawn again
below, stretched upwards. Papers that would overlap share a dot, which keeps thousands readable.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from django.utils.safestring import SafeString

from fairchair.core.arrays import Floats, Ints, Mask
from fairchair.core.ranking import Ranking
from fairchair.core.wording import counted, listed, number
from scoring.charts import svg
from scoring.charts.geometry import Triangle, level_line

WIDTH = 440
TRIANGLE = Triangle(left=20.0, top=26.0, side=400.0)
STRIP_TOP, STRIP_HEIGHT = TRIANGLE.base + 52, 150.0
STRIP_LIMITS = (0.01, 0.02, 0.05, 0.1, 0.2)
FEWEST_FOR_A_STRIP = 20
CELL, COARSE_CELL = 6.0, 10.0
MOST_FOR_FINE_CELLS = 5_000  # more fill so many cells that a browser is slow to paint them
SIDES = ("unranked", "below", "tied", "above")  # in the order of drawing


class Panel(NamedTuple):
    name: str
    x: Floats
    y: Floats
    dot: Ints  # for each document; -1 where it is not drawn


@dataclass(frozen=True)
class Layout:
    side: Ints  # indices into SIDES
    strip_limit: float | None
    panels: list[Panel]

    def dots_of(self, position: int) -> str:
        """Name the dots that show one document, as the page's script links them to its row."""
        return " ".join(f"{p.name}{p.dot[position]}" for p in self.panels if p.dot[position] >= 0)


def sides_of(ranking: Ranking) -> Ints:
    has_cut = ranking.options.accept is not None
    cases = [ranking.columns.rank == 0, ranking.tied_at_cut, ranking.above_cut | (not has_cut)]
    return np.select(cases, [0, 2, 3], 1).astype(np.int64)


def layout_of(ranking: Ranking) -> Layout:
    _, disbelief, ignorance = ranking.columns.opinion[:3]
    drawn = ignorance >= 0  # the inconsistent opinion lies outside the triangle
    side = sides_of(ranking)
    cell = CELL if len(side) <= MOST_FOR_FINE_CELLS else COARSE_CELL

    def panel(name: str, x: Floats, y: Floats, shown: Mask) -> Panel:
        return Panel(name, x, y, np.where(shown, svg.cells(x, y, cell) * len(SIDES) + side, -1))

    x, y = TRIANGLE.at(disbelief, ignorance)
    panels, limit = [panel("t", x, y, drawn)], None
    ranked = ignorance[drawn & ranking.board.competing]
    if len(ranked) >= FEWEST_FOR_A_STRIP:
        most = np.quantile(ranked, 0.9)
        limit = next((limit for limit in STRIP_LIMITS if most <= limit), None)
    if limit:
        stretched = STRIP_TOP + STRIP_HEIGHT * (1 - ignorance / limit)
        panels.append(panel("s", x, stretched, drawn & (ignorance <= limit)))
    return Layout(side, limit, panels)


def documents_in_dot(ranking: Ranking, dot: str) -> Mask:
    for panel in layout_of(ranking).panels:
        if dot[:1] == panel.name and dot[1:].isdecimal() and len(dot) < 12:
            return np.asarray(panel.dot == int(dot[1:]))
    return np.zeros(len(ranking.board.documents), bool)


def draw(ranking: Ranking) -> SafeString:
    layout = layout_of(ranking)
    cut = _opinion_cut(ranking)
    parts = [*TRIANGLE.outline()]
    for panel in layout.panels:
        parts += _dots(ranking, layout, panel)
    parts += _gamma(ranking.options.gamma)
    if cut is not None:
        end = TRIANGLE.at(*level_line(cut, ranking.options.transform))
        parts.append(svg.line(TRIANGLE.at(1 - cut, 0.0), end, "cut"))
        x, y = TRIANGLE.at(*level_line(cut, ranking.options.transform, 0.45))
        parts.append(svg.text((x + 7, y), "cut by opinion", "start"))
    bottom = TRIANGLE.base + 22
    if layout.strip_limit:
        parts += _strip(ranking, layout.strip_limit, cut)
        bottom = STRIP_TOP + STRIP_HEIGHT + 4
    parts += svg.legend((TRIANGLE.left + 4, bottom + 22), _legend(ranking, layout))
    label = f"The opinion triangle of {counted(len(layout.side), 'paper')}"
    return svg.chart(label, WIDTH, int(bottom + 32), *parts)


def _opinion_cut(ranking: Ranking) -> float | None:
    """Return the transformed belief at which the opinion order would cut the list."""
    beliefs = np.sort(ranking.scores_by("opinion")[ranking.board.competing])[::-1]
    accept = ranking.options.accept or 0
    return float(beliefs[accept - 1 : accept + 1].mean()) if 0 < accept < len(beliefs) else None


def _gamma(gamma: float) -> list[SafeString]:
    start, end = TRIANGLE.at(0.0, 1 - gamma), TRIANGLE.at(gamma, 1 - gamma)
    x, y = min(end[0] + 8, WIDTH - 62.0), end[1] - 3
    labels = [
        svg.text((x, y - 14), "low", "start"),
        svg.text((x, y), "expertise", "start"),
    ]
    return [svg.line(start, end, "guide"), *labels]


def _strip(ranking: Ranking, limit: float, cut: float | None) -> Iterator[SafeString]:
    bottom = STRIP_TOP + STRIP_HEIGHT

    def at(disbelief: float, ignorance: float) -> svg.Point:
        return TRIANGLE.at(disbelief, ignorance)[0], bottom - STRIP_HEIGHT * ignorance / limit

    yield svg.line(at(0.5, 0), at(0.5 - limit / 2, limit), "grid")
    yield svg.frame(at(0, 0), at(1, 0), at(1 - limit, limit), at(0, limit))
    yield svg.text(
        (WIDTH / 2, STRIP_TOP - 8), f"The lowest {number(100 * limit)}% of the triangle, stretched"
    )
    if cut is not None:
        yield svg.line(
            at(1 - cut, 0), at(*level_line(cut, ranking.options.transform, limit)), "cut"
        )


def _dots(ranking: Ranking, layout: Layout, panel: Panel) -> Iterator[SafeString]:
    shown = ranking.order[panel.dot[ranking.order] >= 0]
    shown = shown[np.argsort(panel.dot[shown], kind="stable")]
    dots, starts = np.unique(panel.dot[shown], return_index=True)
    smallest = 4.0 if len(shown) < 60 else 2.8 if len(shown) < 400 else 1.6
    if layout.strip_limit and panel.name == "t":
        smallest *= 0.7
    circles: dict[str, list[str]] = {side: [] for side in SIDES}
    for dot, members in zip(dots.tolist(), np.split(shown, starts[1:]), strict=False):
        circles[SIDES[dot % len(SIDES)]].append(
            svg.circle(
                (float(panel.x[members].mean()), float(panel.y[members].mean())),
                svg.radius_for(len(members), smallest),
                _title(ranking, members),
                data_dot=f"{panel.name}{dot}",
                data_count=len(members),
            )
        )
    return (svg.marks(side, *found) for side, found in circles.items() if found)


def _title(ranking: Ranking, members: Ints) -> str:
    names = [ranking.board.documents[member] for member in members[:3].tolist()]
    if len(members) > 1:
        more = [f"{len(members) - 3:,} more"] if len(members) > 3 else []
        return f"Papers {listed([*names, *more])}"
    rank = ranking.columns.rank[members[0]]
    return f"Paper {names[0]}, rank {rank:,}" if rank else f"Paper {names[0]}, not ranked"


def _legend(ranking: Ranking, layout: Layout) -> dict[str, str]:
    above = "ranked" if ranking.options.accept is None else "above the cut"
    words = {"above": above, "tied": "tied", "below": "below it", "unranked": "not ranked"}
    present = {SIDES[side] for side in np.unique(layout.side).tolist()}
    return {side: label for side, label in words.items() if side in present}
