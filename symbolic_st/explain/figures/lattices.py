"""Figures on the subset lattice: the signed corners of δ_S F(T), and one order of arrival as a chain."""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise

from symbolic_st import limits
from symbolic_st.calculus.notation import subscript
from symbolic_st.errors import InputError
from symbolic_st.explain.figures.drawing import (
    INNER_WIDTH,
    MARGIN,
    PALE,
    SMALL_TEXT_SIZE,
    TEXT_SIZE,
    WIDTH,
    Box,
    Colour,
    Drawing,
    Label,
    Line,
    Run,
    Shape,
    Spot,
    Text,
    Wording,
    arrow,
    text,
    variable,
    width,
    with_legend,
)
from symbolic_st.games.coalitions import everyone, mask_of, of_size, positions, subsets

_NODE_HEIGHT = 22
_LANE_HEIGHT = 31
_RISE = 26
_PADDING = 8
_GAP = 6
_BADGE = 13
_WHOLE_LATTICE_PLAYERS = 4  # Past this, only the sub-cube of S is drawn.
_CHAIN_LINKS = 12  # In a drawn order of arrival.
_CHAIN_MEMBERS = 6  # Of the coalition there.
_ARROW = 22
_ROW_HEIGHT = 34


class Cube:
    """A node is a bit mask over `names`, which are short ones. With `above_t` it stands for a set T and its members.

    Rows go by size, with the empty set at the bottom. The nodes of a row that is too wide take turns on several lanes.
    """

    def __init__(self, names: Sequence[str], above_t: bool = False) -> None:
        self.names, self.n, self._above_t = tuple(names), len(names), above_t
        rows = [list(of_size(self.n, size)) for size in range(self.n + 1)]
        self.nodes = [node for row in rows for node in row]
        self.edges = [(node, node | 1 << i) for node in self.nodes for i in range(self.n) if not node >> i & 1]
        self._size = TEXT_SIZE if self.n <= 3 else SMALL_TEXT_SIZE
        self._centres: dict[int, Spot] = {}
        top = MARGIN + _BADGE / 2
        for row in reversed(rows):
            widest = max(map(self._width, row))
            pitch = min((INNER_WIDTH - widest) / max(len(row) - 1, 1), widest + 56)
            lanes = min(math.ceil((widest + _GAP) / max(pitch, 1)), len(row))
            for place, node in enumerate(row):
                x = WIDTH / 2 + (place - (len(row) - 1) / 2) * pitch
                self._centres[node] = x, top + place % lanes * _LANE_HEIGHT + _NODE_HEIGHT / 2
            top += lanes * _LANE_HEIGHT + _RISE
        self.bottom = self._centres[0][1] + _NODE_HEIGHT / 2 + MARGIN

    def members(self, node: int) -> list[str]:
        return [self.names[position] for position in positions(node)]

    def set_text(self, node: int) -> str:
        return "{" + ",".join(self.members(node)) + "}" if node else "∅"

    def subscript(self, node: int) -> str:
        return subscript(self.members(node), self.names)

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
        return max(width(self._text(node), self._size) + _PADDING, 28)


def sign_colour(sign: int) -> Colour:
    return Colour.BLUE if sign > 0 else Colour.ORANGE


def lattice_figure(wording: Wording, coalition: int, at: int) -> Drawing:
    """The signed corners of δ_S F(T), in the whole lattice for up to four players, and otherwise in their sub-cube.

    >>> lattice_figure(Wording(tuple("123"), tuple("123")), 0b011, 0b100).description
    'The subset lattice, with the signs of the 4 corners of δ_S F(T) for S = {1, 2} and T = {3}.'
    """
    names = wording.short_names
    if coalition & at or (coalition | at) >> len(names):
        raise InputError(f"S and T must be disjoint sets of the {len(names)} players.")
    limits.require(coalition.bit_count(), limits.DRAWN_PLAYERS, "players in a drawn S")
    members, present = wording.short_set(coalition), wording.short_set(at)
    is_whole = len(names) <= _WHOLE_LATTICE_PLAYERS
    key = wording.key(range(len(names)) if is_whole else positions(coalition | at))
    if is_whole:
        cube = Cube(names)
    else:
        cube = Cube([names[position] for position in positions(coalition)], above_t=bool(at))
        coalition, at = everyone(cube.n), 0
    signs = {at | subset: (-1) ** (coalition ^ subset).bit_count() for subset in subsets(coalition)}

    shapes: list[Shape] = [cube.line(*edge) for edge in cube.edges if not signs.keys() >= set(edge)]
    thickness = 1.6 if len(signs) < len(cube.nodes) else 0.9
    shapes += [cube.line(*edge, Colour.GREY, thickness) for edge in cube.edges if signs.keys() >= set(edge)]
    for node in cube.nodes:
        if node in signs:
            shapes += [cube.box(node, sign_colour(signs[node])), cube.label(node), *cube.badge(node, signs[node])]
        else:
            shapes += [cube.box(node), cube.label(node, Colour.GREY)]

    s, t, f = map(variable, "STF")
    delta = text("δ", (Run("S", italic=True, subscript=True),), f, "(", t, ")")
    note = text(*wording.words.parts("figure.lattice.note", delta=delta, F=f))
    sets = text(s, f" = {members}, ", t, f" = {present}")
    description = wording.words.text(
        "figure.lattice.whole" if is_whole else "figure.lattice.part",
        count=len(signs),
        members=members,
        present=present,
    )
    return with_legend(shapes, cube.bottom, description, notes=[note, sets, *key])


Link = tuple[str, Colour]


def chain_figure(wording: Wording, arrival: Sequence[int], coalition: int, section: str = "figure.chain") -> Drawing:
    """The players in their order of arrival, and for up to four players its path through the lattice.

    `section` is that of the catalogue which has the words of its legend.
    """
    names = wording.short_names
    if sorted(arrival) != list(range(len(names))):
        raise InputError(f"An order of arrival must list each of the {len(names)} positions once.")
    if not coalition or coalition >> len(names):
        raise InputError(f"S must be a non-empty set of the {len(names)} players.")
    turns = [turn for turn, player in enumerate(arrival) if coalition >> player & 1]
    colours = [
        Colour.ORANGE if coalition >> player & 1 else Colour.BLUE if turn < turns[0] else Colour.GREY
        for turn, player in enumerate(arrival)
    ]
    shapes: list[Shape] = []
    top = float(MARGIN)
    if len(names) <= _WHOLE_LATTICE_PLAYERS:
        cube = Cube(names)
        shapes += _path(cube, arrival, colours, turns[0])
        top = cube.bottom
    named = _named_turns(len(names), turns)
    for number, row in enumerate(_rows(_links(wording, arrival, colours, named))):
        shapes += _row(row, top + _ROW_HEIGHT / 2, continues=number > 0)
        top += _ROW_HEIGHT

    words, s = wording.words, variable("S")
    before, members = wording.short_set(mask_of(arrival[: turns[0]])), wording.short_set(coalition)
    entries = [
        (Colour.BLUE, text(*words.parts(f"{section}.predecessors", S=s, players=before))),
        (Colour.ORANGE, text(*words.parts(f"{section}.members", S=s, players=members))),
    ]
    description = words.text(f"{section}.description", members=members, predecessors=before)
    return with_legend(shapes, top + 4, description, entries, wording.key(arrival[turn] for turn in named))


def _path(cube: Cube, arrival: Sequence[int], colours: Sequence[Colour], predecessors: int) -> list[Shape]:
    chain = list(accumulate((1 << player for player in arrival), initial=0))
    shapes: list[Shape] = [cube.line(*edge) for edge in cube.edges]
    for node in cube.nodes:
        if node in chain:
            shapes += [cube.box(node, Colour.BLUE if node == chain[predecessors] else Colour.GREY), cube.label(node)]
        else:
            shapes += [cube.box(node), cube.label(node, Colour.GREY)]
    for edge, colour in zip(pairwise(chain), colours, strict=True):
        shapes += cube.arrow(*edge, colour)
    return shapes


def _named_turns(n: int, turns: Sequence[int]) -> list[int]:
    """The places in an order that get a name: its ends, the last predecessor, the first members, and lone gaps."""
    if n <= _CHAIN_LINKS:
        return list(range(n))
    kept = {0, max(turns[0] - 1, 0), *turns[:_CHAIN_MEMBERS], n - 1}
    return sorted(kept | {turn + 1 for turn in kept if turn + 2 in kept})


def _links(wording: Wording, arrival: Sequence[int], colours: Sequence[Colour], named: Sequence[int]) -> list[Link]:
    """The boxes of a chain. A count stands for each run of players who are not named."""
    links: list[Link] = []
    for last, turn in pairwise([-1, *named]):
        if skipped := colours[last + 1 : turn]:
            colour = skipped[0] if len(set(skipped)) == 1 else Colour.GREY
            links.append((wording.words.text("more_between", count=len(skipped)), colour))
        links.append((wording.short_names[arrival[turn]], colours[turn]))
    return links


def _box_width(link: Link) -> float:
    return max(width(link[0]) + 14, 28)


def _rows(links: Sequence[Link]) -> list[list[Link]]:
    rows: list[list[Link]] = [[]]
    for link in links:
        if math.fsum(_box_width(other) + _ARROW for other in [*rows[-1], link]) > INNER_WIDTH:
            rows.append([])
        rows[-1].append(link)
    return rows


def _row(links: Sequence[Link], y: float, *, continues: bool) -> list[Shape]:
    x = (WIDTH - math.fsum(_box_width(link) + _ARROW for link in links) + (0 if continues else _ARROW)) / 2
    shapes: list[Shape] = []
    for index, link in enumerate(links):
        if index or continues:
            shapes += arrow((x + 3, y), (x + _ARROW - 3, y), Colour.GREY)
            x += _ARROW
        (name, colour), room = link, _box_width(link)
        shapes += [
            Box(x + room / 2, y, room, 24, PALE[colour], colour, 12),
            Label(x + room / 2, y, text(name), "middle"),
        ]
        x += room
    return shapes
