"""Figures on the subset lattice: the signed corners of δ_S F(T), an order of arrival, and the live stepper."""

import json
import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from html import escape
from importlib.resources import files
from itertools import accumulate, islice, pairwise

import sympy

from symbolic_st import limits
from symbolic_st.calculus.notation import subscript
from symbolic_st.errors import InputError
from symbolic_st.exact.convert import Value
from symbolic_st.exact.form import LinearForm
from symbolic_st.exact.text import printable
from symbolic_st.explain.document import with_decimal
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
    Overlay,
    Run,
    Shape,
    Spot,
    Text,
    Wording,
    arrow,
    minus,
    text,
    variable,
    width,
    with_legend,
)
from symbolic_st.explain.figures.export import svg
from symbolic_st.explain.language import Words, isolated
from symbolic_st.explain.rounding import DEFAULT_DIGITS, shortened
from symbolic_st.explain.tracing import Step, levels, trace
from symbolic_st.games.coalitions import Player, Roster, everyone, mask_of, of_size, positions, submasks
from symbolic_st.games.game import Game
from symbolic_st.games.table import GenericGame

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
_LONGEST_VALUE = 160  # Characters.
_STYLE, _SCRIPT = (files(__package__).joinpath(f"stepper.{kind}").read_text(encoding="utf-8") for kind in ("css", "js"))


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


class _Offered(Game):
    """The game among the players on offer, who are numbered from 0. Each value is fetched once."""

    def __init__(self, game: Game, offered: Sequence[int]) -> None:
        super().__init__(Roster(range(len(offered))))
        self._game = game
        self._values = [game.at(mask_of(offered[i] for i in positions(mask))) for mask in range(1 << self.n)]

    def at(self, coalition: int) -> LinearForm:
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
    for members in submasks(everyone(small.n)):
        for at in submasks(everyone(small.n) ^ members):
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
