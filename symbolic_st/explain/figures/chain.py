"""One order of arrival as a chain, with the players who arrive before every member of S."""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise

from symbolic_st import limits
from symbolic_st.errors import InputError
from symbolic_st.explain.figures.cube import Cube
from symbolic_st.explain.figures.drawing import INNER_WIDTH, MARGIN, WIDTH, Box, Colour, Drawing, Label, Shape, arrow
from symbolic_st.explain.figures.legend import LINE_HEIGHT, PALE, centred, legend
from symbolic_st.explain.figures.lettering import fitted, listed, text, variable, width

_ARROW = 24
_ROW_HEIGHT = 36

Link = tuple[str, Colour]


def chain_figure(names: Sequence[str], arrival: Sequence[int], coalition: int) -> Drawing:
    """The players in their order of arrival, and for up to four players its path through the lattice."""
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
    shown, key, top = names, [], float(MARGIN)
    if len(names) <= limits.Shown.WHOLE_LATTICE_PLAYERS:
        cube = Cube(names)
        shapes += _path(cube, arrival, colours, turns[0])
        shown, key, top = cube.names, cube.key, cube.bottom
    for row in _rows(_links([shown[player] for player in arrival], colours, turns)):
        shapes += _row(
            row, top + _ROW_HEIGHT / 2, continues=top > MARGIN and len(names) > limits.Shown.WHOLE_LATTICE_PLAYERS
        )
        top += _ROW_HEIGHT

    before, members = sorted(arrival[: turns[0]]), sorted(arrival[turn] for turn in turns)
    room, s = INNER_WIDTH - 200, variable("S")
    entries = [
        (Colour.BLUE, text("predecessors of ", s, ": ", listed([shown[player] for player in before], room))),
        (Colour.ORANGE, text("members of ", s, ": ", listed([shown[player] for player in members], room))),
    ]
    shapes += legend(entries, top + 6)
    top += 6 + len(entries) * LINE_HEIGHT
    description = (
        f"One order of arrival as a chain. The predecessors of S = {listed([names[i] for i in members], WIDTH)} "
        f"are {listed([names[i] for i in before], WIDTH)}."
    )
    return Drawing(WIDTH, top + len(key) * LINE_HEIGHT + MARGIN, (*shapes, *centred(key, top)), description)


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


def _links(names: Sequence[str], colours: Sequence[Colour], turns: Sequence[int]) -> list[Link]:
    """A long order keeps its ends, the last predecessor and the first members of S. Counts stand for the rest."""
    n = len(names)
    kept = (
        set(range(n))
        if n <= limits.Shown.CHAIN_LINKS
        else {0, max(turns[0] - 1, 0), *turns[: limits.Shown.CHAIN_MEMBERS], n - 1}
    )
    links: list[Link] = []
    for last, turn in pairwise([-1, *sorted(kept)]):
        if turn - last > 2:
            skipped = set(colours[last + 1 : turn])
            links.append((f"… {turn - last - 1:,} more …", skipped.pop() if len(skipped) == 1 else Colour.GREY))
        named = range(last + 1, turn + 1) if turn - last <= 2 else [turn]
        links += [(fitted(names[index], 150), colours[index]) for index in named]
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
