"""What every kind of game offers, and the games that are made from others."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cache, cached_property
from numbers import Number
from typing import Any, cast

import sympy

from symbolic_st import limits, progress
from symbolic_st.display import Displayable
from symbolic_st.errors import InputError, brief
from symbolic_st.exact.algebra import multiply, reciprocal
from symbolic_st.exact.convert import Value, export, form_at, has_decimals
from symbolic_st.exact.form import ONE, ZERO, LinearForm, Scalar, total
from symbolic_st.exact.intervals import size_of
from symbolic_st.exact.layers import Functional, Layer, Layered, dot, form_layers, layered
from symbolic_st.exact.observer import Label, refuse_in_a_trace, running
from symbolic_st.exact.text import exact_text
from symbolic_st.games import ranked
from symbolic_st.games.coalitions import Coalition, Player, Roster, as_label, class_count, count_up_to, positions

SCANNED_PLAYERS = 12  # Up to here a compact game finds its largest value by looking at them all.
_COALITIONS_AT_ONCE = 2**20  # Past this, a table's g_S are computed one by one.
Integrands = Callable[[int], Layered]
Weights = Callable[[int], list[LinearForm]]
"""From |S| to the weight on each power of u in g_S."""


class Game(ABC, Displayable):
    """A set function F on the coalitions of some players. `game[1, 2]` is F({1, 2}), and `game[()]` is F(∅).

    Users rely on that lookup, `players`, `notes`, sums and multiples of games, `game + 1`, `dual`, `restrict`, `merge`
    and `relabel`. The other members are what the package asks of a kind of game; they speak in bit masks and forms.
    """

    kind = "game"
    notes: tuple[str, ...] = ()
    """What was assumed while the game was read, such as a missing F(∅)."""
    normalization: LinearForm | None = None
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
        return Combination([(ONE, self), (ONE, self._as_game(other))])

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
        return Combination([(form_at("the factor", factor), self)])

    def __truediv__(self, divisor: object) -> Game:
        return self * reciprocal(form_at("the divisor", divisor))

    __radd__, __rmul__ = __add__, __mul__
    __array_ufunc__ = None  # NumPy's scalars then leave the product to us.

    def dual(self) -> Game:
        """The game T -> F(N) - F(N - T)."""
        return _dual(self)

    def restrict(self, players: Coalition) -> Game:
        """The game of these players alone. The others never come."""
        return _restricted(self, players)

    def merge(self, players: Coalition, name: Player | None = None) -> Game:
        """The game in which these players come as one, under `name` or the name of the first of them."""
        return _merged(self, players, name)

    def relabel(self, mapping: Mapping[Player, Player]) -> Game:
        """The game in which `mapping[i]` plays the part of i. Those who are not mapped keep their names."""
        return _relabelled(self, mapping)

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
    def at(self, coalition: int) -> LinearForm:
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
        return form_layers(list(map(self.at, progress.track(range(1 << self.n), 1 << self.n, "writing the table"))))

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
        return count_up_to(self.n, order) * self.width <= _COALITIONS_AT_ONCE

    def weighted(self, order: int, weights: Weights) -> Callable[[int], LinearForm]:
        """A function from S, of at most `order` players, to the sum of g_S's coefficients times the weights for |S|.

        A kind of game that can do this for all S at once, without writing each g_S out, does it here.
        """
        return weighted_one_by_one(self.integrands(order), weights)

    def distinct_values(self, order: int) -> int:
        """How many values of a symmetric index need work of their own. The others repeat these."""
        return class_count(self.classes, order)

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
        return self._scanned_spread() if self.n <= SCANNED_PLAYERS else None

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

    def evaluate(self, functional: Functional) -> LinearForm:
        return functional.apply(self._kept_layers)

    @cached_property
    def _kept_layers(self) -> list[Layer]:
        return list(self.layers())


class TabulatedGame(Game):
    """A game that holds a value for every coalition. All values of an index come from one pass over its table."""

    kind = "table"

    def weighted(self, order: int, weights: Weights) -> Callable[[int], LinearForm]:
        if not self.fits_at_once(order):
            return weighted_one_by_one(self.integrand, weights)
        sums = cache(lambda: self.derivative_sums(order))
        for_size = cache(lambda size: ranked.weighted(sums(), weights(size)))
        return lambda coalition: for_size(coalition.bit_count())(coalition)


def weighted_one_by_one(integrand: Integrands, weights: Weights) -> Callable[[int], LinearForm]:
    layers = cache(lambda size: layered(weights(size)))
    return lambda coalition: dot(integrand(coalition), layers(coalition.bit_count()))


def factor_text(factor: LinearForm) -> str:
    text = exact_text(factor.expression())
    return text if len(factor) <= 1 else f"({text})"


def require_game(game: object) -> None:
    if not isinstance(game, Game):
        raise InputError(f"{brief(game)} is not a game. Make one with symbolic_st.games or symbolic_st.load.")


def once_for_each(
    key_of: Callable[[int], Hashable], value_of: Callable[[int], LinearForm]
) -> Callable[[int], LinearForm]:
    """`value_of`, asked once for all the coalitions that share a key."""
    known: dict[Hashable, LinearForm] = {}

    def value(coalition: int) -> LinearForm:
        key = key_of(coalition)
        if key not in known:
            known[key] = value_of(coalition)
        return known[key]

    return value


class Combination(Game):
    kind = "sum of games"

    def __init__(self, parts: Iterable[tuple[LinearForm, Game]]) -> None:
        factors: dict[int, tuple[LinearForm, Game]] = {}
        for factor, game in parts:
            inner_parts = game.parts if isinstance(game, Combination) else [(ONE, game)]
            for inner, part in inner_parts:
                earlier, _ = factors.get(id(part), (ZERO, part))
                factors[id(part)] = earlier + multiply(factor, inner), part
        self.parts: list[tuple[LinearForm, Game]] = list(factors.values())
        super().__init__(self.parts[0][1].roster)
        self.in_decimals = any(game.in_decimals for _, game in self.parts)
        for _, game in self.parts:
            if game.players != self.players:
                players = " and ".join(each.roster.text(each.roster.everyone) for each in (self, game))
                raise InputError(f"Games that are added need the same players in the same sequence, not {players}.")

    def at(self, coalition: int) -> LinearForm:
        return total(multiply(factor, game.at(coalition)) for factor, game in self.parts)

    @cached_property
    def notation(self) -> str:
        factors = ({ONE: "", -ONE: "-"}.get(factor, f"{factor_text(factor)} ") for factor, _ in self.parts)
        terms = (factor + game.notation for factor, (_, game) in zip(factors, self.parts, strict=True))
        return " + ".join(terms).replace("+ -", "- ")

    @cached_property
    def terms(self) -> frozenset[sympy.Expr]:
        products = (multiply(factor, LinearForm({term: 1})) for factor, game in self.parts for term in game.terms)
        return frozenset(term for form in products for term in form.coefficients)

    @cached_property
    def magnitude(self) -> Scalar:
        if self.n <= SCANNED_PLAYERS:
            return super().magnitude
        return sum(size_of(factor) * game.magnitude for factor, game in self.parts)

    @cached_property
    def classes(self) -> tuple[Hashable, ...]:
        return tuple(zip(*(game.classes for _, game in self.parts), strict=True))

    def integrands(self, order: int) -> Integrands:
        each = [game.integrands(order) for _, game in self.parts]
        return lambda coalition: self._joined([integrand(coalition) for integrand in each])

    def integrand(self, coalition: int) -> Layered:
        return self._joined([game.integrand(coalition) for _, game in self.parts])

    def weighted(self, order: int, weights: Weights) -> Callable[[int], LinearForm]:
        """Each part is weighed in its own way, and once for all the coalitions that are alike in that part."""
        shared = cache(weights)
        each = []
        for factor, game in self.parts:
            value = game.weighted(order, shared)
            has_alike_players = len(set(game.classes)) < self.n
            each.append((factor, once_for_each(game.likeness, value) if has_alike_players else value))
        return lambda coalition: total(multiply(factor, value(coalition)) for factor, value in each)

    def distinct_values(self, order: int) -> int:
        return min(game.distinct_values(order) for _, game in self.parts)

    def sums_by_size(self, coalition: int) -> Layered | None:
        each = [sums for _, game in self.parts if (sums := game.sums_by_size(coalition)) is not None]
        return self._joined(each) if len(each) == len(self.parts) else None

    def _joined(self, each: list[Layered]) -> Layered:
        pairs = zip(self.parts, each, strict=True)
        return [(multiply(factor, unit), row) for (factor, _), layers in pairs for unit, row in layers]


_DUAL = "dual game"


class DerivedGame(Game):
    """Each player stands for a coalition of the source. Values are looked up there when they are needed."""

    def __init__(self, kind: str, call: str, source: Game, members: Mapping[Player, int]) -> None:
        super().__init__(Roster(list(members)))
        self.kind, self._source, self._members, self._call = kind, source, list(members.values()), call
        self.in_decimals = source.in_decimals

    @cached_property
    def notation(self) -> str:
        source = self._source.notation
        is_one_word = source.isidentifier() or isinstance(self._source, DerivedGame)
        return f"{source}.{self._call}" if is_one_word else f"({source}).{self._call}"

    def at(self, coalition: int) -> LinearForm:
        source, present = self._source, sum(self._members[player] for player in positions(coalition))
        if self.kind == _DUAL:
            return source.at(source.roster.everyone) - source.at(source.roster.everyone & ~present)
        return source.at(present)

    @cached_property
    def terms(self) -> frozenset[sympy.Expr]:
        return self._source.terms

    @property
    def width(self) -> int:
        return self._source.width


def _dual(game: Game) -> Game:
    return DerivedGame(_DUAL, "dual()", game, _singles(game))


def _restricted(game: Game, players: Coalition) -> Game:
    kept = game.roster.mask(players)
    members = {player: bit for player, bit in _singles(game).items() if bit & kept}
    return DerivedGame("restricted game", f"restrict({game.roster.text(kept)})", game, members)


def _merged(game: Game, players: Coalition, name: Player | None) -> Game:
    joined = game.roster.mask(players)
    if not joined:
        raise InputError("merge needs at least one player.")
    first = game.roster.members(joined)[0]
    members = [
        (p, joined if p == first else bit) for p, bit in _singles(game).items() if p == first or not bit & joined
    ]
    labels = Roster([p if p != first or name is None else as_label(name) for p, _ in members]).labels
    masks = {label: mask for label, (_, mask) in zip(labels, members, strict=True)}
    return DerivedGame("merged game", f"merge({game.roster.text(joined)})", game, masks)


def _relabelled(game: Game, mapping: Mapping[Player, Player]) -> Game:
    if not isinstance(mapping, Mapping):
        raise InputError(f"mapping={brief(mapping)} must map old names of players to new ones.")
    game.roster.mask(list(mapping))
    labels = Roster([mapping.get(player, player) for player in game.players]).labels
    members = dict(zip(labels, _singles(game).values(), strict=True))
    sequence = game.players if members.keys() == set(game.players) else labels
    masks = {player: members[player] for player in sequence}
    return DerivedGame("relabelled game", f"relabel({brief(dict(mapping))})", game, masks)


def _singles(game: Game) -> dict[Player, int]:
    return {player: 1 << position for position, player in enumerate(game.players)}
