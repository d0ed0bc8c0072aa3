"""SVG elements in which a user's text stays text.

>>> print(tag("text", "<script>", x=1.25, class_='a"b'))
<text x="1.2" class="a&#34;b">&lt;script&gt;</text>
"""

import re
from collections.abc import Iterable
from importlib.resources import files
from typing import NamedTuple

from markupsafe import Markup, escape
from rich.cells import cell_len

STYLE = files(__package__).joinpath("templates/drawing.css").read_text(encoding="utf-8")
NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
LONGEST = 36  # characters of a label; the rest is in its tooltip
MARGIN = 20


class Picture(NamedTuple):
    width: float
    height: float
    body: Markup

    def element(self, *first: Markup) -> Markup:
        """Return the drawing as an element for a page that already includes STYLE."""
        size: dict[str, float | str] = {
            "width": self.width,
            "height": self.height,
            "viewBox": f"0 0 {self.width:.1f} {self.height:.1f}",
        }
        return tag("svg", *first, self.body, xmlns="http://www.w3.org/2000/svg", class_="drawing", **size)

    def document(self) -> bytes:
        paper = tag("rect", width=self.width, height=self.height, class_="paper")
        return self.element(tag("style", STYLE), paper).encode() + b"\n"


def tag(name: str, /, *children: str, **attributes: float | str) -> Markup:
    """A child is escaped unless it is an element itself."""
    pairs = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{_text(value) if isinstance(value, str) else number(value)}"'
        for key, value in attributes.items()
        if value != ""
    )
    inside = "".join(c if isinstance(c, Markup) else _text(c) for c in children)
    return Markup(f"<{name}{pairs}>{inside}</{name}>" if children else f"<{name}{pairs}/>")


def _text(text: str) -> Markup:
    return escape(NOT_XML.sub(" ", text))


def join(elements: Iterable[Markup]) -> Markup:
    return Markup("".join(elements))


def number(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")


def path(*steps: str | float, kind: str) -> Markup:
    return tag("path", d=" ".join(s if isinstance(s, str) else number(s) for s in steps), class_=kind)


def shorten(label: str, longest: int = LONGEST) -> str:
    return label if len(label) <= longest else label[: longest - 1] + "…"


def width_of(text: str, size: float = 12) -> float:
    """Return a text's width in the drawings' fixed-width font."""
    return 0.61 * size * cell_len(text)


def sheet(panels: Iterable[tuple[str, str, Picture]]) -> Picture:
    """Pictures one below the other, each under its title and caption."""
    parts, width, y = [], 0.0, float(MARGIN)
    for title, caption, picture in panels:
        parts += [
            tag("text", title, x=MARGIN, y=y + 14, class_="title"),
            tag("text", caption, x=MARGIN, y=y + 32, class_="caption"),
            tag("g", picture.body, transform=f"translate({MARGIN} {number(y + 42)})"),
        ]
        width = max(width, picture.width, width_of(title, 15), width_of(caption, 11))
        y += 42 + picture.height + MARGIN
    return Picture(width + 2 * MARGIN, y, join(parts))
