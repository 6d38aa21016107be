"""What an index is: a weight on each power of u in g_S, which is a weight on each Moebius coefficient."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from math import comb
from typing import Literal

from symbolic_st import progress
from symbolic_st.errors import InputError, OtherPlayersError
from symbolic_st.exact.form import LinearForm, Scalar
from symbolic_st.exact.intervals import size_of
from symbolic_st.exact.layers import Functional, layered
from symbolic_st.exact.polynomials import on_sizes
from symbolic_st.games.coalitions import Player, Roster, set_text
from symbolic_st.games.game import Game, Integrands, weighted_one_by_one

Weight = Callable[[int, int, int, int], Scalar | LinearForm]
IndexFunction = Callable[[Game, frozenset[Player], int], object]
Rows = Iterable[tuple[int, Functional]]
ListedRows = Iterable[tuple[int, Mapping[int, LinearForm]]]
OrdersTaken = Literal["any", "first", "all by default"]
"""Any order, which must be named; order 1 alone; or any order, and n if none is named."""


@dataclass(frozen=True)
class Definition:
    """A route to an index that shares no formula with its weights."""

    name: str
    rows: Callable[[int, int], Rows]
    """From n and k to each S, with I(S) as a linear function of the game."""
    solves_a_system: bool = False


@dataclass(frozen=True)
class ListedDefinition:
    """A definition that asks who the players are, and whose coefficients may hold symbols."""

    name: str
    rows: Callable[[Roster, int], ListedRows]
    """From the players and k to each S, with the coefficient of each F(T) in I(S)."""
    is_rational: bool = True


@dataclass(frozen=True)
class WeightSource:
    """The function that gives the weights, as it was written, so that it can be run with r as a symbol."""

    function: Callable[..., object]
    named: frozenset[str] | None = None
    """The arguments that it takes by name, as SymPy integers. With None it takes n, k, s and r, as Python's."""
    is_on_derivatives: bool = False
    """If so, it takes t in place of r."""


@dataclass
class Caveats:
    """What the calls of a user's weight have shown so far, and its values do not."""

    doubt: str | None = None
    """Why the values may be wrong for some parameters."""
    divisors: dict[int, set[LinearForm]] = field(default_factory=dict)
    """For each number of players: the weights are not defined where one of these is zero."""


class Index(ABC):
    """An interaction index. Pass it wherever the name of an index is taken. Only its `name` is public."""

    # An index declares what it is. Each of these three is false unless it is declared, and nothing else is assumed.
    is_linear = False
    """I(S) is a linear function of the game, by construction."""
    is_symmetric = False
    """Relabelling the players relabels the values, by construction."""
    has_weights = False
    """It is given by a weight on each dividend that depends on sizes alone, which `weights` lists."""
    function: IndexFunction | None = None
    """The user's function, if it is one. It can then be run on opaque values, and so shown to be linear."""

    players: tuple[Player, ...] | None = None
    """Those whom it names. It then takes only the games of exactly these players."""
    call: str | None = None
    """The Python that makes it, if its name does not."""

    name: str
    spelt_out: tuple[str, ...]
    definitions: tuple[Definition | ListedDefinition, ...] = ()
    orders: OrdersTaken = "any"

    @property
    def caveats(self) -> Caveats:
        return Caveats()

    @abstractmethod
    def on(self, game: Game, order: int, *, all_at_once: bool = True) -> Callable[[int], LinearForm]:
        """The function from S to I(S)."""

    def weights(self, n: int, order: int, size: int) -> list[LinearForm]:
        """The weight on each power of u in g_S, for |S| = size. Only an index that `has_weights` is asked."""
        raise NotImplementedError

    def weight_source(self, size: int) -> WeightSource | None:
        """Where `weights` gets those for |S| = size, if it is from one function of n, k, s and r."""
        return None

    def on_integrands(self, integrand: Integrands, n: int, order: int) -> Callable[[int], LinearForm]:
        """The function from S to I(S), from the weights and a game's g_S."""
        return weighted_one_by_one(integrand, partial(self.weights, n, order))

    def total_weight(self, n: int, order: int, size: int) -> Scalar:
        """The sum, over all T, of the absolute weight of F(T) in I(S). If that is not known, that of δ_S stands in."""
        terms_in_a_derivative: int = 2**size
        if not self.has_weights:
            return terms_in_a_derivative
        result: Scalar = 0
        for unit, row in layered(self.weights(n, order, size)):
            on_derivatives = sum(comb(n - size, t) * abs(weight) for t, weight in enumerate(on_sizes(row)))
            result += size_of(unit) * on_derivatives
        return result * terms_in_a_derivative

    def fits(self, roster: Roster) -> bool:
        return self.players is None or set(self.players) == set(roster.labels)

    def require_players(self, roster: Roster) -> None:
        if not self.fits(roster):
            named, present = set_text(self.players or ()), roster.text(roster.everyone)
            kinds = " They look alike, but one has text where the other has a number." if named == present else ""
            raise OtherPlayersError(f"This {self.name} is for the players {named}, and the game has {present}.{kinds}")

    def takes(self, order: int) -> bool:
        return order == 1 or self.orders != "first"

    def order_for(self, roster: Roster, order: object) -> int:
        """The order that a user gave, checked, or the index's own if it has one."""
        self.require_players(roster)
        if order is None and self.orders != "any":
            return 1 if self.orders == "first" else roster.n
        if order is None:
            raise InputError(
                f"{self.name} needs an order (order=, or -k), between 1 and the number of players ({roster.n})."
            )
        checked = roster.order(order)
        if not self.takes(checked):
            raise InputError(f"{self.name} is a value of single players, so its order is 1, not {checked}.")
        return checked

    def __repr__(self) -> str:
        return f"<index {self.name}>"


@dataclass(frozen=True, repr=False, eq=False)
class WeightedIndex(Index):
    """I(S) = Σ_{R ⊇ S} weight(n, k, |S|, |R|) δ_R F(∅), for |S| <= k."""

    is_linear = is_symmetric = has_weights = True

    name: str
    spelt_out: tuple[str, ...]
    weight: Weight
    definitions: tuple[Definition, ...] = ()
    baseline: bool = False
    """If so, I(∅) is F(∅) by convention, and `weight` is not asked about it."""
    orders: OrdersTaken = "any"

    @property
    def caveats(self) -> Caveats:
        return getattr(self.weight, "caveats", Caveats())

    def weights(self, n: int, order: int, size: int) -> list[LinearForm]:
        carriers = progress.track(range(size, n + 1), n + 1 - size, "weights")
        return [self.weight_at(n, order, size, carrier) for carrier in carriers]

    def weight_at(self, n: int, order: int, size: int, carrier: int) -> LinearForm:
        weight = int(not carrier) if self.baseline and not size else self.weight(n, order, size, carrier)
        return weight if isinstance(weight, LinearForm) else LinearForm.of(weight)

    def weight_source(self, size: int) -> WeightSource | None:
        if self.baseline and not size:
            return WeightSource(lambda n, k, s, r: int(r == 0))
        return getattr(self.weight, "source", WeightSource(self.weight))

    def on(self, game: Game, order: int, *, all_at_once: bool = True) -> Callable[[int], LinearForm]:
        if all_at_once:
            return game.weighted(order, partial(self.weights, game.n, order))
        return self.on_integrands(game.integrand, game.n, order)
