"""What every kind of game offers."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cache, cached_property
from numbers import Number
from typing import Any, cast

import sympy

from symbolic_st import limits
from symbolic_st.display import Displayable
from symbolic_st.errors import InputError, brief
from symbolic_st.exact.algebra import reciprocal
from symbolic_st.exact.convert import Value, export, form_at, has_decimals
from symbolic_st.exact.form import ONE, Form, Scalar
from symbolic_st.exact.functional import Functional
from symbolic_st.exact.intervals import size_of
from symbolic_st.exact.layers import Layer, Layered, dot, form_layers, layered
from symbolic_st.exact.observer import Label, refuse_in_a_trace, running
from symbolic_st.exact.text import exact_text
from symbolic_st.games import ranked
from symbolic_st.games.coalitions import count_up_to, positions
from symbolic_st.games.roster import Coalition, Player, Roster

Integrands = Callable[[int], Layered]
Weights = Callable[[int], list[Form]]
"""From |S| to the weight on each power of u in g_S."""


class Game(ABC, Displayable):
    """A set function F on the coalitions of some players. `game[1, 2]` is F({1, 2}), and `game[()]` is F(∅).

    Users rely on that lookup, `players`, `notes`, sums and multiples of games, `game + 1`, `dual`, `restrict`, `merge`
    and `relabel`. The other members are what the package asks of a kind of game; they speak in bit masks and forms.
    """

    kind = "game"
    notes: tuple[str, ...] = ()
    """What was assumed while the game was read, such as a missing F(∅)."""
    normalization: Form | None = None
    """What a backend subtracts from the values, if the game's file says so."""
    in_decimals = False
    """Whether its values were given as decimals. They are then printed as 41.06, and not as 2053/50."""

    def __init__(self, roster: Roster) -> None:
        self.roster = roster
        self.n = roster.n

    @property
    def players(self) -> tuple[Player, ...]:
        return self.roster.labels

    def __getitem__(self, coalition: Coalition) -> Value:
        mask = self.roster.mask(coalition)
        return export(self.at(mask), lambda: self.label(0, mask))

    __call__ = __getitem__
    __iter__ = None  # Without this, Python would iterate by looking up the players 0, 1, 2, ...

    def __eq__(self, other: object) -> bool:
        if (trace := running.get()) and other is not self and isinstance(other, Game | Number):
            trace.note_compared_games()  # `F == 0` means the zero game.
        return super().__eq__(other)

    def __hash__(self) -> int:
        if trace := running.get():
            trace.note_hashed(self)
        return super().__hash__()

    def __add__(self, other: object) -> Game:
        """A number is added to every value, F(∅) too."""
        if type(other) is int and other == 0:  # The start of `sum`.
            return self
        return _combination([(ONE, self), (ONE, self._as_game(other))])

    def __sub__(self, other: object) -> Game:
        return self + -self._as_game(other)

    def __rsub__(self, other: object) -> Game:
        return self._as_game(other) - self

    def _as_game(self, term: Any) -> Game:
        from symbolic_st.games.compact.dividends import DividendGame

        if issubclass(type(term), Game):
            return cast(Game, term)
        constant = DividendGame(self.roster, {0: form_at("the term", term)})
        constant.in_decimals, constant.notation = has_decimals([term]), factor_text(constant.at(0))
        return constant

    def __neg__(self) -> Game:
        return self * -1

    def __mul__(self, factor: object) -> Game:
        return _combination([(form_at("the factor", factor), self)])

    def __truediv__(self, divisor: object) -> Game:
        return self * reciprocal(form_at("the divisor", divisor))

    __radd__, __rmul__ = __add__, __mul__
    __array_ufunc__ = None  # NumPy's scalars then leave the product to us.

    def dual(self) -> Game:
        """The game T -> F(N) - F(N - T)."""
        from symbolic_st.games import derived

        return derived.dual(self)

    def restrict(self, players: Coalition) -> Game:
        """The game of these players alone. The others never come."""
        from symbolic_st.games import derived

        return derived.restricted(self, players)

    def merge(self, players: Coalition, name: Player | None = None) -> Game:
        """The game in which these players come as one, under `name` or the name of the first of them."""
        from symbolic_st.games import derived

        return derived.merged(self, players, name)

    def relabel(self, mapping: Mapping[Player, Player]) -> Game:
        """The game in which `mapping[i]` plays the part of i. Those who are not mapped keep their names."""
        from symbolic_st.games import derived

        return derived.relabelled(self, mapping)

    def __str__(self) -> str:
        refuse_in_a_trace("turns a game into text")
        return super().__str__()

    @cached_property
    def notation(self) -> str:
        """What the statement of a claim calls it."""
        return f"a {self.kind}"

    def label(self, coalition: int, at: int) -> Label | None:
        """What that statement calls δ_S F(T). With None it is written out."""
        return None

    def __repr__(self) -> str:
        refuse_in_a_trace("turns a game into text")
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
        instead = f"This {self.kind} has to be written out for that. Single values can still be looked up."
        limits.require(self.n, limits.TABLE_PLAYERS, "players in a game that is written out as a table", instead)
        return form_layers([self.at(coalition) for coalition in range(1 << self.n)])

    def integrands(self, order: int) -> Integrands:
        """A function from S, of at most `order` players, to the coefficients of g_S(u). It works when first asked."""
        if not self.fits_at_once(order):
            return self.integrand
        sums = cache(lambda: self.derivative_sums(order))
        return lambda coalition: ranked.integrand(sums(), coalition)

    def integrand(self, coalition: int) -> Layered:
        """The coefficients of g_S(u) = Δ_S f(u, ..., u) for one S."""
        return ranked.integrand(self.derivative_sums(coalition.bit_count(), coalition), coalition)

    def derivative_sums(self, order: int, only: int | None = None) -> ranked.LayerSums:
        """From the table, the sums of δ_S F(T) by size: for every S up to this order, or for the one S in `only`."""
        return ranked.sums_of_layers(self.layers(), order, only)

    def fits_at_once(self, order: int) -> bool:
        """Whether those sums are few enough to be held for every S."""
        return count_up_to(self.n, order) * self.width <= limits.Default.COALITIONS_AT_ONCE

    def weighted(self, order: int, weights: Weights) -> Callable[[int], Form]:
        """A function from S, of at most `order` players, to the sum of g_S's coefficients times the weights for |S|.

        A kind of game that can do this for all S at once, without writing each g_S out, does it here.
        """
        return weighted_one_by_one(self.integrands(order), weights)

    def seconds(self, order: int, count: int) -> float:
        """The forecast for `count` values of an index, for coalitions of at most `order` players that are not alike."""
        return 2e-5 * count * self.width

    def counting_seconds(self, order: int, count: int) -> float:
        """The same for `sums_by_size`, and for the one or two values of F that are looked up beside each."""
        return self.seconds(order, count)

    def sums_by_size(self, coalition: int) -> Layered | None:
        """Entry t is the sum of δ_S F(T) over the T of size t, if the game can count that without g_S.

        It is the side of Theorem 3 that counts orders, so it may share no formula with `integrand`.
        """
        return None

    @cached_property
    def magnitude(self) -> Scalar:
        """A bound on |F|, or on the numbers of which F is the sum. Rounding errors are measured against it."""
        return max(size_of(self.at(coalition)) for coalition in range(1 << self.n))

    @cached_property
    def spread(self) -> Scalar | None:
        """max F - min F, if the values are rational and that takes little work."""
        return self._scanned_spread() if self.n <= limits.Default.SCANNED_PLAYERS else None

    def _scanned_spread(self) -> Scalar | None:
        values = [self.at(coalition).rational for coalition in range(1 << self.n)]
        return None if None in values else max(values) - min(values)  # type: ignore[type-var, operator]

    @cached_property
    def sensitivity(self) -> Scalar:
        """How far a link can move F for each unit of relative error in what it is applied to. It is 0 without one."""
        return 0

    @cached_property
    def classes(self) -> tuple[Hashable, ...]:
        """A key for each player. Two players share one only if swapping them leaves the game as it is."""
        return tuple(range(self.n))

    def likeness(self, coalition: int) -> Hashable:
        """A key that coalitions share if they take as many players from each class."""
        return tuple(sorted(self._class_numbers[player] for player in positions(coalition)))

    @cached_property
    def _class_numbers(self) -> list[int]:
        numbers: dict[Hashable, int] = {}
        return [numbers.setdefault(key, len(numbers)) for key in self.classes]

    def evaluate(self, functional: Functional) -> Form:
        return functional.apply(self._kept_layers)

    @cached_property
    def _kept_layers(self) -> list[Layer]:
        return list(self.layers())


def weighted_one_by_one(integrand: Integrands, weights: Weights) -> Callable[[int], Form]:
    layers = cache(lambda size: layered(weights(size)))
    return lambda coalition: dot(integrand(coalition), layers(coalition.bit_count()))


def factor_text(factor: Form) -> str:
    text = exact_text(factor.expression())
    return text if len(factor) <= 1 else f"({text})"


def _combination(parts: list[tuple[Form, Game]]) -> Game:
    from symbolic_st.games.combination import Combination  # A subclass, so it cannot be imported first.

    return Combination(parts)


def require_game(game: object) -> None:
    if not isinstance(game, Game):
        raise InputError(f"{brief(game)} is not a game. Make one with symbolic_st.games or symbolic_st.load.")
