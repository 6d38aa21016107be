"""Labelled values as a bar chart."""

from collections.abc import Sequence
from fractions import Fraction

from symbolic_st.explain.figures.drawing import MARGIN, WIDTH, Box, Colour, Drawing, Label, Line, Shape
from symbolic_st.explain.figures.lettering import fitted, number, text, width

_ROW_HEIGHT = 24
_LABEL_ROOM = 250
_GAP = 12


def bar_figure(bars: Sequence[tuple[str, Fraction]]) -> Drawing:
    """One row for each value: its label, its bar and its number.

    >>> bar_figure([("a", Fraction(1, 3)), ("b", Fraction(-2))]).description
    'A bar chart. a: 1/3. b: −2.'
    """
    rows = [(fitted(label, _LABEL_ROOM), value, number(value)) for label, value in bars]
    left = MARGIN + max((width(label) for label, _, _ in rows), default=0) + _GAP
    right = WIDTH - MARGIN - max((width(numeral) for _, _, numeral in rows), default=0) - _GAP
    values = [Fraction(0), *(value for _, value in bars)]
    low, span = min(values), max(values) - min(values) or 1

    def across(value: Fraction) -> float:
        return left + float((value - low) / span) * (right - left)

    zero, bottom = across(Fraction(0)), MARGIN + len(rows) * _ROW_HEIGHT
    shapes: list[Shape] = []
    for row, (label, value, numeral) in enumerate(rows):
        y, end = MARGIN + (row + 0.5) * _ROW_HEIGHT, across(value)
        colour = Colour.ORANGE if value < 0 else Colour.BLUE
        shapes.append(Line(((left, y), (right, y)), Colour.FAINT, 0.6))
        if value:
            shapes.append(Box((zero + end) / 2, y, abs(end - zero), 14, colour, colour))
        shapes += [Label(left - _GAP, y, text(label), "end"), Label(right + _GAP, y, text(numeral))]
    shapes.append(Line(((zero, MARGIN), (zero, bottom)), Colour.INK))
    description = "A bar chart." + "".join(f" {label}: {numeral}." for label, _, numeral in rows)
    return Drawing(WIDTH, bottom + MARGIN, tuple(shapes), description)
