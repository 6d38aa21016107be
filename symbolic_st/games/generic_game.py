"""The generic game, on which a calculation is a proof."""

from collections.abc import Iterable

import sympy

from symbolic_st import limits
from symbolic_st.errors import InputError, brief
from symbolic_st.exact.form import ONE, Form
from symbolic_st.exact.functional import Functional
from symbolic_st.exact.layers import Layer, object_array
from symbolic_st.games import table_costs
from symbolic_st.games.game import Game
from symbolic_st.games.roster import Players, Roster
from symbolic_st.games.tabulated import TabulatedGame


class GenericGame(TabulatedGame):
    kind = "generic game"

    def __init__(self, roster: Roster, name: str = "F") -> None:
        super().__init__(roster)
        self.name = name
        self._values: dict[int, Form] = {}
        self._coalitions: dict[sympy.Symbol, int] = {}

    def at(self, coalition: int) -> Form:
        if coalition not in self._values:
            names = (
                str(p) if isinstance(p, int) or p.isidentifier() else repr(p) for p in self.roster.members(coalition)
            )
            symbol = self.symbol(f"{self.name}({','.join(names)})")
            self._values[coalition], self._coalitions[symbol] = Form({symbol: 1}), coalition
        return self._values[coalition]

    def symbol(self, name: str) -> sympy.Symbol:
        return sympy.Symbol(name)

    @property
    def terms(self) -> frozenset[sympy.Expr]:
        return frozenset(term for form in self._table() for term in form.coefficients)

    @property
    def width(self) -> int:
        return 1 << self.n

    def layers(self) -> Iterable[Layer]:
        return [(ONE, object_array(self._table()))]

    def seconds(self, order: int, count: int) -> float:
        """A table that is past its own limit is refused for that, and waiting would not help."""
        return super().seconds(order, count) if self.n <= limits.GENERIC_TABLE_PLAYERS else 0

    def costs(self, order: int) -> table_costs.Costs:
        return table_costs.of_symbols(self.n)

    def functional(self, form: Form) -> Functional:
        """The coefficients of a linear combination of this game's values."""
        return Functional.of({self._coalitions[symbol]: c for symbol, c in form.coefficients.items()}, self.n)

    def _table(self) -> list[Form]:
        limits.require(
            self.n,
            limits.GENERIC_TABLE_PLAYERS,
            "players in a generic game whose 2^n symbols are written out",
            "verify works without writing them out.",
        )
        return [self.at(coalition) for coalition in range(1 << self.n)]


def generic(players: Players, name: str = "F") -> Game:
    """The game with a symbol of its own for each coalition. A linear identity that holds on it holds for every game.

    Games of the same name have the same symbols, so give a second game a name of its own.

    >>> game = generic(3)
    >>> game[1, 2], game[()]
    (F(1,2), F())
    """
    if not isinstance(name, str) or not name.isidentifier():
        raise InputError(f"name={brief(name)} must be a name such as 'G' or 'v'.")
    return GenericGame(Roster(players), name)
