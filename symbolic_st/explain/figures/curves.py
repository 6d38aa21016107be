"""Plots of polynomials on [0, 1]: g beside its Taylor polynomial, and the areas that make up the remainder."""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

from symbolic_st import limits
from symbolic_st.errors import InputError
from symbolic_st.explain.figures.axes import Axes
from symbolic_st.explain.figures.drawing import (
    INNER_WIDTH,
    MARGIN,
    WIDTH,
    Box,
    Colour,
    Drawing,
    Label,
    Line,
    Polygon,
    Shape,
    Spot,
)
from symbolic_st.explain.figures.legend import LINE_HEIGHT, legend
from symbolic_st.explain.figures.lettering import equals, fitted, text, variable
from symbolic_st.explain.figures.sampling import integral, samples

_PANEL_HEIGHT = 196


def taylor_figure(g: Sequence[Fraction], order: int) -> Drawing:
    """g, its Taylor polynomial of degree order - 1 about 0, and the gap between them at t = 1."""
    if order < 1:
        raise InputError(f"order={order} must be at least 1.")
    whole, cut = samples(g), samples(g[:order])
    axes = Axes((value for _, value in whole + cut), MARGIN + 20, MARGIN + 8, WIDTH - 124, 270)
    curve, taylor = Line(axes.curve(whole), Colour.BLUE, 2.4), Line(axes.curve(cut), Colour.INK, 1.5, dashed=True)
    (x, end), (_, start) = curve.points[-1], taylor.points[-1]
    brace = Line(((x + 7, start), (x + 13, start), (x + 13, end), (x + 7, end)), Colour.ORANGE, 2)
    remainder, degree = equals(whole[-1][1] - cut[-1][1]), order - 1
    letter, p, t = map(variable, "gPt")
    entries = [
        (curve, text(letter, "(", t, "), with ", letter, "(1)", equals(whole[-1][1]))),
        (taylor, text(p, "(", t, f"), its Taylor polynomial of degree {degree}, with ", p, "(1)", equals(cut[-1][1]))),
        (brace, text("the remainder, ", letter, "(1) − ", p, "(1)", remainder)),
    ]
    shapes = (
        *axes.grid("t"),
        axes.zero_line(),
        curve,
        taylor,
        brace,
        Box(x, end, 7, 7, Colour.BLUE, Colour.BLUE, 3.5),
        Box(x, start, 5, 5, Colour.INK, Colour.INK, 2.5),
        Label(x + 21, min((start + end) / 2, axes.bottom - 4), text("remainder"), colour=Colour.ORANGE),
        *legend(entries, axes.bottom + 32),
    )
    description = f"g on [0, 1] with P, its Taylor polynomial of degree {degree} about 0: g(1) − P(1){remainder}."
    return Drawing(WIDTH, axes.bottom + 32 + len(entries) * LINE_HEIGHT + MARGIN, shapes, description)


def area_figure(panels: Sequence[tuple[str, Sequence[Fraction]]]) -> Drawing:
    """A plot for each labelled polynomial, with its signed area over [0, 1]. They share a scale, so areas compare."""
    limits.require(len(panels), limits.Shown.PANELS, "panels in a figure")
    columns = 2 if len(panels) in (1, 2, 4) else 3
    room = INNER_WIDTH / columns
    sampled = [samples(polynomial) for _, polynomial in panels]
    values = [value for curve in sampled for _, value in curve] or [Fraction(0)]
    extremes = min(values), max(values)
    shapes: list[Shape] = []
    statements = []
    for index, ((label, polynomial), curve) in enumerate(zip(panels, sampled, strict=True)):
        row, column = divmod(index, columns)
        left = (WIDTH - min(columns, len(panels) - row * columns) * room) / 2 + column * room
        top = MARGIN + row * _PANEL_HEIGHT
        axes = Axes(extremes, left, top + 48, left + room - 28, top + _PANEL_HEIGHT - 34)
        points, zero, area = axes.curve(curve), axes.zero_line(), "area" + equals(integral(polynomial))
        middle = left + room / 2 + 3
        shapes += [*_shading(points, zero.points[0][1]), *axes.grid("u"), zero, Line(points, Colour.INK, 1.6)]
        shapes.append(Label(middle, top + 10, text(fitted(label, room - 16)), "middle"))
        shapes.append(Label(middle, top + 29, text(area), "middle", Colour.GREY, 12))
        statements.append(f" {fitted(label, WIDTH)}: {area}.")
    height = 2 * MARGIN + math.ceil(len(panels) / columns) * _PANEL_HEIGHT
    return Drawing(WIDTH, height, tuple(shapes), "Signed areas over [0, 1]." + "".join(statements))


def _shading(points: Sequence[Spot], zero: float) -> tuple[Polygon, Polygon]:
    """The region above the axis, and the region below."""
    outline = [(points[0][0], zero), points[0]]
    for (x0, y0), (x1, y1) in pairwise(points):
        if (y0 - zero) * (y1 - zero) < 0:
            outline.append((x0 + (x1 - x0) * (zero - y0) / (y1 - y0), zero))
        outline.append((x1, y1))
    outline.append((points[-1][0], zero))
    return (
        Polygon(tuple((x, min(y, zero)) for x, y in outline), Colour.PALE_BLUE),
        Polygon(tuple((x, max(y, zero)) for x, y in outline), Colour.PALE_ORANGE),
    )
