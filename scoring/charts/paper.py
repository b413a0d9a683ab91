"""One paper's scores in the unit square and in the opinion triangle: Haenni's Figure 7."""

from collections import defaultdict
from functools import partial

import numpy as np
from django.utils.safestring import SafeString

from fairchair.core.opinion import Opinion
from fairchair.core.ranking import Ranking
from fairchair.core.scoreboard import Scoreboard
from scoring.charts import svg
from scoring.charts.geometry import Triangle, level_line

WIDTH, HEIGHT = 360, 372
TRIANGLE = Triangle(left=20.0, top=26.0, side=320.0)
LEFT, SIDE = 56.0, TRIANGLE.height
Score = tuple[float, float]  # quality and expertise


def best_first(board: Scoreboard, review: int) -> tuple[float, float]:
    """Return the key that sorts a paper's reviews.

    Reviews are numbered from the best score down, which says nothing of who gave them.
    """
    return -board.position[review], -board.expertise_share[review]


def _scores(ranking: Ranking, position: int) -> dict[Score, list[str]]:
    board, numbers = ranking.board, defaultdict(list)
    own = board.graph.reviews_of(position)
    ordered = sorted(range(own.start, own.stop), key=partial(best_first, board))
    for number, review in enumerate(ordered, start=1):
        quality = board.scale.sigma(board.position[[review]], board.steps)[0]
        numbers[float(quality), float(board.expertise_share[review])].append(str(number))
    return numbers


def _referee(at: svg.Point, numbers: list[str]) -> list[SafeString]:
    label = ", ".join(numbers[:3]) + ("…" if len(numbers) > 3 else "")
    return [svg.marks("review", svg.circle(at, 5.0)), svg.text((at[0], at[1] - 9), label)]


def _legend(projection: bool) -> list[SafeString]:
    entries = {"review": "a referee", "combined": "combined"}
    return svg.legend(
        (24.0, HEIGHT - 8.0), entries | ({"above": "projected"} if projection else {})
    )


def square(ranking: Ranking, position: int) -> SafeString:
    def at(quality: float, expertise: float) -> svg.Point:
        return LEFT + SIDE * quality, TRIANGLE.base - SIDE * expertise

    gamma = ranking.options.gamma
    parts = [
        svg.line(at(0.5, 0), at(0.5, 1), "grid"),
        svg.line(at(0, gamma), at(1, gamma), "guide"),
        svg.text((LEFT + SIDE + 6, at(0, gamma)[1] + 4), "low", "start"),
        svg.frame(at(0, 0), at(1, 0), at(1, 1), at(0, 1)),
        svg.text((at(0.5, 0)[0], TRIANGLE.base + 36), "Quality"),
        svg.upright_text((16.0, at(0, 0.5)[1]), "Expertise"),
    ]
    for tick in (0, 0.5, 1):
        parts.append(svg.text((at(tick, 0)[0], TRIANGLE.base + 18), str(tick)))
        parts.append(svg.text((LEFT - 8, at(0, tick)[1] + 4), str(tick), "end"))
    for score, numbers in _scores(ranking, position).items():
        parts += _referee(at(*score), numbers)
    quality, expertise = ranking.columns.opinion[3:, position].tolist()
    if not np.isnan(quality + expertise):
        title = f"Combined: quality {quality:.2f}, expertise {expertise:.2f}"
        parts.append(svg.marks("combined", svg.circle(at(quality, expertise), 6.0, title)))
    label = "Each referee's quality and expertise in the unit square, and their combination"
    return svg.chart(label, WIDTH, HEIGHT, *parts, *_legend(projection=False))


def triangle(ranking: Ranking, position: int) -> SafeString:
    parts = TRIANGLE.outline()
    combined = Opinion(*ranking.columns.opinion[:3, position].tolist())
    belief = combined.transformed(ranking.options.transform).belief
    foot = TRIANGLE.at(1 - belief, 0.0)
    parts.append(svg.line(foot, TRIANGLE.at(*level_line(belief, ranking.options.transform)), "cut"))
    for score, numbers in _scores(ranking, position).items():
        parts += _referee(TRIANGLE.at(*Opinion.from_score(*score)[1:]), numbers)
    parts.append(svg.marks("above", svg.circle(foot, 4.5, f"Projected belief {belief:.3f}")))
    if not combined.is_inconsistent:
        title = "Combined: belief {:.2f}, disbelief {:.2f}, ignorance {:.2f}".format(*combined)
        parts.append(svg.marks("combined", svg.circle(TRIANGLE.at(*combined[1:]), 6.0, title)))
    label = "Each referee's opinion in the triangle, their combination, and its projection"
    return svg.chart(label, WIDTH, HEIGHT, *parts, *_legend(projection=True))
