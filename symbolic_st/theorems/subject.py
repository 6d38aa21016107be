"""An index as the axioms see it: its values on games given by dividends, and whether it is known to be linear."""

from collections.abc import Mapping

import sympy

from symbolic_st.exact.form import Form
from symbolic_st.exact.secret import secret_in
from symbolic_st.games.coalitions import up_to
from symbolic_st.games.compact.dividends import DividendGame
from symbolic_st.games.roster import Player, Roster
from symbolic_st.indices.custom import FunctionIndex
from symbolic_st.indices.index import Index
from symbolic_st.theorems.laws import Dividends
from symbolic_st.theorems.replay import Traced, trace_program, trial_games

Values = Mapping[int, Form]


class NoValue(Exception):
    """A user's function has no exact value on this game."""


class Subject:
    """An `Evaluator` that remembers. Weights are linear by their form; a function has to show that it is."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self._values: dict[object, Values] = {}
        self._traces: dict[tuple[tuple[Player, ...], int], Traced] = {}
        self._doubts: dict[tuple[tuple[Player, ...], int], str | None] = {}
        self.asked: set[tuple[tuple[Player, ...], int]] = set()
        """The players and orders of the values that were looked up. A law may ask about smaller games."""

    def __call__(self, roster: Roster, order: int, game: Dividends) -> Values:
        self.asked.add((roster.labels, order))
        key = roster.labels, order, frozenset(game.items())
        if key not in self._values:
            self._values[key] = self._compute(roster, order, game)
        return self._values[key]

    def doubt(self, labels: tuple[Player, ...], order: int) -> str | None:
        """Why the values on unanimity games may not settle those on all games, or None if they do."""
        if not isinstance(self.index, FunctionIndex):
            return None
        if (labels, order) not in self._doubts:
            traced = self._trace(self.index, Roster(labels), order)
            doubts = (traced.replay(game)[1] for game in trial_games(len(labels)))
            linear = all(map(_is_linear, traced.outputs or []))
            self._doubts[labels, order] = traced.doubt or (
                next(filter(None, doubts), None) if linear else "it is not linear"
            )
        return self._doubts[labels, order]

    def _compute(self, roster: Roster, order: int, game: Dividends) -> Values:
        if not isinstance(self.index, FunctionIndex):
            value = self.index.on(DividendGame(roster, game), order)
            return {c: value(c) for c in up_to(roster.n, order) if any(c & carrier == c for carrier in game)}
        outputs, doubt = self._trace(self.index, roster, order).replay(game)
        if outputs is None:
            raise NoValue(doubt)
        return dict(zip(up_to(roster.n, order), outputs, strict=True))

    def _trace(self, index: FunctionIndex, roster: Roster, order: int) -> Traced:
        if (roster.labels, order) not in self._traces:
            coalitions = list(up_to(roster.n, order))
            self._traces[roster.labels, order] = trace_program(
                lambda F: [index.raw(F, order, c) for c in coalitions], roster, index.function
            )
        return self._traces[roster.labels, order]


def _is_linear(form: Form) -> bool:
    """Whether each term is one value of the game, times something that is free of them."""
    for term in form.coefficients:
        holding = [factor for factor in sympy.Mul.make_args(term) if secret_in(Form({factor: 1}))]
        if len(holding) != 1 or not holding[0].is_Symbol:
            return False
    return True
