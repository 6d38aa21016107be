"""The sub-cube of δ_S F(T) in the subset lattice, with the sign of each corner."""

from symbolic_st import limits
from symbolic_st.errors import InputError
from symbolic_st.explain.figures.cube import Cube, sign_colour
from symbolic_st.explain.figures.drawing import Colour, Drawing, Run, Shape
from symbolic_st.explain.figures.legend import with_legend
from symbolic_st.explain.figures.lettering import text, variable
from symbolic_st.explain.figures.wording import Wording
from symbolic_st.games.coalitions import everyone, positions, submasks


def lattice_figure(wording: Wording, coalition: int, at: int) -> Drawing:
    """The whole lattice for up to four players, and beyond that only the sub-cube.

    >>> lattice_figure(Wording(tuple("123"), tuple("123")), 0b011, 0b100).description
    'The subset lattice, with the signs of the 4 corners of δ_S F(T) for S = {1, 2} and T = {3}.'
    """
    names = wording.short_names
    if coalition & at or (coalition | at) >> len(names):
        raise InputError(f"S and T must be disjoint sets of the {len(names)} players.")
    limits.require(coalition.bit_count(), limits.DRAWN_PLAYERS, "players in a drawn S")
    members, present = wording.short_set(coalition), wording.short_set(at)
    is_whole = len(names) <= limits.Shown.WHOLE_LATTICE_PLAYERS
    key = wording.key(range(len(names)) if is_whole else positions(coalition | at))
    if is_whole:
        cube = Cube(names)
    else:
        cube = Cube([names[position] for position in positions(coalition)], above_t=bool(at))
        coalition, at = everyone(cube.n), 0
    signs = {at | subset: (-1) ** (coalition ^ subset).bit_count() for subset in submasks(coalition)}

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
