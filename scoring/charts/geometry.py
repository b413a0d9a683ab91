"""The opinion triangle as Haenni draws it: belief left, disbelief right, ignorance on top."""

import math
from dataclasses import dataclass
from typing import Any

from django.utils.safestring import SafeString

from fairchair.core.opinion import Transform, ignorance_weight
from scoring.charts import svg


@dataclass(frozen=True)
class Triangle:
    left: float
    top: float
    side: float

    @property
    def height(self) -> float:
        return self.side * math.sqrt(3) / 2

    @property
    def base(self) -> float:
        return self.top + self.height

    def at(self, disbelief: Any, ignorance: Any) -> tuple[Any, Any]:
        """Place one opinion, or an array of them."""
        return self.left + self.side * (
            disbelief + ignorance / 2
        ), self.base - self.height * ignorance

    def outline(self) -> list[SafeString]:
        belief, disbelief, ignorance = self.at(0.0, 0.0), self.at(1.0, 0.0), self.at(0.0, 1.0)
        return [
            svg.line(self.at(0.5, 0.0), ignorance, "grid"),
            svg.frame(belief, disbelief, ignorance),
            svg.text((belief[0], self.base + 18), "Accept", "start"),
            svg.text((disbelief[0], self.base + 18), "Reject", "end"),
            svg.text((ignorance[0], self.top - 8), "Nothing known"),
        ]


def level_line(belief: float, transform: Transform, highest: float = 1) -> tuple[float, float]:
    """Find the end of the line of opinions that transform to this belief, up from the base.

    Return the disbelief and the ignorance at which they leave the triangle, or reach `highest`.
    """
    lent = ignorance_weight(transform)
    falls = [(share, share + lent - 2 * lent * share) for share in (belief, 1 - belief)]
    ignorance = min([highest, *(share / fall for share, fall in falls if fall > 0)])
    disbelief, fall = falls[1]
    return disbelief - ignorance * fall, ignorance
