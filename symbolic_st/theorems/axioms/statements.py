"""The axioms, each stated once: as equations on games that are built from a given one so as to meet the premise.

Games are given by their dividends. For a linear index it is enough that an axiom holds on each unanimity game. The same
statements serve to check an index, to look for a counterexample, and as the equations of the uniqueness theorem.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import pairwise
from typing import Literal

from symbolic_st.calculus.notation import SUM_OF_VALUES
from symbolic_st.exact.algebra import multiply
from symbolic_st.exact.form import ONE, ZERO, LinearForm, total
from symbolic_st.games.coalitions import Roster, of_size, up_to, without_player
from symbolic_st.indices.index import Index
from symbolic_st.theorems.tally import Dividends, Equations

Evaluator = Callable[[Roster, int, Dividends], Mapping[int, LinearForm]]
"""From the players, the order and a game to the index's values. Those that are left out are 0."""


class Statements:
    def __init__(self, evaluate: Evaluator, roster: Roster, order: int) -> None:
        self.evaluate, self.roster, self.order = evaluate, roster, order
        self.coalitions = list(up_to(roster.n, order))
        self.players = list(of_size(roster.n, 1))

    def index(self, game: Dividends, coalitions: Sequence[int], order: int | None = None) -> list[LinearForm]:
        return _picked(self.evaluate(self.roster, order or self.order, game), coalitions)

    def linearity(self, game: Dividends) -> Iterator[Equations]:
        """I(F) = Σ_R δ_R F(∅) I(the unanimity game of R)."""
        parts = [(dividend, self.index({carrier: ONE}, self.coalitions)) for carrier, dividend in game.items()]
        summed = [total(multiply(dividend, row[i]) for dividend, row in parts) for i in range(len(self.coalitions))]
        yield Equations(game, "I({S})", self.coalitions, self.index(game, self.coalitions), summed)

    def symmetry(self, game: Dividends) -> Iterator[Equations]:
        """Swapping two players in the game swaps them in the values. Swaps of neighbours make up every relabelling."""
        for first, second in pairwise(self.players):
            pair = first | second
            swapped_game = {_swapped(pair, carrier): dividend for carrier, dividend in game.items()}
            swapped = self.index(swapped_game, [_swapped(pair, coalition) for coalition in self.coalitions])
            subject = f"I({{S}}), before and after {self.roster.text(pair)} are swapped,"
            yield Equations(game, subject, self.coalitions, self.index(game, self.coalitions), swapped)

    def null_player(self, game: Dividends) -> Iterator[Equations]:
        """If i never changes F, then I(S) = 0 for each S that holds i."""
        return self._without_interactions(game, "adds nothing", keeps_own=False)

    def dummy(self, game: Dividends) -> Iterator[Equations]:
        """If i always adds c, then I({i}) = c, and I(S) = 0 for each larger S that holds i."""
        return self._without_interactions(game, "always adds the same amount", keeps_own=True)

    def efficiency(self, game: Dividends) -> Iterator[Equations]:
        """The values of the non-empty S sum to F(N) - F(∅), and I(∅) = F(∅)."""
        yield from self.efficiency_sum(game)
        yield from (replace(each, about_empty_set=True) for each in self.empty_set(game))

    def efficiency_sum(self, game: Dividends) -> Iterator[Equations]:
        gain = total(dividend for carrier, dividend in game.items() if carrier)
        yield Equations(game, SUM_OF_VALUES, [0], [total(self.index(game, self.coalitions[1:]))], [gain])

    def empty_set(self, game: Dividends) -> Iterator[Equations]:
        yield Equations(game, "I({S})", [0], self.index(game, [0]), [game.get(0, ZERO)])

    def interaction_distribution(self, game: Dividends) -> Iterator[Equations]:
        """On the unanimity game of R, I(S) = 0 for each proper subset S of R with |S| < k."""
        if list(game.values()) == [ONE]:
            (carrier,) = game
            proper_subsets = (c for c in self.coalitions[1:] if c & carrier == c and c != carrier)
            inside = [coalition for coalition in proper_subsets if coalition.bit_count() < self.order]
            yield Equations(game, "I({S})", inside, self.index(game, inside), [ZERO] * len(inside))
            if carrier:
                yield Equations(game, "I({S})", [0], self.index(game, [0]), [ZERO], about_empty_set=True)

    def recursion(self, game: Dividends) -> Iterator[Equations]:
        """I(S) = I(S - j) of T -> F(T + j) - F(j), less I(S - j) of F; both without j, at the order min(k, n - 1)."""
        if self.order == 1:
            return
        for position, player in enumerate(self.players):
            squeeze = partial(without_player, position=position)
            absent = {squeeze(carrier): dividend for carrier, dividend in game.items() if not carrier & player}
            present = {carrier: dividend for carrier, dividend in absent.items() if carrier}
            for carrier, dividend in game.items():
                if carrier & player and carrier != player:
                    present[squeeze(carrier)] = present.get(squeeze(carrier), ZERO) + dividend
            larger = [coalition for coalition in self._holding[player] if coalition != player]
            others, rests = self._others[player], list(map(squeeze, larger))
            upper, lower = (
                _picked(self.evaluate(others, min(self.order, others.n), g), rests) for g in (present, absent)
            )
            differences = [a - b if b else a for a, b in zip(upper, lower, strict=True)]
            subject = f"I({{S}}), with j = {self.roster.text(player)[1:-1]},"
            yield Equations(game, subject, larger, self.index(game, larger), differences)

    def shapley_value(self, game: Dividends) -> Iterator[Equations]:
        """At order 1, each player gets an equal share of each dividend that they are part of."""
        shares = [total(d / c.bit_count() for c, d in game.items() if c & player) for player in self.players]
        yield Equations(game, "I({S}) at order 1", self.players, self.index(game, self.players, order=1), shares)

    def equals(self, other: Evaluator, empty_set: bool, game: Dividends) -> Iterator[Equations]:
        """The index is another one: on ∅, or on every other coalition."""
        coalitions = [0] if empty_set else self.coalitions[1:]
        theirs = _picked(other(self.roster, self.order, game), coalitions)
        yield Equations(game, "I({S})", coalitions, self.index(game, coalitions), theirs)

    def _without_interactions(self, game: Dividends, premise: str, keeps_own: bool) -> Iterator[Equations]:
        for player, coalitions in self._holding.items():
            reduced = {c: d for c, d in game.items() if not c & player or (keeps_own and c == player)}
            if reduced or not game:
                expected = [reduced.get(player, ZERO)] + [ZERO] * (len(coalitions) - 1)
                where = f", in which {self.roster.text(player)[1:-1]} {premise}"
                yield Equations(reduced, "I({S})", coalitions, self.index(reduced, coalitions), expected, where)

    @cached_property
    def _holding(self) -> dict[int, list[int]]:
        return {player: [c for c in self.coalitions if c & player] for player in self.players}

    @cached_property
    def _others(self) -> dict[int, Roster]:
        return {player: Roster(self.roster.members(self.roster.everyone ^ player)) for player in self.players}


@dataclass(frozen=True)
class Axiom:
    statement: Callable[[Statements, Dividends], Iterable[Equations]]
    sides: tuple[str, str]
    follows_from: Literal["is_linear", "is_symmetric", "has_weights"] | None = None
    """What an index may declare of itself, so that it obeys the axiom by construction."""

    @property
    def is_declarable(self) -> bool:
        """Whether the declaration is the axiom itself."""
        return self.follows_from in ("is_linear", "is_symmetric")

    def construction(self, index: Index) -> str | None:
        """Why the index obeys the axiom by construction, if it does."""
        if self.follows_from is None or not getattr(index, self.follows_from):
            return None
        if index.has_weights:
            return "I(S) is a sum of the dividends of the supersets of S, with weights that depend on sizes alone"
        return "the index declares it"


AXIOMS = {
    "linearity": Axiom(Statements.linearity, ("index", "by linearity"), follows_from="is_linear"),
    "symmetry": Axiom(Statements.symmetry, ("before", "after"), follows_from="is_symmetric"),
    "null-player": Axiom(Statements.null_player, ("index", "axiom"), follows_from="has_weights"),
    "dummy": Axiom(Statements.dummy, ("index", "axiom")),
    "efficiency": Axiom(Statements.efficiency, ("index", "game")),
    "interaction-distribution": Axiom(Statements.interaction_distribution, ("index", "axiom")),
    "recursion": Axiom(Statements.recursion, ("index", "by recursion")),
    "shapley-value": Axiom(Statements.shapley_value, ("index", "Shapley value")),
}
"""Those of the axiom table."""
NAMED_AXIOMS = AXIOMS | {
    "efficiency-sum": Axiom(Statements.efficiency_sum, ("index", "game")),
    "empty-set": Axiom(Statements.empty_set, ("index", "game")),
}


def _swapped(pair: int, coalition: int) -> int:
    """The coalition after the two players have changed places."""
    holds_just_one = (coalition & pair).bit_count() == 1
    return coalition ^ pair if holds_just_one else coalition


def _picked(values: Mapping[int, LinearForm], coalitions: Sequence[int]) -> list[LinearForm]:
    return [values.get(coalition, ZERO) for coalition in coalitions]
