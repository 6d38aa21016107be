"""The recursion for δ_S F(T), followed along the edges of the subset lattice."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import networkx as nx
import sympy

from symbolic_st import limits
from symbolic_st.calculus.derivative import DeltaTerm, derivative, disjoint_masks
from symbolic_st.calculus.lattice import sub_cube
from symbolic_st.display import Displayable
from symbolic_st.errors import InputError, brief
from symbolic_st.exact.convert import Value, export
from symbolic_st.exact.form import LinearForm
from symbolic_st.explain import formula as m
from symbolic_st.explain.document import (
    GAP,
    MOST_TERMS,
    Block,
    Calculation,
    DeltaSum,
    Document,
    Layouts,
    NextLine,
    say,
    with_decimal,
)
from symbolic_st.explain.naming import value_formula
from symbolic_st.explain.rounding import approximation
from symbolic_st.games.coalitions import Coalition, Player, labels_in, set_text
from symbolic_st.games.game import Game

Node = frozenset[Player]


@dataclass(frozen=True)
class Step:
    """The term sign * δ_coalition F(at). With an empty coalition it is a signed value of F, and has no children."""

    sign: int
    coalition: tuple[Player, ...]
    at: tuple[Player, ...]
    value: Value
    """δ_coalition F(at), without the sign."""
    nodes: tuple[Node, ...]
    """The corners of its sub-cube, from T up to T ∪ S."""
    peeled: Player | None = None
    edges: tuple[tuple[Node, Node], ...] = ()
    """The edges along which the peeled player arrives. They join the sub-cubes of the two children."""
    children: tuple[Step, ...] = ()
    """The term with the peeled player, then the term without."""

    def walk(self) -> Iterator[Step]:
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass(frozen=True)
class Trace(Displayable):
    players: tuple[Player, ...]
    root: Step
    graph: nx.DiGraph
    """The part of the subset lattice that was walked. It is frozen."""
    in_decimals: bool = False
    """Whether the game's values were given as decimals, and so are printed as those."""

    @property
    def value(self) -> Value:
        return self.root.value

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(self.root.walk())

    @property
    def leaves(self) -> tuple[Step, ...]:
        """The signed values of F whose sum is the derivative."""
        return tuple(step for step in self.root.walk() if not step.children)

    def __repr__(self) -> str:
        return str(self)


def trace(game: Game, coalition: Coalition, at: Coalition = (), *, peel: Iterable[Player] | None = None) -> Trace:
    """Unfold δ_S F(T) term by term. `peel` lists the members of S in the sequence in which to take them off.

    >>> from symbolic_st.games import from_vector
    >>> steps = trace(from_vector(range(8), "size"), {1, 2}, at={3})
    >>> [(leaf.sign, leaf.at, leaf.value) for leaf in steps.leaves], steps.value
    ([(1, (1, 2, 3), 7), (-1, (1, 3), 5), (-1, (2, 3), 6), (1, (3,), 3)], -1)
    """
    members, place = disjoint_masks(game, coalition, at)
    limits.require(members.bit_count(), limits.TRACE_MEMBERS, "players in a traced S", "delta gives the value alone.")
    sequence = game.roster.members(members) if peel is None else labels_in(peel)
    if game.roster.mask(sequence) != members:
        raise InputError(f"peel={brief(sequence)} must list exactly the members of {game.roster.text(members)}.")
    graph = nx.freeze(sub_cube(game.roster, members, place))
    root, value = unfold(game, graph, sequence, frozenset(game.roster.members(place)))
    if value != derivative(game, members, place):
        raise RuntimeError("The trace does not add up to the alternating sum.")
    return Trace(game.players, root, graph, game.in_decimals)


def unfold(
    game: Game, graph: nx.DiGraph, sequence: Sequence[Player], node: Node, sign: int = 1
) -> tuple[Step, LinearForm]:
    """The step that peels these players off at a node, and its value. It moves only along edges of the graph."""
    roster = game.roster
    place = roster.mask(node)
    if not sequence:
        return Step(sign, (), roster.members(place), export(game.at(place)), (node,)), game.at(place)
    player, *rest = sequence
    without, lower = unfold(game, graph, rest, node, -sign)
    edges = tuple((tail, _follow(graph, tail, player)) for tail in without.nodes)
    with_player, upper = unfold(game, graph, rest, edges[0][1], sign)
    coalition, nodes = roster.members(roster.mask(sequence)), without.nodes + with_player.nodes
    value = upper - lower
    return Step(sign, coalition, without.at, export(value), nodes, player, edges, (with_player, without)), value


def _follow(graph: nx.DiGraph, tail: Node, player: Player) -> Node:
    for _, head, arriving in graph.out_edges(tail, data="player"):
        if arriving == player:
            return frozenset(head)
    raise LookupError(f"The lattice has no edge from {set_text(tail)} along which {player} arrives.")


def levels(root: Step) -> list[list[Step]]:
    """The steps at each depth, from the root to the leaves. All levels have the same sum."""
    found = [[root]]
    while children := [child for step in found[-1] for child in step.children]:
        found.append(children)
    return found


def trace_document(trace: Trace, digits: int | None = None, for_paper: bool = False) -> Document:
    """A trace as a tree and the sum of its leaves in plain text, and elsewhere with a line for each level."""
    sums = [_signed_sum(level, trace) for level in levels(trace.root)]
    has_values = not all(map(_is_own_symbol, trace.leaves))
    total = [with_decimal(trace.value, trace.in_decimals, digits)] if has_values else []
    tree: list[Block] = [*map(say, _tree(trace.root, trace, digits)), GAP]
    tree.append(say(" = ".join(map(str, [sums[0], sums[-1], *total]))))

    most = None if for_paper else MOST_TERMS
    start, *sides = (each.formula(most) for each in sums)
    value = value_formula(trace.value, trace.in_decimals, most) if has_values else None
    if value and for_paper and len(trace.leaves) > 1:
        terms = [(leaf.sign, term) for leaf in trace.leaves if (term := value_formula(leaf.value, trace.in_decimals))]
        sides += [m.Sum(tuple(terms))] if len(terms) == len(trace.leaves) else []
    lines = [NextLine("=", side) for side in ([*sides, value] if value else sides or [start])]
    if value and (decimal := approximation(trace.value, digits, trace.in_decimals)):
        lines.append(NextLine("≈", m.decimal(decimal)))
    typeset: list[Block] = [say("The derivative is taken apart, one player at a time:")]
    typeset.append(Calculation(start, tuple(lines)))
    if total and not value:
        typeset.append(say(f"Its value is {total[0]}."))
    return Document("A derivative, term by term", trace.players, (Layouts(tuple(tree), tuple(typeset)),))


def _signed_sum(steps: Iterable[Step], trace: Trace) -> DeltaSum:
    terms = (DeltaTerm(sympy.Integer(step.sign), step.coalition, step.at) for step in steps)
    return DeltaSum(tuple(terms), trace.players)


def _tree(step: Step, trace: Trace, digits: int | None, lead: str = "", indent: str = "") -> Iterator[str]:
    name = str(_signed_sum([replace(step, sign=1)], trace))
    line = lead + name
    if step.children:
        edges = (" → ".join(set_text(p for p in trace.players if p in end) for end in edge) for edge in step.edges[:2])
        more = f" and {len(step.edges) - 2} more edges" if len(step.edges) > 2 else ""
        line += f"    split by player {step.peeled}, who joins along {', '.join(edges)}{more}"
    if (not step.children or step.value.is_number) and not _is_own_symbol(step):
        line += f"    [{name} = {with_decimal(step.value, trace.in_decimals, digits)}]"
    yield line
    for child, twig, stem in zip(step.children, ("├── ", "└── "), ("│   ", "    "), strict=False):
        yield from _tree(child, trace, digits, indent + twig + ("+ " if child.sign > 0 else "- "), indent + stem)


def _is_own_symbol(step: Step) -> bool:
    """Whether the value only repeats the step's name, as on the generic game."""
    return bool(step.value.is_Symbol and step.value.name.startswith("F("))
