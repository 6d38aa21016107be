"""A drawing as SVG. It has no ids and no style sheet, so that several can share a page."""

from collections.abc import Sequence
from html import escape

from symbolic_st.explain.figures.drawing import (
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
)


def svg(drawing: Drawing) -> str:
    """A standalone picture. It brings its own white paper, and so can be read on a dark page."""
    width, height = coordinate(drawing.width), coordinate(drawing.height)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
            f'height="{height}" role="img" style="max-width:100%;height:auto;direction:ltr" '
            'font-family="Helvetica, Arial, sans-serif" stroke-linejoin="round">',
            f"<title>{escape(drawing.description)}</title>",
            f'<rect width="{width}" height="{height}" rx="8" fill="#{Colour.PAPER.value}"/>',
            *map(_element, drawing.shapes),
            "</svg>\n",
        ]
    )


def _element(shape: Shape) -> str:
    match shape:
        case Label():
            return _label(shape)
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


def _label(label: Label) -> str:
    spans, lowered = [], False
    for run in label.text:
        style = ' font-style="italic"' if run.italic else ""
        if run.subscript:
            style += f' font-size="{coordinate(label.size * SUBSCRIPT_SCALE)}"'
        if run.subscript != lowered:
            style += f' dy="{coordinate(label.size * (0.25 if run.subscript else -0.25))}"'
        lowered = run.subscript
        spans.append(f"<tspan{style}>{escape(run.text)}</tspan>" if style else escape(run.text))
    return (
        f'<text x="{coordinate(label.x)}" y="{coordinate(label.baseline)}" font-size="{coordinate(label.size)}" '
        f'text-anchor="{label.anchor}" fill="#{label.colour.value}">{"".join(spans)}</text>'
    )


def _points(points: Sequence[Spot]) -> str:
    return " ".join(f"{coordinate(x)},{coordinate(y)}" for x, y in points)
