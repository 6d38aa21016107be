"""Axioms as linear equations. The unknowns are the values of a linear index on the unanimity games."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import sympy

from symbolic_st.errors import CoalitionError, InputError
from symbolic_st.exact.algebra import is_polynomial, multiply
from symbolic_st.exact.form import ONE, UNIT, Form, Scalar, Term, total
from symbolic_st.exact.layers import object_array, subset_sums
from symbolic_st.exact.observer import Unknown
from symbolic_st.games.coalitions import up_to
from symbolic_st.games.game import Game
from symbolic_st.games.roster import Roster
from symbolic_st.indices.index import Index
from symbolic_st.theorems.axioms.statements import Axiom, Statements
from symbolic_st.theorems.axioms.users import UsersAxiom
from symbolic_st.theorems.conjectures.cases import Facts, Unknowns
from symbolic_st.theorems.conjectures.claims import UsersFunction, game_names
from symbolic_st.theorems.tally import Dividends
from symbolic_st.tracing.formulas import Relation, members
from symbolic_st.tracing.functions import DOES_NOT_REPEAT


class Cell(NamedTuple):
    """The value I(S), of this order, on the unanimity game of R among n players. An index sees their positions only."""

    n: int
    order: int
    coalition: int
    carrier: int


CellEquation = frozenset[tuple[Cell | None, Scalar]]
"""These multiples of the unknowns add up to 0. None stands for the number 1."""


def cells_of(n: int, order: int) -> list[Cell]:
    return [Cell(n, order, coalition, carrier) for carrier in up_to(n, n) for coalition in up_to(n, order)]


class UnknownIndex(Index):
    """Gives each cell a symbol, and notes at which numbers of players and orders it was asked."""

    name = "I"

    def __init__(self, most_players: int) -> None:
        self.settings: dict[tuple[int, int], None] = {}
        self._most_players = most_players
        self._symbols: dict[Cell, sympy.Symbol] = {}
        self._cells: dict[Term, Cell | None] = {UNIT: None}

    def equations(self, axiom: Axiom | UsersAxiom, n: int, order: int) -> list[CellEquation]:
        rows = self._of_users(axiom, n, order) if isinstance(axiom, UsersAxiom) else self._of_ours(axiom, n, order)
        return list(dict.fromkeys(frozenset(row.items()) for row in rows if row))

    def on(self, game: Game, order: int, *, all_at_once: bool = True) -> Callable[[int], Form]:
        dividends = subset_sums(object_array(map(game.at, range(1 << game.n))), -1)
        by_carrier = {carrier: dividend for carrier, dividend in enumerate(dividends) if dividend}
        return lambda coalition: self.value(game.n, order, coalition, by_carrier)

    def value(self, n: int, order: int, coalition: int, dividends: Dividends) -> Form:
        if n > self._most_players:
            raise InputError(
                f"An axiom asks about {n} players, which is more than n. Let its argument be the larger game, and get "
                "the smaller one from that with `restrict` or `merge`."
            )
        self.settings[n, order] = None
        parts = (
            (dividend, self._symbol(Cell(n, order, coalition, carrier))) for carrier, dividend in dividends.items()
        )
        return total(multiply(dividend, Form({symbol: 1})) for dividend, symbol in parts)

    def _symbol(self, cell: Cell) -> sympy.Symbol:
        if cell not in self._symbols:
            self._symbols[cell] = Unknown("I")
            self._cells[self._symbols[cell]] = cell
        return self._symbols[cell]

    def _of_ours(self, axiom: Axiom, n: int, order: int) -> Iterator[dict[Cell | None, Scalar]]:
        def evaluate(roster: Roster, k: int, game: Dividends) -> dict[int, Form]:
            return {coalition: self.value(roster.n, k, coalition, game) for coalition in up_to(roster.n, k)}

        statements = Statements(evaluate, Roster(n), order)
        for carrier in up_to(n, n):
            for equations in axiom.statement(statements, {carrier: ONE}):
                for left, right in equations.pairs():
                    yield {self._cells[term]: c for term, c in (left - right).coefficients.items()}

    def _of_users(self, axiom: UsersAxiom, n: int, order: int) -> Iterable[dict[Cell | None, Scalar]]:
        """The axiom holds for all games exactly if the factor of each product of their values is zero."""
        claim, roster = axiom.about(self, order), Roster(n)
        unknowns = Unknowns(roster, game_names(claim))
        traced = UsersFunction(claim, roster, game_names(claim), unknowns.names)
        try:
            traced.explore(Facts.none(unknowns))
        except CoalitionError:
            if n == self._most_players:
                raise
            return []  # It names a player, or a size of coalition, that a game this small does not have.
        if doubt := traced.doubt or traced.omission or (None if traced.repeats() else DOES_NOT_REPEAT):
            raise InputError(f"The axiom {axiom.name!r} gives no equations: {doubt}.")
        if traced.has_read_a_game:
            traced.require_a_comparison(f"axiom {axiom.name!r}")
        not_linear = InputError(
            f"The axiom {axiom.name!r} must consist of equations that are linear in the index, without "
            "parameters. `verify` can check any other axiom for a given index."
        )
        rows: dict[tuple[int, Term], dict[Cell | None, Scalar]] = {}
        for number, part in enumerate(members("and", traced.statement)):
            if not isinstance(part, Relation) or part.sign != "=":
                raise not_linear
            for term, coefficient in part.surplus.coefficients.items():
                rest, unknown = term.as_independent(*term.free_symbols - traced.notation.values.keys(), as_Add=False)
                if unknown not in self._cells or not is_polynomial(Form({rest: 1})):
                    raise not_linear
                rows.setdefault((number, rest), {})[self._cells[unknown]] = coefficient
        return rows.values()
