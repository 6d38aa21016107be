"""The lines under a picture that say what its marks mean."""

from collections.abc import Sequence

from symbolic_st.explain.figures.drawing import INNER_WIDTH, WIDTH, Box, Colour, Label, Line, Shape, Text
from symbolic_st.explain.figures.lettering import width

LINE_HEIGHT = 21
PALE = {Colour.BLUE: Colour.PALE_BLUE, Colour.ORANGE: Colour.PALE_ORANGE, Colour.GREY: Colour.PAPER}
_SAMPLE_WIDTH = 30


def centred(lines: Sequence[Text], top: float) -> list[Shape]:
    return [Label(WIDTH / 2, top + (row + 0.5) * LINE_HEIGHT, line, "middle") for row, line in enumerate(lines)]


def legend(entries: Sequence[tuple[Colour | Line, Text]], top: float) -> list[Shape]:
    """One line for each entry, after a sample: a box of that colour, or a stroke in the style of that line."""
    left = (WIDTH - min(_SAMPLE_WIDTH + max(width(line) for _, line in entries), INNER_WIDTH)) / 2
    shapes: list[Shape] = []
    for row, (sample, line) in enumerate(entries):
        y = top + (row + 0.5) * LINE_HEIGHT
        if isinstance(sample, Line):
            shapes.append(Line(((left, y), (left + 22, y)), sample.colour, sample.thickness, sample.dashed))
        else:
            shapes.append(Box(left + 11, y, 22, 13, PALE[sample], sample, 4))
        shapes.append(Label(left + _SAMPLE_WIDTH, y, line))
    return shapes
