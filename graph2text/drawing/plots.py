"""A heat map and a line chart."""

import math
from collections.abc import Mapping, Sequence

from graph2text.drawing.svg import Picture, join, number, path, shorten, tag, width_of

CELL = 18
WIDTH, HEIGHT, LEFT, TOP = 620, 170, 52, 26  # of a chart's plotting area


def heat_map(rows: Sequence[str], columns: Sequence[str], shares: Sequence[Sequence[float]]) -> Picture:
    """`shares` are from 0 to 1, and the largest gets the darkest shade."""
    left = max((width_of(shorten(label)) for label in rows), default=0) + 10
    slant = max(width_of(shorten(label), 11) for label in columns)
    top, width, height = slant * 0.87 + 14, CELL * len(columns), CELL * len(rows)
    most = max(map(max, shares), default=1)
    parts = [tag("rect", x=left, y=top, width=width, height=height, class_="field")]
    for j, label in enumerate(columns):
        turn = f"translate({number(left + CELL * j + 12)} {number(top - 5)}) rotate(-60)"
        parts.append(tag("text", shorten(label), transform=turn, class_="column"))
    for i, (label, row) in enumerate(zip(rows, shares, strict=True)):
        y = top + CELL * i
        parts.append(tag("text", shorten(label), x=left - 8, y=y + 13, class_="end"))
        for j, (column, share) in enumerate(zip(columns, row, strict=True)):
            if share >= 0.005:
                cell = {"x": left + CELL * j + 0.5, "y": y + 0.5, "width": CELL - 1, "height": CELL - 1}
                tooltip = tag("title", f"{label} → {column}: {share:.0%}")
                parts.append(tag("rect", tooltip, **cell, class_="heat", opacity=f"{share / most:.2f}"))
    return Picture(left + width + slant / 2, top + height, join(parts))


def line_chart(
    xs: Sequence[float], series: Mapping[str, Sequence[float]], unit: str, marked: int | None = None
) -> Picture:
    """Up to two named lines over one axis from 0, with a rule at the `marked` point."""
    values = [value for line in series.values() for value in line]
    across, up = ticks(0, max(xs)), ticks(min(values), max(values))

    def place(x: float, y: float) -> tuple[float, float]:
        return LEFT + WIDTH * x / across[-1], TOP + HEIGHT * (up[-1] - y) / (up[-1] - up[0])

    bottom, parts = TOP + HEIGHT, []
    for tick in up:
        _, y = place(0, tick)
        parts += [path("M", LEFT, y, "h", WIDTH, kind="grid")]
        parts += [tag("text", f"{tick:g}", x=LEFT - 8, y=y + 4, class_="tick end")]
    for tick in across:
        parts.append(tag("text", f"{tick:,g}", x=place(tick, 0)[0], y=bottom + 17, class_="tick middle"))
    parts.append(tag("text", unit, x=LEFT + WIDTH / 2, y=bottom + 34, class_="tick middle"))
    if marked is not None:
        parts.append(path("M", place(xs[marked], 0)[0], TOP, "V", bottom, kind="edge again"))
    legend = float(LEFT)
    for kind, (name, line) in zip("AB", series.items(), strict=False):
        points = [place(x, y) for x, y in zip(xs, line, strict=True)]
        dots = (
            tag("circle", tag("title", f"{name}: {value:.4g} at {unit} {at:,g}"), cx=x, cy=y, r=2.5)
            for (x, y), at, value in zip(points, xs, line, strict=True)
        )
        key = path("M", legend, 8, "h 18", kind="line"), tag("text", name, x=legend + 24, y=12)
        curve = path("M", *(value for point in points for value in point), kind="line")
        parts.append(tag("g", curve, *dots, *key, class_=f"series {kind}"))
        legend += width_of(name) + 48
    return Picture(LEFT + WIDTH + 30, bottom + 36, join(parts))


def ticks(low: float, high: float) -> list[float]:
    """Round numbers that enclose a range.

    >>> ticks(0, 1730), ticks(2.31, 4.4), ticks(5, 5)
    ([0, 500, 1000, 1500, 2000], [2.0, 2.5, 3.0, 3.5, 4.0, 4.5], [5.0, 5.2, 5.4, 5.6, 5.8, 6.0])
    """
    high = high if high > low else low + 1
    power = 10 ** math.floor(math.log10((high - low) / 5))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor * 5 >= high - low)
    return [round(step * i, 12) for i in range(math.floor(low / step), math.ceil(high / step) + 1)]
