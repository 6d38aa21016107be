"""The live stepper: every step of the recursion for δ_S F(T), for each S and T that a reader can choose."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from html import escape
from importlib.resources import files
from itertools import islice

import sympy

from symbolic_st import limits
from symbolic_st.errors import InputError
from symbolic_st.exact.convert import Value
from symbolic_st.exact.form import Form
from symbolic_st.exact.text import printable
from symbolic_st.explain.document import with_decimal
from symbolic_st.explain.figures.drawing import WIDTH, Colour, Drawing, Overlay, Shape, Wording, minus
from symbolic_st.explain.figures.export import svg
from symbolic_st.explain.figures.lattices import Cube, sign_colour
from symbolic_st.explain.language import Words, isolated
from symbolic_st.explain.rounding import DEFAULT_DIGITS, shortened
from symbolic_st.explain.tracing import Step, levels, trace
from symbolic_st.games.coalitions import everyone, mask_of, positions, subsets
from symbolic_st.games.game import Game
from symbolic_st.games.generic_game import GenericGame
from symbolic_st.games.roster import Player, Roster

_LONGEST_VALUE = 160  # Characters.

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
    for members in subsets(everyone(small.n)):
        for at in subsets(everyone(small.n) ^ members):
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
    frames = []
    earlier: list[str] = []
    latest: list[str] = []
    for level in levels(root):
        signs = [f"{'p' if step.sign > 0 else 'm'}{_mask(step.at)}" for step in level]
        overlays = (*corners, *signs, *(f"e{edge}" for edge in earlier), *(f"a{edge}" for edge in latest))
        frames.append(Frame(note, tuple(_term(cube, step) for step in level), overlays))
        if level[0].peeled is not None:
            note = words.text("stepper.arrival", name=cube.names[int(level[0].peeled)])
        earlier += latest
        latest = [f"{_mask(tail)}-{_mask(head)}" for step in level for tail, head in step.edges]
    return tuple(frames)


def _mask(players: Iterable[Player]) -> int:
    return mask_of(map(int, players))


def _term(cube: Cube, step: Step) -> ShownTerm:
    return "+" if step.sign > 0 else "−", cube.subscript(_mask(step.coalition)), cube.set_text(_mask(step.at))


def _value_text(value: Value, in_decimals: bool) -> str:
    shown = printable(with_decimal(value, in_decimals))
    if value.is_Rational or len(shown) > _LONGEST_VALUE:
        shown = printable(str(shortened(value, DEFAULT_DIGITS, in_decimals)))
    return minus(shown) if value.is_Rational else shown[:_LONGEST_VALUE] + " …" * (len(shown) > _LONGEST_VALUE)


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


def stepper_html(stepper: Stepper) -> str:
    """A fragment with its own data, style and script. It has no ids, so a page can hold several."""
    recursions = {
        f"{recursion.coalition},{recursion.at}": {
            "frames": [[frame.note, frame.terms, " ".join(frame.overlays)] for frame in recursion.frames],
            "values": recursion.values,
            "total": recursion.total,
        }
        for recursion in stepper.recursions
    }
    steps = stepper.words.text("stepper.step", step="{step}", steps="{steps}")
    # With no "<" in the data, no name can end its script element.
    data = json.dumps(recursions, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")

    def said(key: str) -> str:
        return escape(stepper.words.text(f"stepper.{key}"))

    def button(key: str) -> str:
        return f'<button type="button" class="sst-{key}">{said(key)}</button>'

    return "\n".join(
        [
            '<div class="sst-stepper">',
            f"<style>\n{_asset('stepper.css')}</style>",
            f'<p class="sst-introduction">{said("introduction")}</p>',
            _choice("S", stepper.choices, stepper.coalition),
            _choice("T", stepper.choices, 0),
            *([f'<p class="sst-aside">{escape(stepper.note)}</p>'] if stepper.note else []),
            svg(stepper.lattice).rstrip(),
            f'<div class="sst-controls">{button("back")}{button("next")}{button("reset")}</div>',
            f'<div aria-live="polite"><p class="sst-count sst-aside" data-sentence="{escape(steps)}"></p>',
            '<p class="sst-note sst-aside"></p><p class="sst-terms"></p>',
            '<table class="sst-values" hidden><tbody></tbody>'
            f'<tfoot><tr><td>{said("total")}</td><td class="sst-total"></td></tr></tfoot></table></div>',
            f"<noscript>{said('no_script')}</noscript>",
            f'<script type="application/json">{data}</script>',
            f"<script>\n{_asset('stepper.js')}</script>",
            "</div>\n",
        ]
    )


def _choice(letter: str, names: tuple[str, ...], chosen: int) -> str:
    boxes = "".join(
        f'<label><input type="checkbox" autocomplete="off" value="{1 << index}"'
        f"{' checked' if chosen >> index & 1 else ''}>{isolated(name, escape, '<bdi>', '</bdi>')}</label>"
        for index, name in enumerate(names)
    )
    return (
        f'<div class="sst-choice" data-set="{letter}" role="group" aria-label="{letter}"><i>{letter}</i>{boxes}</div>'
    )


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")
