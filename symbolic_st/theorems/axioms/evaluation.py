"""An index as the axioms see it: its values on games given by dividends, and whether it is known to be linear."""

from collections.abc import Iterable, Mapping
from functools import partial

import sympy

from symbolic_st.exact.form import ZERO, LinearForm
from symbolic_st.exact.observer import Unknown
from symbolic_st.games.coalitions import Player, Roster, up_to
from symbolic_st.games.compact.dividends import DividendGame
from symbolic_st.games.game import Game
from symbolic_st.indices.index import Index, IndexFunction
from symbolic_st.theorems.conjectures.claims import UsersFunction
from symbolic_st.theorems.conjectures.counterexamples import trial_games
from symbolic_st.theorems.witnesses import Dividends
from symbolic_st.tracing.formulas import Compound, Expression, Formula, Relation, relations
from symbolic_st.tracing.functions import expression_of

Values = Mapping[int, LinearForm]
Setting = tuple[tuple[Player, ...], int]
"""The players and the order."""

NOT_DECLARED_LINEAR = "the index is not declared to be linear"


class NoValue(Exception):
    """A user's function has no exact value on this game."""


class Evaluation:
    """An `Evaluator` that remembers. It evaluates every coalition, and assumes only what the index declares."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self._values: dict[object, Values] = {}
        self._traces: dict[Setting, UsersFunction] = {}
        self._doubts: dict[Setting, str | None] = {}

    def __call__(self, roster: Roster, order: int, game: Dividends) -> Values:
        key = roster.labels, order, frozenset(game.items())
        if key not in self._values:
            values = zip(up_to(roster.n, order), self._compute(roster, order, game), strict=True)
            self._values[key] = {coalition: value for coalition, value in values if value}
        return self._values[key]

    def doubt(self, labels: tuple[Player, ...], order: int) -> str | None:
        """Why the values on unanimity games may not settle those on all games, or None if they do."""
        if self.index.function is None:
            return None if self.index.is_linear else NOT_DECLARED_LINEAR
        if (labels, order) not in self._doubts:
            self._doubts[labels, order] = _doubt_of_linearity(self._trace(self.index.function, Roster(labels), order))
        return self._doubts[labels, order]

    def divisors(self, settings: Iterable[Setting]) -> set[LinearForm]:
        """The index has no value for parameters at which one of these is zero."""
        found: set[LinearForm] = set()
        for labels, order in settings:
            found |= self.index.caveats.divisors.get(len(labels), set())
            found.update(self._traces[labels, order].divisors if (labels, order) in self._traces else ())
        return found

    def repeats(self, settings: Iterable[Setting], game: Dividends | None) -> bool:
        """Whether a user's function gives the same answers again: on opaque values, and on this game if it fits."""
        traces = [self._traces[setting] for setting in settings if setting in self._traces]
        return all(each.repeats_on(game if max(game or [0]) <= each.roster.everyone else None) for each in traces)

    def _compute(self, roster: Roster, order: int, game: Dividends) -> list[LinearForm]:
        if self.index.function is None:
            return list(map(self.index.on(DividendGame(roster, game), order), up_to(roster.n, order)))
        replay = self._trace(self.index.function, roster, order).on(game)
        if replay.returned is None:
            raise NoValue(replay.doubt)
        return _values(replay.returned)

    def _trace(self, function: IndexFunction, roster: Roster, order: int) -> UsersFunction:
        if (roster.labels, order) not in self._traces:
            self._traces[roster.labels, order] = UsersFunction(function, roster, program=partial(_against_zero, order))
            self._traces[roster.labels, order].explore()
        return self._traces[roster.labels, order]


def _against_zero(order: int, function: IndexFunction, game: Game) -> Formula:
    """A trace yields a formula, so each value becomes the left side of a relation."""
    values = (function(game, frozenset(game.roster.members(each)), order) for each in up_to(game.n, order))
    return Compound("and", tuple(Relation(expression_of(value), "=", Expression(ZERO)) for value in values))


def _values(returned: Formula) -> list[LinearForm]:
    return [each.left.form for each in relations(returned)]


def _doubt_of_linearity(traced: UsersFunction) -> str | None:
    if traced.doubt:
        return traced.doubt
    if not all(map(_is_linear, _values(traced.returned))) or traced.names.extremes:
        return "the index is not linear in the game"
    doubts = (traced.on(game).doubt for game in trial_games(traced.roster.n))
    return next(filter(None, doubts), None)


def _is_linear(form: LinearForm) -> bool:
    """Whether each term is one value of the game, times something that is free of them."""
    for term in form.coefficients:
        holding = [factor for factor in sympy.Mul.make_args(term) if factor.has(Unknown)]
        if len(holding) != 1 or not holding[0].is_Symbol:
            return False
    return True
