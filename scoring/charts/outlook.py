"""A curve of the wrong accepts that are expected against the reviews that are spent."""

import math
from itertools import count

from django.utils.safestring import SafeString

from fairchair.core.planning import Plan, Prospect
from scoring.charts import svg

WIDTH, HEIGHT = 520, 250
LEFT, RIGHT, TOP, BASE = 52.0, 496.0, 26.0, 204.0


def draw(plan: Plan) -> SafeString:
    first, last = plan.outlook[0], plan.outlook[-1]
    top, span = 2 * max(math.ceil(first.wrong_accepts / 2), 1), max(last.reviews - first.reviews, 1)

    def at(prospect: Prospect) -> svg.Point:
        x = LEFT + (RIGHT - LEFT) * (prospect.reviews - first.reviews) / span
        return x, BASE - (BASE - TOP) * prospect.wrong_accepts / top

    parts = [
        svg.text(((LEFT + RIGHT) / 2, HEIGHT - 6.0), "Reviews in all"),
        svg.upright_text((14.0, (TOP + BASE) / 2), "Wrong accepts expected"),
    ]
    for level in (0, top // 2, top):
        y = at(Prospect(0, level))[1]
        parts += [
            svg.line((LEFT, y), (RIGHT, y), "grid"),
            svg.text((LEFT - 6, y + 4), f"{level:,}", "end"),
        ]
    step = next(s * 10**power for power in count() for s in (1, 2, 5) if 5 * s * 10**power >= span)
    for reviews in range(-(-first.reviews // step) * step, last.reviews + 1, step):
        parts.append(svg.text((at(Prospect(reviews, 0))[0], BASE + 18), f"{reviews:,}"))
    points = " ".join("{:.1f},{:.1f}".format(*at(prospect)) for prospect in plan.outlook)
    parts.append(
        svg.element("polyline", points=points, fill="none", stroke=svg.BLUE, stroke_width=2)
    )
    planned = first.reviews + plan.promised + plan.spent
    names = {planned: "This plan", first.reviews: "Now"}
    for prospect in (each for each in plan.outlook if each.reviews in names):
        x, y = at(prospect)
        side = "start" if x < RIGHT - 70 else "end"
        parts += [
            svg.marks("combined", svg.circle((x, y), 4.5)),
            svg.text((x + 4, y - 9), names[prospect.reviews], side),
        ]
    spoken = (
        f"{first.wrong_accepts:.1f} wrong accepts are expected on {first.reviews:,} reviews, and "
        f"{last.wrong_accepts:.1f} on {last.reviews:,}."
    )
    return svg.chart(spoken, WIDTH, HEIGHT, *parts)
