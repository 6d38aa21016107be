"""The layout of the subsets of a few players: rows by size, centred, with the empty set at the bottom."""

from collections.abc import Sequence
from string import ascii_lowercase

from symbolic_st import limits
from symbolic_st.exact.text import printable
from symbolic_st.explain.figures.drawing import (
    INNER_WIDTH,
    MARGIN,
    TEXT_SIZE,
    WIDTH,
    Box,
    Colour,
    Label,
    Line,
    Shape,
    Spot,
    Text,
    arrow,
)
from symbolic_st.explain.figures.legend import PALE
from symbolic_st.explain.figures.lettering import fitted, text, variable, width
from symbolic_st.games.coalitions import of_size, positions

_NODE_HEIGHT = 24
_PADDING = 10
_GAP = 5
_BADGE = 14
_SMALLEST_NAME_SIZE = 11
_SIZES = (TEXT_SIZE, 12, 11, 10)


class Cube:
    """A node is a bit mask over `names`. If there are players `present`, it stands for their set T and its members.

    Where the names would not fit, or could be misread inside a set, letters stand for them and `key` explains.
    """

    def __init__(self, names: Sequence[str], present: Sequence[str] = ()) -> None:
        self.n = len(names)
        self._above_t = bool(present)
        self.rows = [list(of_size(self.n, size)) for size in range(self.n + 1)]
        self.nodes = [node for row in self.rows for node in row]
        self.edges = [(node, node | 1 << i) for node in self.nodes for i in range(self.n) if not node >> i & 1]
        self.names = tuple(map(printable, names))
        self.lettered = any(map(self._is_ambiguous, self.names)) or not self._fits(_SMALLEST_NAME_SIZE)
        self.key: list[Text] = []
        if self.lettered:
            taken = {*names, *present}
            self.names = tuple(sorted(ascii_lowercase, key=taken.__contains__)[: self.n])
            self.key = _key(self.names, names)
        self._size = next((size for size in _SIZES if self._fits(size)), _SIZES[-1])
        rise = 78 if self.n == limits.DRAWN_PLAYERS else 64
        self._centres: dict[int, Spot] = {}
        for size, row in enumerate(self.rows):
            pitch = min(INNER_WIDTH / len(row), max(map(self._width, row)) + 56)
            y = MARGIN + _BADGE / 2 + _NODE_HEIGHT / 2 + (self.n - size) * rise
            self._centres |= {node: (WIDTH / 2 + (i - (len(row) - 1) / 2) * pitch, y) for i, node in enumerate(row)}
        self.bottom = self._centres[0][1] + _NODE_HEIGHT / 2 + MARGIN

    def members(self, node: int) -> list[str]:
        return [self.names[position] for position in positions(node)]

    def set_text(self, node: int) -> str:
        return "{" + ",".join(self.members(node)) + "}" if node else "∅"

    def subscript(self, node: int) -> str:
        return ("" if all(len(name) == 1 for name in self.names) else ",").join(self.members(node))

    def box(self, node: int, colour: Colour | None = None) -> Box:
        fill, outline = (PALE[colour], colour) if colour else (Colour.PAPER, Colour.FAINT)
        return Box(*self._centres[node], self._width(node), _NODE_HEIGHT, fill, outline, 6)

    def label(self, node: int, colour: Colour = Colour.INK) -> Label:
        return Label(*self._centres[node], self._text(node), "middle", colour, self._size)

    def line(self, tail: int, head: int, colour: Colour = Colour.FAINT, thickness: float = 1) -> Line:
        return Line(self._ends(tail, head), colour, thickness)

    def arrow(self, tail: int, head: int, colour: Colour) -> tuple[Shape, ...]:
        return arrow(*self._ends(tail, head), colour, 2)

    def badge(self, node: int, sign: int) -> tuple[Shape, ...]:
        """A plus or a minus on the node's upper left corner."""
        x, y = self._centres[node]
        x, y = x - self._width(node) / 2 + 2, y - _NODE_HEIGHT / 2 - 2
        strokes = [((x - 3.5, y), (x + 3.5, y))]
        if sign > 0:
            strokes.append(((x, y - 3.5), (x, y + 3.5)))
        disc = Box(x, y, _BADGE, _BADGE, sign_colour(sign), sign_colour(sign), _BADGE / 2)
        return disc, *(Line(stroke, Colour.PAPER, 1.6) for stroke in strokes)

    def _ends(self, tail: int, head: int) -> tuple[Spot, Spot]:
        (x0, y0), (x1, y1) = self._centres[tail], self._centres[head]
        return (x0, y0 - _NODE_HEIGHT / 2), (x1, y1 + _NODE_HEIGHT / 2)

    def _text(self, node: int) -> Text:
        if self._above_t and node and self.n == limits.DRAWN_PLAYERS:  # A row of ten has no room for more plus signs.
            return text(variable("T"), "+" + self.subscript(node))
        if self._above_t:
            return text(variable("T"), *(f"+{name}" for name in self.members(node)))
        return text(self.set_text(node))

    def _width(self, node: int) -> float:
        return max(width(self._text(node), self._size) + _PADDING, 32)

    def _fits(self, size: float) -> bool:
        return all(
            (width(self._text(node), size) + _PADDING + _GAP) * len(row) <= INNER_WIDTH
            for row in self.rows
            for node in row
        )

    def _is_ambiguous(self, name: str) -> bool:
        return not name.strip() or "," in name or (self._above_t and (name == "T" or "+" in name))


def sign_colour(sign: int) -> Colour:
    return Colour.BLUE if sign > 0 else Colour.ORANGE


def _key(letters: Sequence[str], names: Sequence[str]) -> list[Text]:
    lines: list[str] = []
    for letter, name in zip(letters, names, strict=True):
        entry = f"{letter} = {fitted(name, INNER_WIDTH - 50)}"
        if lines and width(joined := f"{lines[-1]}; {entry}") <= INNER_WIDTH:
            lines[-1] = joined
        else:
            lines.append(entry)
    return [text(line) for line in lines]
