"""Every step of the recursion for δ_S F(T), for each S and T that a reader can choose among a few players."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice

import sympy

from symbolic_st import limits
from symbolic_st.errors import InputError
from symbolic_st.exact.convert import Value
from symbolic_st.exact.form import Form
from symbolic_st.exact.text import printable
from symbolic_st.explain.figures.cube import Cube, sign_colour
from symbolic_st.explain.figures.drawing import WIDTH, Colour, Drawing, Overlay, Shape
from symbolic_st.explain.figures.lettering import minus
from symbolic_st.explain.figures.wording import Wording
from symbolic_st.explain.language import Words
from symbolic_st.explain.notation import approximation, value_text
from symbolic_st.explain.tracing import Step, trace
from symbolic_st.games.coalitions import Player, Roster, everyone, mask_of, positions, submasks
from symbolic_st.games.game import Game
from symbolic_st.games.table import GenericGame

ShownTerm = tuple[str, str, str]
"""The sign, the subscript of δ (empty for a value of F) and the set at which it is taken."""


@dataclass(frozen=True)
class Frame:
    note: str
    terms: tuple[ShownTerm, ...]
    overlays: tuple[str, ...]
    """The names of the overlays of the lattice to show."""


@dataclass(frozen=True)
class Recursion:
    """The frames for one S and T, which are bit masks over the players on offer."""

    coalition: int
    at: int
    frames: tuple[Frame, ...]
    values: tuple[str, ...]
    """The terms of the last frame, evaluated with their signs. Empty on the generic game."""
    total: str | None


@dataclass(frozen=True)
class Stepper:
    choices: tuple[str, ...]
    """The players on offer."""
    coalition: int
    """The S to start with, as a bit mask over them."""
    lattice: Drawing
    recursions: tuple[Recursion, ...]
    note: str
    words: Words


class _Offered(Game):
    """The game among the players on offer, who are numbered from 0. Each value is fetched once."""

    def __init__(self, game: Game, offered: Sequence[int]) -> None:
        super().__init__(Roster(range(len(offered))))
        self._game = game
        self._values = [game.at(mask_of(offered[i] for i in positions(mask))) for mask in range(1 << self.n)]

    def at(self, coalition: int) -> Form:
        return self._values[coalition]

    @property
    def terms(self) -> frozenset[sympy.Expr]:
        return self._game.terms


def stepper(game: Game, coalition: int, wording: Wording) -> Stepper:
    """Trace every disjoint S and T among at most five players: the members of `coalition`, then the first others."""
    names, words = wording.short_names, wording.words
    if len(names) != game.n or coalition >> game.n:
        raise InputError(f"The names and S must be those of the game's {game.n} players.")
    limits.require(coalition.bit_count(), limits.DRAWN_PLAYERS, "players in a drawn S")
    others = (position for position in range(game.n) if not coalition >> position & 1)
    offered = sorted([*positions(coalition), *islice(others, limits.DRAWN_PLAYERS - coalition.bit_count())])
    small, cube = _Offered(game, offered), Cube([names[position] for position in offered])
    shown = cache(lambda value: _value_text(value, wording.in_decimals))
    recursions = []
    for members in submasks(everyone(small.n)):
        for at in submasks(everyone(small.n) ^ members):
            steps = trace(small, positions(members), positions(at))
            values: tuple[str, ...] = ()
            total = None
            if not isinstance(game, GenericGame):
                values, total = tuple(shown(leaf.sign * leaf.value) for leaf in steps.leaves), shown(steps.value)
            recursions.append(Recursion(members, at, _frames(cube, steps.root, words), values, total))
    start = mask_of(index for index, position in enumerate(offered) if coalition >> position & 1)
    note = words.text("stepper.few_players", count=small.n, players=game.n) if small.n < game.n else ""
    choices = tuple(map(wording.explained, offered))
    return Stepper(choices, start, _lattice(cube, words), tuple(recursions), note, words)


def _frames(cube: Cube, root: Step, words: Words) -> tuple[Frame, ...]:
    """A frame for each level of the trace: one player is taken out of every term at once."""
    corners = [f"c{_mask(node)}" for node in root.nodes]
    note = words.text("stepper.start" if root.children else "stepper.empty")
    level, frames = [root], []
    earlier: list[str] = []
    latest: list[str] = []
    while level:
        signs = [f"{'p' if step.sign > 0 else 'm'}{_mask(step.at)}" for step in level]
        overlays = (*corners, *signs, *(f"e{edge}" for edge in earlier), *(f"a{edge}" for edge in latest))
        frames.append(Frame(note, tuple(_term(cube, step) for step in level), overlays))
        if level[0].peeled is not None:
            note = words.text("stepper.arrival", name=cube.names[int(level[0].peeled)])
        earlier += latest
        latest = [f"{_mask(tail)}-{_mask(head)}" for step in level for tail, head in step.edges]
        level = [child for step in level for child in step.children]
    return tuple(frames)


def _mask(players: Iterable[Player]) -> int:
    return mask_of(map(int, players))


def _term(cube: Cube, step: Step) -> ShownTerm:
    return "+" if step.sign > 0 else "−", cube.subscript(_mask(step.coalition)), cube.set_text(_mask(step.at))


def _value_text(value: Value, in_decimals: bool) -> str:
    shown = value_text(value, in_decimals=in_decimals)
    if len(shown) > (40 if value.is_Rational else limits.Shown.VALUE_IN_THE_STEPPER):
        decimal = approximation(value, 10)
        shown = f"≈ {decimal}" if decimal else printable(shown[: limits.Shown.VALUE_IN_THE_STEPPER]) + " …"
    return minus(shown) if value.is_Rational else shown


def _lattice(cube: Cube, words: Words) -> Drawing:
    """The plain lattice, with overlays for earlier edges (e), arrows (a), corners (c), plus (p) and minus (m)."""
    shapes: list[Shape] = [cube.line(*edge) for edge in cube.edges]
    shapes += [Overlay(f"e{tail}-{head}", (cube.line(tail, head, Colour.GREY, 1.2),)) for tail, head in cube.edges]
    shapes += [Overlay(f"a{tail}-{head}", cube.arrow(tail, head, Colour.INK)) for tail, head in cube.edges]
    for node in cube.nodes:
        shapes += [cube.box(node), Overlay(f"c{node}", (cube.box(node, Colour.GREY),))]
        for letter, sign in [("p", 1), ("m", -1)]:
            shapes.append(Overlay(f"{letter}{node}", (cube.box(node, sign_colour(sign)), *cube.badge(node, sign))))
        shapes.append(cube.label(node))
    return Drawing(WIDTH, cube.bottom, tuple(shapes), words.text("stepper.description"))
