"""Plots: polynomials on [0, 1], the values of coalitions as bars, and an estimator's error against its budget.

An exact value becomes a float only as a share of its axis, so no magnitude overflows.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from decimal import Decimal
from fractions import Fraction
from itertools import cycle, pairwise, product

from symbolic_st import limits
from symbolic_st.errors import InputError
from symbolic_st.exact.text import rounded
from symbolic_st.explain.figures.drawing import (
    INNER_WIDTH,
    LINE_HEIGHT,
    MARGIN,
    SMALL_TEXT_SIZE,
    WIDTH,
    Box,
    Colour,
    Drawing,
    Label,
    Line,
    Polygon,
    Shape,
    Spot,
    Text,
    Wording,
    minus,
    stacked,
    text,
    variable,
    width,
    with_legend,
    wrapped,
)
from symbolic_st.games.coalitions import positions

_BITS = 14  # Of a place at which a polynomial is sampled.
_CURVE_INTERVALS = 240
_MOST_PANELS = 6
_LINES_OF_A_LABEL = 3  # Of a bar, past which the chart uses short names.
_PANEL_HEIGHT = 110
_PANEL_GAP = 20
_UNDER_AN_AXIS = 28
_ROW_HEIGHT = 22
_LEAST_BAR_ROOM = 150
_GAP = 8
_LEFT, _RIGHT, _TOP, _BOTTOM = 62, WIDTH - 32, 40, 220  # Of the plot of errors.
_FLOOR = -8  # The power of ten at which that plot ends.


class Axes:
    """[0, 1] across, and upwards a range of round numbers that holds 0 and the values. Its labels start at `left`."""

    def __init__(self, values: Iterable[Fraction], left: float, top: float, right: float, bottom: float) -> None:
        everything = [Fraction(0), *values]
        low, high = min(everything), max(everything)
        if low == high:
            low, high = Fraction(-1), Fraction(1)
        digit, exponent = _round_step((high - low) / (6 if bottom - top > 180 else 4))
        step = digit * Fraction(10) ** exponent
        counts = range(math.floor(low / step), math.ceil(high / step) + 1)
        self._ticks = [(count * step, _tick_text(count * digit, exponent)) for count in counts]
        self._low, self._high = counts[0] * step, counts[-1] * step
        self.left = left + max(width(label, SMALL_TEXT_SIZE) for _, label in self._ticks) + 6
        self.top, self.right, self.bottom = top, right, bottom

    def point(self, across: Fraction | float, value: Fraction) -> Spot:
        share = float((value - self._low) / (self._high - self._low))
        return self.left + float(across) * (self.right - self.left), self.bottom - share * (self.bottom - self.top)

    def curve(self, samples: Sequence[tuple[Fraction, Fraction]]) -> tuple[Spot, ...]:
        return tuple(self.point(*sample) for sample in samples)

    def moved(self, left: float, right: float) -> "Axes":
        """The same scale upwards, for another plot beside this one."""
        other = copy(self)
        other.left, other.right = left, right
        return other

    def scale(self) -> list[Shape]:
        return [
            Label(self.left - 6, self.point(0, value)[1], text(label), "end", Colour.GREY, SMALL_TEXT_SIZE)
            for value, label in self._ticks
        ]

    def grid(self, letter: str) -> list[Shape]:
        shapes: list[Shape] = [
            Line((self.point(0, value), self.point(1, value)), Colour.FAINT, 0.6) for value, _ in self._ticks
        ]
        for across in (0, 1):
            x, y = self.point(across, self._low)
            shapes.append(Line(((x, self.top), (x, y + 4)), Colour.FAINT if across else Colour.GREY, 0.8))
            shapes.append(Label(x, y + 14, text(str(across)), "middle", Colour.GREY, SMALL_TEXT_SIZE))
        return [*shapes, Label((self.left + self.right) / 2, self.bottom + 14, variable(letter), "middle")]

    def zero_line(self) -> Line:
        return Line((self.point(0, Fraction(0)), self.point(1, Fraction(0))), Colour.GREY)


def _round_step(least: Fraction) -> tuple[int, int]:
    """The digit and exponent of the first of 1, 2, 5, 10, ... times a power of ten that is at least this large."""
    exponent = Decimal(rounded(least, 3)).adjusted()
    digit = next(digit for digit in (1, 2, 5, 10) if digit * Fraction(10) ** exponent >= least)
    return digit, exponent


def _tick_text(digits: int, exponent: int) -> str:
    value = Decimal(f"{digits}e{exponent}").normalize()
    return minus(f"{value:f}" if not digits or -4 <= exponent <= 6 else f"{value:e}")


def samples(polynomial: Sequence[Fraction]) -> list[tuple[Fraction, Fraction]]:
    """Pairs (t, value) from t = 0 to t = 1. They crowd at the ends, where a high degree turns most sharply.

    They are exact, because the coefficients can be huge and cancel.

    >>> [(int(t), int(value)) for t, value in samples([Fraction(3), Fraction(-2)])]
    [(0, 3), (1, 1)]
    """
    degree = len(polynomial) - 1
    intervals = 1 if degree <= 1 else min(48 + 2 * degree, _CURVE_INTERVALS)
    places = sorted({round(2**_BITS * math.sin(math.pi / 2 * i / intervals) ** 2) for i in range(intervals + 1)})
    denominator = math.lcm(*(coefficient.denominator for coefficient in polynomial))
    scaled = [int(coefficient * denominator) << _BITS * i for i, coefficient in enumerate(reversed(polynomial))]
    denominator <<= _BITS * max(degree, 0)
    result = []
    for place in places:
        numerator = 0
        for coefficient in scaled:
            numerator = numerator * place + coefficient
        result.append((Fraction(place, 2**_BITS), Fraction(numerator, denominator)))
    return result


def integral(polynomial: Sequence[Fraction]) -> Fraction:
    return sum((Fraction(coefficient, power + 1) for power, coefficient in enumerate(polynomial)), Fraction(0))


def taylor_figure(wording: Wording, g: Sequence[Fraction], order: int) -> Drawing:
    """g, its Taylor polynomial of degree order - 1 about 0, and the gap between them at t = 1."""
    if order < 1:
        raise InputError(f"order={order} must be at least 1.")
    whole, cut = samples(g), samples(g[:order])
    axes = Axes((value for _, value in whole + cut), MARGIN, MARGIN + 8, WIDTH - MARGIN - 16, 200)
    curve, taylor = Line(axes.curve(whole), Colour.BLUE, 2.4), Line(axes.curve(cut), Colour.INK, 1.5, dashed=True)
    (x, end), (_, start) = curve.points[-1], taylor.points[-1]
    brace = Line(((x + 7, start), (x + 13, start), (x + 13, end), (x + 7, end)), Colour.ORANGE, 2)
    dots = Box(x, end, 7, 7, Colour.BLUE, Colour.BLUE, 3.5), Box(x, start, 5, 5, Colour.INK, Colour.INK, 2.5)

    def at(name: str, argument: str | Text) -> Text:
        return text(variable(name), "(", argument, ")")

    words, t, degree = wording.words, variable("t"), order - 1
    g_at_1, p_at_1 = text(at("g", "1"), wording.equals(whole[-1][1])), text(at("P", "1"), wording.equals(cut[-1][1]))
    gap = wording.equals(whole[-1][1] - cut[-1][1])
    entries = [
        (curve, text(*words.parts("figure.taylor.curve", g=at("g", t), equation=g_at_1))),
        (taylor, text(*words.parts("figure.taylor.polynomial", P=at("P", t), degree=degree, equation=p_at_1))),
        (brace, text(*words.parts("figure.taylor.remainder", equation=text(at("g", "1"), " − ", at("P", "1"), gap)))),
    ]
    description = words.text("figure.taylor.description", degree=degree, equation=f"g(1) − P(1){gap}")
    shapes = (*axes.scale(), *axes.grid("t"), axes.zero_line(), curve, taylor, brace, *dots)
    return with_legend(shapes, axes.bottom + _UNDER_AN_AXIS, description, entries)


def area_figure(wording: Wording, panels: Sequence[tuple[int, Sequence[Fraction]]]) -> Drawing:
    """A plot for each coalition's polynomial, with its signed area over [0, 1]. All have the same scale."""
    limits.require(len(panels), _MOST_PANELS, "panels in a figure")
    curves = [samples(polynomial) for _, polynomial in panels]
    values = [value for curve in curves for _, value in curve] or [Fraction(0)]
    titles = [wording.short_set(coalition) for coalition, _ in panels]
    areas = [wording.words.text("figure.areas.area") + wording.equals(integral(each)) for _, each in panels]

    def axes_from(top: float) -> Axes:
        return Axes((min(values), max(values)), MARGIN, top, WIDTH - MARGIN, top + _PANEL_HEIGHT)

    left = axes_from(0).left
    whole_room = WIDTH - MARGIN - left
    widest_word = max((width(word) for line in titles + areas for word in line.split()), default=0)
    columns = max(min(int(whole_room // (widest_word + _PANEL_GAP)), len(panels), 3), 1)
    room = whole_room / columns
    shapes: list[Shape] = []
    top = float(MARGIN)
    for start in range(0, len(panels), columns):
        row = range(start, min(start + columns, len(panels)))
        heads = [wrapped(text(titles[i]), room - _PANEL_GAP) + wrapped(text(areas[i]), room - _PANEL_GAP) for i in row]
        first = axes_from(top + max(map(len, heads)) * LINE_HEIGHT + 10)
        shapes += first.scale()
        for column, (index, head) in enumerate(zip(row, heads, strict=True)):
            axes = first.moved(left + column * room, left + (column + 1) * room - _PANEL_GAP)
            points, zero = axes.curve(curves[index]), axes.zero_line()
            shapes += [*_shading(points, zero.points[0][1]), *axes.grid("u"), zero, Line(points, Colour.INK, 1.6)]
            shapes += stacked(head, (axes.left + axes.right) / 2, top, "middle")
        top = first.bottom + _UNDER_AN_AXIS
    description = wording.words.listing("figure.areas.description", zip(titles, areas, strict=True))
    key = wording.key({player for coalition, _ in panels for player in positions(coalition)})
    return with_legend(shapes, top, description, notes=key)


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


def bar_figure(wording: Wording, bars: Sequence[tuple[int, Fraction]]) -> Drawing:
    """A label, a bar and a number for each coalition. Labels that leave the bars too little room stand above them.

    >>> bar_figure(Wording(("a", "b"), ("a", "b")), [(1, Fraction(1, 3)), (3, Fraction(-2))]).description
    'A bar chart. {a}: 1/3. {a, b}: −2.'
    """
    labels, key = [wording.full_set(coalition) for coalition, _ in bars], []
    if any(len(wrapped(text(label), INNER_WIDTH)) > _LINES_OF_A_LABEL for label in labels):
        labels = [wording.short_set(coalition) for coalition, _ in bars]
        key = wording.key({player for coalition, _ in bars for player in positions(coalition)})
    values = [value for _, value in bars]
    numerals = list(map(wording.number, values))
    left = MARGIN + max(map(width, labels), default=0) + _GAP
    right = WIDTH - MARGIN - max(map(width, numerals), default=0) - _GAP
    labels_are_above = right - left < _LEAST_BAR_ROOM
    if labels_are_above:
        left = MARGIN
    low, high = min([Fraction(0), *values]), max([Fraction(0), *values])

    def across(value: Fraction) -> float:
        return left + float((value - low) / (high - low or 1)) * (right - left)

    zero, top = across(Fraction(0)), float(MARGIN)
    shapes: list[Shape] = []
    for label, value, numeral in zip(labels, values, numerals, strict=True):
        if labels_are_above:
            lines = wrapped(text(label), INNER_WIDTH)
            shapes += stacked(lines, MARGIN, top + 4, "start")
            top += 4 + len(lines) * LINE_HEIGHT
        else:
            shapes.append(Label(left - _GAP, top + _ROW_HEIGHT / 2, text(label), "end"))
        y, end = top + _ROW_HEIGHT / 2, across(value)
        colour = Colour.ORANGE if value < 0 else Colour.BLUE
        shapes.append(Line(((left, y), (right, y)), Colour.FAINT, 0.6))
        if value:
            shapes.append(Box((zero + end) / 2, y, abs(end - zero), 13, colour, colour))
        shapes += [Label(right + _GAP, y, text(numeral)), Line(((zero, top), (zero, top + _ROW_HEIGHT)), Colour.INK)]
        top += _ROW_HEIGHT
    description = wording.words.listing("figure.bars.description", zip(labels, numerals, strict=True))
    return with_legend(shapes, top, description, notes=key)


def convergence_figure(curves: Mapping[str, Sequence[tuple[int, float]]]) -> Drawing:
    """An estimator's error against its budget, with a line for each game. An error below 1e-8 lies on the floor."""
    budgets = sorted({budget for curve in curves.values() for budget, _ in curve})
    heights = {name: [math.log10(max(error, 10**_FLOOR)) for _, error in curve] for name, curve in curves.items()}
    low = math.floor(min(map(min, heights.values())))
    high = max(math.ceil(max(map(max, heights.values()))), low + 1)

    def spot(budget: int, height: float) -> Spot:
        across = math.log(budget / budgets[0]) / (math.log(budgets[-1] / budgets[0]) or 1)
        return _LEFT + across * (_RIGHT - _LEFT), _BOTTOM - (height - low) / (high - low) * (_BOTTOM - _TOP)

    shapes: list[Shape] = [Label(MARGIN, MARGIN + 8, text("root mean square error / the game's range"))]
    for power in range(low, high + 1, 1 + (high - low) // 10):
        y = spot(budgets[0], power)[1]
        label = text(minus(f"{'≤ ' if power == _FLOOR else ''}1e{power}"))
        shapes += [Line(((_LEFT, y), (_RIGHT, y)), Colour.FAINT, 0.6), Label(_LEFT - 8, y, label, "end", Colour.GREY)]
    shapes += [
        Label(spot(budget, low)[0], _BOTTOM + 16, text(f"{budget:,}"), "middle", Colour.GREY) for budget in budgets
    ]
    shapes.append(Label((_LEFT + _RIGHT) / 2, _BOTTOM + 36, text("budget"), "middle"))
    entries = []
    styles = cycle(product((False, True), (Colour.BLUE, Colour.ORANGE, Colour.INK)))
    for (name, curve), (is_dashed, colour) in zip(curves.items(), styles, strict=False):
        points = tuple(spot(budget, height) for (budget, _), height in zip(curve, heights[name], strict=True))
        entries.append((Line(points, colour, 2, is_dashed), text(name)))
        shapes += [entries[-1][0], *(Box(x, y, 6, 6, colour, colour, 3) for x, y in points)]
    return with_legend(shapes, _BOTTOM + 50, "The error against the budget, for each game.", entries)
