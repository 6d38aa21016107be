"""The sub-cube of δ_S F(T) in the subset lattice, with the sign of each corner."""

from collections.abc import Sequence

from symbolic_st import limits
from symbolic_st.errors import InputError
from symbolic_st.explain.figures.cube import Cube, sign_colour
from symbolic_st.explain.figures.drawing import INNER_WIDTH, MARGIN, WIDTH, Colour, Drawing, Run, Shape
from symbolic_st.explain.figures.legend import LINE_HEIGHT, centred
from symbolic_st.explain.figures.lettering import listed, side_by_side, text, variable
from symbolic_st.games.coalitions import everyone, positions, subsets


def lattice_figure(names: Sequence[str], coalition: int, at: int) -> Drawing:
    """The whole lattice for up to four players, and beyond that only the sub-cube.

    >>> lattice_figure("123", 0b011, 0b100).description
    'The subset lattice, with the signs of the 4 corners of δ_S F(T) for S = {1, 2} and T = {3}.'
    """
    if coalition & at or (coalition | at) >> len(names):
        raise InputError(f"S and T must be disjoint sets of the {len(names)} players.")
    limits.require(coalition.bit_count(), limits.DRAWN_PLAYERS, "players in a drawn S")
    members, present = ([names[position] for position in positions(mask)] for mask in (coalition, at))
    is_whole = len(names) <= limits.Shown.WHOLE_LATTICE_PLAYERS
    if is_whole:
        cube = Cube(names)
        place = listed(cube.members(at), INNER_WIDTH - 50)
    else:
        cube = Cube(members, present)
        coalition, at, place = everyone(len(members)), 0, listed(present, INNER_WIDTH - 50)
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
    delta = Run("δ"), Run("S", italic=True, subscript=True), f, "(", t, ")"
    lines = [
        text(*delta, " adds up ", f, " at the marked sets, with these signs."),
        text(s, " = ", listed(cube.members(coalition), INNER_WIDTH - 50)),
        text(t, " = ", place),
    ]
    lines = [lines[0], *side_by_side(lines[1], lines[2]), *cube.key]
    description = (
        f"{'The' if is_whole else 'Part of the'} subset lattice, with the signs of the {len(signs)} corners of "
        f"δ_S F(T) for S = {listed(members, WIDTH)} and T = {listed(present, WIDTH)}."
    )
    height = cube.bottom + len(lines) * LINE_HEIGHT + MARGIN
    return Drawing(WIDTH, height, (*shapes, *centred(lines, cube.bottom)), description)
