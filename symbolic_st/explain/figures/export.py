"""A drawing as SVG and as TikZ."""

from collections.abc import Callable, Sequence
from html import escape

from symbolic_st.explain.figures.drawing import (
    IN_THE_DARK,
    SUBSCRIPT_SCALE,
    Box,
    Colour,
    Drawing,
    Label,
    Line,
    Overlay,
    Polygon,
    Shape,
    Spot,
    coordinate,
    width,
)
from symbolic_st.explain.language import isolated

_ENLARGED = 1.3
"""Where the page has room, the text of a figure is then about as large as that around it."""
_DARK_STYLE = "".join(
    f'.sst-figure [{paint}="#{colour.value}"]{{{paint}:#{dark}}}'
    for colour, dark in IN_THE_DARK.items()
    for paint in ("fill", "stroke")
)
_POINTS_PER_PIXEL = 0.72  # A figure is then 9.6 cm wide, and its text is 10 pt.
_FONT_GROWTH = 1.08  # Latin Modern is narrower than the fonts for which room was left.
_ANCHORS = {"start": "base west", "middle": "base", "end": "base east"}
# A label shrinks if it comes out wider than the room that was left, as it can in another font or once escaped.
_FIT = r"\def\sstfit#1#2{\sbox0{#2}\ifdim\wd0>#1\relax\resizebox{#1}{!}{\usebox0}\else\usebox0\fi}"


def svg(drawing: Drawing) -> str:
    """A standalone picture. It brings its own paper, white or dark as the reader prefers, so any page can show it.

    It has no ids, and its style applies to its own class alone, so that several can share a page.
    """
    width, height = coordinate(drawing.width), coordinate(drawing.height)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" class="sst-figure" viewBox="0 0 {width} {height}" '
            f'width="{coordinate(drawing.width * _ENLARGED)}" height="{coordinate(drawing.height * _ENLARGED)}" '
            'role="img" style="max-width:100%;height:auto;direction:ltr" '
            'font-family="Helvetica, Arial, sans-serif" stroke-linejoin="round">',
            f"<title>{escape(drawing.description)}</title>",
            f"<style>@media screen and (prefers-color-scheme:dark){{{_DARK_STYLE}}}</style>",
            f'<rect width="{width}" height="{height}" rx="8" fill="#{Colour.PAPER.value}"/>',
            *map(_element, drawing.shapes),
            "</svg>\n",
        ]
    )


def _element(shape: Shape) -> str:
    match shape:
        case Label():
            return _svg_label(shape)
        case Line(points, colour, thickness, dashed):
            dashes = ' stroke-dasharray="6 4"' if dashed else ""
            return (
                f'<polyline points="{_points(points)}" fill="none" stroke="#{colour.value}" '
                f'stroke-width="{coordinate(thickness)}"{dashes}/>'
            )
        case Polygon(points, fill):
            return f'<polygon points="{_points(points)}" fill="#{fill.value}"/>'
        case Box(x, y, width, height, fill, outline, radius):
            return (
                f'<rect x="{coordinate(x - width / 2)}" y="{coordinate(y - height / 2)}" width="{coordinate(width)}" '
                f'height="{coordinate(height)}" rx="{coordinate(radius)}" fill="#{fill.value}" '
                f'stroke="#{outline.value}"/>'
            )
        case Overlay(name, shapes):
            return f'<g data-overlay="{escape(name)}" display="none">{"".join(map(_element, shapes))}</g>'


def _svg_label(label: Label) -> str:
    spans, lowered = [], False
    for run in label.text:
        style = ' font-style="italic"' if run.italic else ""
        if run.subscript:
            style += f' font-size="{coordinate(label.size * SUBSCRIPT_SCALE)}"'
        if run.subscript != lowered:
            style += f' dy="{coordinate(label.size * (0.25 if run.subscript else -0.25))}"'
        lowered = run.subscript
        content = isolated(run.text, escape, "&#x200e;", "&#x200e;")
        spans.append(f"<tspan{style}>{content}</tspan>" if style else content)
    return (
        f'<text x="{coordinate(label.x)}" y="{coordinate(label.baseline)}" font-size="{coordinate(label.size)}" '
        f'text-anchor="{label.anchor}" fill="#{label.colour.value}">{"".join(spans)}</text>'
    )


def _points(points: Sequence[Spot]) -> str:
    return " ".join(f"{coordinate(x)},{coordinate(y)}" for x, y in points)


def tikz(drawing: Drawing, escape: Callable[[str], str]) -> str:
    """A `tikzpicture` under 10 cm wide that needs no library. `escape` turns plain text into LaTeX."""
    unit = _length(1)
    return "\n".join(
        [
            rf"\begin{{tikzpicture}}[x={unit}, y=-{unit}, line join=round, inner sep=0pt, outer sep=0pt]",
            _FIT,
            *(rf"\definecolor{{{_colour(colour)}}}{{HTML}}{{{colour.value}}}" for colour in Colour),
            rf"\useasboundingbox (0,0) rectangle {_point((drawing.width, drawing.height))};",
            *filter(None, (_command(shape, escape) for shape in drawing.shapes)),
            "\\end{tikzpicture}\n",
        ]
    )


def _command(shape: Shape, escape: Callable[[str], str]) -> str:
    match shape:
        case Label():
            return _tikz_label(shape, escape)
        case Line(points, colour, thickness, dashed):
            dashes = ", dash pattern=on 4pt off 2.6pt" if dashed else ""
            return rf"\draw[{_colour(colour)}, line width={_length(thickness)}{dashes}] {_path(points)};"
        case Polygon(points, fill):
            return rf"\fill[{_colour(fill)}] {_path(points)} -- cycle;"
        case Box(x, y, across, down, fill, outline, radius):
            return (
                rf"\filldraw[fill={_colour(fill)}, draw={_colour(outline)}, line width={_length(1)}, "
                rf"rounded corners={_length(radius)}] {_point((x - across / 2, y - down / 2))} "
                rf"rectangle {_point((x + across / 2, y + down / 2))};"
            )
        case Overlay():
            return ""


def _tikz_label(label: Label, escape: Callable[[str], str]) -> str:
    pieces = []
    for run in label.text:
        piece = f"${escape(run.text)}$" if run.italic else escape(run.text)
        pieces.append(rf"\textsubscript{{{piece}}}" if run.subscript else f"{{{piece}}}")
    size, room = _length(label.size * _FONT_GROWTH), _length(width(label.text, label.size) + 4)
    return (
        rf"\node[anchor={_ANCHORS[label.anchor]}, text={_colour(label.colour)}, "
        rf"font=\fontsize{{{size}}}{{{size}}}\selectfont] at {_point((label.x, label.baseline))} "
        rf"{{\sstfit{{{room}}}{{{''.join(pieces)}}}}};"
    )


def _colour(colour: Colour) -> str:
    return "sst" + colour.name.title().replace("_", "")


def _length(pixels: float) -> str:
    return coordinate(pixels * _POINTS_PER_PIXEL) + "pt"


def _point(point: Spot) -> str:
    return f"({coordinate(point[0])},{coordinate(point[1])})"


def _path(points: Sequence[Spot]) -> str:
    return " -- ".join(map(_point, points))
