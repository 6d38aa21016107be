"""The live stepper: every step of the recursion for δ_S F(T), for each S and T that a reader can choose."""

import json
from collections.abc import Iterable, Iterator, Sequence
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
_STYLE, _SCRIPT = (files(__package__).joinpath(f"stepper.{kind}").read_text(encoding="utf-8") for kind in ("css", "js"))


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


def stepper(game: Game, coalition: int, wording: Wording) -> str:
    """A fragment of HTML with its own data, style and script. It has no ids, so a page can hold several.

    It offers at most five players: the members of `coalition`, then the first others.
    """
    names, words = wording.short_names, wording.words
    if len(names) != game.n or coalition >> game.n:
        raise InputError(f"The names and S must be those of the game's {game.n} players.")
    limits.require(coalition.bit_count(), limits.DRAWN_PLAYERS, "players in a drawn S")
    others = (position for position in range(game.n) if not coalition >> position & 1)
    offered = sorted([*positions(coalition), *islice(others, limits.DRAWN_PLAYERS - coalition.bit_count())])
    cube = Cube([names[position] for position in offered])
    data = json.dumps(_recursions(game, offered, cube, wording), ensure_ascii=False, separators=(",", ":"))
    data = data.replace("<", "\\u003c")  # With no "<" in the data, no name can end its script element.

    def said(key: str) -> str:
        return escape(words.text(f"stepper.{key}", count=cube.n, players=game.n, step="{step}", steps="{steps}"))

    buttons = (f'<button type="button" class="sst-{key}">{said(key)}</button>' for key in ("back", "next", "reset"))
    lines = [
        f'<div class="sst-stepper">\n<style>\n{_STYLE}</style>',
        f'<p class="sst-introduction">{said("introduction")}</p>',
        _choice("S", wording, offered, coalition),
        _choice("T", wording, offered, 0),
        *([f'<p class="sst-aside">{said("few_players")}</p>'] if cube.n < game.n else []),
        svg(_lattice(cube, words)).rstrip(),
        f'<div class="sst-controls">{"".join(buttons)}</div>',
        f'<div aria-live="polite"><p class="sst-count sst-aside" data-sentence="{said("step")}"></p>',
        '<p class="sst-note sst-aside"></p><p class="sst-terms"></p>',
        '<table class="sst-values" hidden><tbody></tbody>'
        f'<tfoot><tr><td>{said("total")}</td><td class="sst-total"></td></tr></tfoot></table></div>',
        f"<noscript>{said('no_script')}</noscript>",
        f'<script type="application/json">{data}</script>',
        f"<script>\n{_SCRIPT}</script>\n</div>\n",
    ]
    return "\n".join(lines)


def _recursions(game: Game, offered: Sequence[int], cube: Cube, wording: Wording) -> dict[str, object]:
    """For each disjoint S and T, as bit masks over those on offer: its frames, its signed leaves and their total."""
    small, has_values = _Offered(game, offered), not isinstance(game, GenericGame)
    shown = cache(lambda value: _value_text(value, wording.in_decimals))
    recursions: dict[str, object] = {}
    for members in subsets(everyone(small.n)):
        for at in subsets(everyone(small.n) ^ members):
            steps = trace(small, positions(members), positions(at))
            recursions[f"{members},{at}"] = {
                "frames": list(_frames(cube, steps.root, wording.words)),
                "values": [shown(leaf.sign * leaf.value) for leaf in steps.leaves] if has_values else [],
                "total": shown(steps.value) if has_values else None,
            }
    return recursions


def _frames(cube: Cube, root: Step, words: Words) -> Iterator[object]:
    """For each level of a trace: a note, each term's sign, subscript and set, and the overlays of the lattice."""
    corners = [f"c{_mask(node)}" for node in root.nodes]
    note = words.text("stepper.start" if root.children else "stepper.empty")
    earlier: list[str] = []
    latest: list[str] = []
    for level in levels(root):
        signs = [f"{'p' if step.sign > 0 else 'm'}{_mask(step.at)}" for step in level]
        terms = [("+−"[s.sign < 0], cube.subscript(_mask(s.coalition)), cube.set_text(_mask(s.at))) for s in level]
        yield note, terms, " ".join([*corners, *signs, *(f"e{e}" for e in earlier), *(f"a{e}" for e in latest)])
        if level[0].peeled is not None:
            note = words.text("stepper.arrival", name=cube.names[int(level[0].peeled)])
        earlier += latest
        latest = [f"{_mask(tail)}-{_mask(head)}" for step in level for tail, head in step.edges]


def _mask(players: Iterable[Player]) -> int:
    return mask_of(map(int, players))


def _value_text(value: Value, in_decimals: bool) -> str:
    if value.is_Rational:
        return minus(str(shortened(value, DEFAULT_DIGITS, in_decimals)))
    shown = printable(with_decimal(value, in_decimals))
    if len(shown) > _LONGEST_VALUE:
        shown = printable(str(shortened(value, DEFAULT_DIGITS)))
    return shown if len(shown) <= _LONGEST_VALUE else shown[:_LONGEST_VALUE] + " …"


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


def _choice(letter: str, wording: Wording, offered: Sequence[int], chosen: int) -> str:
    """The boxes with which a reader ticks the members of S, or of T."""
    html = f'<div class="sst-choice" data-set="{letter}" role="group" aria-label="{letter}"><i>{letter}</i>'
    for index, player in enumerate(offered):
        name = isolated(wording.explained(player), escape, "<bdi>", "</bdi>")
        checked = " checked" if chosen >> player & 1 else ""
        html += f'<label><input type="checkbox" autocomplete="off" value="{1 << index}"{checked}>{name}</label>'
    return html + "</div>"
