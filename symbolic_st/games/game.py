"""What every kind of game offers."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable
from functools import cache, cached_property

import sympy

from symbolic_st import limits
from symbolic_st.display import Displayable
from symbolic_st.errors import InputError, brief
from symbolic_st.exact.convert import Value, export
from symbolic_st.exact.form import Form
from symbolic_st.exact.functional import Functional
from symbolic_st.exact.layers import Layer, Layered, form_layers
from symbolic_st.games import ranked
from symbolic_st.games.coalitions import count_up_to
from symbolic_st.games.roster import Coalition, Player, Roster

Integrands = Callable[[int], Layered]

_MOST_COALITIONS_AT_ONCE = 2**20


class Game(ABC, Displayable):
    """A set function F on the coalitions of some players. `game[1, 2]` is F({1, 2}), and `game[()]` is F(∅).

    Users rely on that lookup, `players` and `notes`. The other members are what the package asks of a kind of game;
    they speak in bit masks and forms.
    """

    kind = "game"
    notes: tuple[str, ...] = ()
    """What was assumed while the game was read, such as a missing F(∅)."""

    def __init__(self, roster: Roster) -> None:
        self.roster = roster
        self.n = roster.n

    @property
    def players(self) -> tuple[Player, ...]:
        return self.roster.labels

    def __getitem__(self, coalition: Coalition) -> Value:
        return export(self.at(self.roster.mask(coalition)))

    __call__ = __getitem__
    __iter__ = None  # Without this, Python would iterate by looking up the players 0, 1, 2, ...

    def __repr__(self) -> str:
        return f"<{self.kind} with players {self.roster.text(self.roster.everyone)}>"

    @abstractmethod
    def at(self, coalition: int) -> Form:
        """F(coalition)."""

    @property
    @abstractmethod
    def terms(self) -> frozenset[sympy.Expr]:
        """The terms of which the values are made."""

    @property
    def symbols(self) -> set[sympy.Symbol]:
        return {symbol for term in self.terms for symbol in term.free_symbols}

    @property
    def width(self) -> int:
        """The most terms that a value, or a sum of values, can have. It scales the cost of nearly everything."""
        return max(len(self.terms), 1)

    def layers(self) -> Iterable[Layer]:
        """The whole table, in binary order."""
        limits.require(self.n, limits.TABLE_PLAYERS, "players in a game that is written out as a table")
        return form_layers([self.at(coalition) for coalition in range(1 << self.n)])

    def integrands(self, order: int) -> Integrands:
        """A function from S, of at most `order` players, to the coefficients of g_S(u). It works when first asked."""
        if count_up_to(self.n, order) * self.width > _MOST_COALITIONS_AT_ONCE:
            return self.integrand
        sums = cache(lambda: ranked.sums_of_layers(self.layers(), order))
        return lambda coalition: ranked.integrand(sums(), coalition)

    def integrand(self, coalition: int) -> Layered:
        """The coefficients of g_S(u) = Δ_S f(u, ..., u) for one S."""
        return ranked.integrand(ranked.sums_of_layers(self.layers(), coalition.bit_count(), coalition), coalition)

    def likeness(self, coalition: int) -> Hashable:
        """A key that two coalitions share only if a symmetry of the game maps one to the other."""
        return coalition

    def evaluate(self, functional: Functional) -> Form:
        return functional.apply(self._kept_layers)

    @cached_property
    def _kept_layers(self) -> list[Layer]:
        return list(self.layers())


def require_game(game: object) -> None:
    if not isinstance(game, Game):
        raise InputError(f"{brief(game)} is not a game. Make one with symbolic_st.games or symbolic_st.load.")
