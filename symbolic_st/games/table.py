"""Games that hold a value for every coalition, and the ways to make them."""

import numbers
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date, timedelta
from fractions import Fraction
from functools import cached_property
from itertools import islice, pairwise
from operator import mul
from typing import Any, Literal

import numpy as np
import sympy

from symbolic_st import limits, progress
from symbolic_st.errors import InputError, brief, placed
from symbolic_st.exact.convert import Floats, check_floats, given_form, has_decimals, to_form
from symbolic_st.exact.form import ONE, UNIT, ZERO, LinearForm, Scalar
from symbolic_st.exact.intervals import size_of
from symbolic_st.exact.layers import (
    Array,
    Functional,
    Layer,
    array_layers,
    array_places,
    common_denominator,
    fits_limbs,
    object_array,
)
from symbolic_st.exact.observer import running
from symbolic_st.games import folding, ranked
from symbolic_st.games.coalitions import (
    Coalition,
    Player,
    Players,
    Roster,
    holds,
    labels_in,
    set_text,
    sizes,
    sorted_labels,
    up_to,
)
from symbolic_st.games.data import Table, read_table
from symbolic_st.games.game import Game, TabulatedGame

Layout = Literal["binary", "size"]
Row = tuple[str, Coalition, object]
"""The place that an error is to name, the members and the value."""

EMPTY_IS_ZERO = "The empty coalition has no value in the table, so F(∅) = 0."
_COMPACT = "Up to 24 players fit in a NumPy array of numbers; past that, use a compact game such as from_dividends."


class TableGame(TabulatedGame):
    """Any values, as a list of forms in binary order."""

    def __init__(self, roster: Roster, values: Sequence[LinearForm]) -> None:
        super().__init__(roster)
        self._values = values
        for name, count in Counter(s.name for s in self.symbols if not s.is_Dummy).items():
            if count > 1:
                raise InputError(f"Two different symbols have the name {brief(name)}. Give them the same assumptions.")

    def at(self, coalition: int) -> LinearForm:
        return self._values[coalition]

    @cached_property
    def terms(self) -> frozenset[sympy.Expr]:
        return frozenset(term for form in self._values for term in form.coefficients)


class RationalGame(TabulatedGame):
    """Python's integers and fractions in binary order. They reach the kernel without being made into forms."""

    def __init__(self, roster: Roster, values: Sequence[Scalar]) -> None:
        super().__init__(roster)
        # A Fraction that was made of NumPy's integers keeps them, and they would wrap around.
        self._numerators = [int(value.numerator) for value in values]
        self._denominators = [int(value.denominator) for value in values]

    def at(self, coalition: int) -> LinearForm:
        numerator, denominator = self._numerators[coalition], self._denominators[coalition]
        return LinearForm.of(numerator if denominator == 1 else Fraction(numerator, denominator))

    @cached_property
    def terms(self) -> frozenset[sympy.Expr]:
        return frozenset([UNIT] if any(self._numerators) else [])

    def layers(self) -> Iterable[Layer]:
        distinct = set(self._denominators)
        common = common_denominator(distinct, len(self._numerators) - self._numerators.count(0))
        each = progress.track(distinct, len(distinct), "denominators")
        factors = {denominator: common // denominator for denominator in each}
        integers = object_array(map(mul, self._numerators, map(factors.__getitem__, self._denominators)))
        return [(LinearForm.of(Fraction(1, common)), integers)]


class ArrayGame(TabulatedGame):
    """Floats or machine integers, as an array in binary order that the game owns."""

    terms = frozenset([UNIT])

    def __init__(self, roster: Roster, values: Array) -> None:
        super().__init__(roster)
        if (places := array_places(values)) is None:
            first = int(np.argmin(np.isfinite(values)))
            raise InputError(f"coalition {roster.text(first)}: the value {values[first]} is not finite")
        limits.require(
            (places.top - places.bottom) * len(values),
            limits.TABLE_BITS,
            "bits in the table, from its largest value down to its smallest",
            "Set negligible values to 0, or use fewer players.",
        )
        self._values, self._places = values, places
        self.in_decimals = values.dtype.kind == "f"

    def at(self, coalition: int) -> LinearForm:
        return to_form(self._values[coalition])

    @cached_property
    def magnitude(self) -> Scalar:
        return max(size_of(to_form(extreme)) for extreme in (self._values.min(), self._values.max()))

    @cached_property
    def spread(self) -> Scalar | None:
        return (to_form(self._values.max()) - to_form(self._values.min())).rational

    def layers(self) -> Iterable[Layer]:
        return array_layers(self._values)

    def derivative_sums(self, order: int, only: int | None = None) -> ranked.LayerSums:
        if plan := self._folding(order):
            return folding.sums_of_array(self._values, plan, only)
        return super().derivative_sums(order, only)

    def _folding(self, order: int) -> folding.Folding | None:
        return folding.plan(self._values.dtype, self._places, self.n, order)


def from_table(table: Mapping[Any, object], players: Players | None = None, *, floats: Floats = "binary") -> Game:
    """A game from a mapping of coalitions to values. Only the empty coalition may be left out; it is then 0.

    >>> game = from_table({(): 0, (1,): "1/3", (2,): "a", (1, 2): 1})
    >>> game.players, game[1], game[2]
    ((1, 2), 1/3, a)
    """
    return from_rows(keyed_rows("table", table, players), players, floats)


def keyed_rows(name: str, mapping: Any, players: Players | None) -> list[Row]:
    """A text as a key is one player, unless it looks like a coalition of the others."""
    table = read_table(name, mapping)
    if table.container not in ("mapping", "series"):
        raise InputError(f"{name} must map coalitions to values. For a list of a game's values, use from_vector.")
    items = table.items()
    rows = [(f"key {brief(key)}", labels_in(key), value) for key, value in items]
    known = {str(member) for _, members, _ in rows for member in members}
    for key in (key for key, _ in items if isinstance(key, str) and players is None):
        parts = tuple(filter(None, map(str.strip, re.split(r"[,;|+&>]", key.strip("{}()[]")))))
        if len(parts) > 1 and known.issuperset(parts):
            raise InputError(
                f"The key {brief(key)} can be a coalition or one more player. Write the coalition as "
                f"{brief(parts)}, or the player as {brief((key,))}."
            )
    return list(rows)


def from_rows(rows: Sequence[Row], players: Players | None, floats: Floats) -> Game:
    check_floats(floats)
    if players is None:
        players = sorted_labels(label for _, members, _ in rows for label in labels_in(members))
    roster = Roster(players)
    limits.require(roster.n, limits.TABLE_PLAYERS, f"players in the table, {roster.text(roster.everyone)}", _COMPACT)
    places: dict[int, str] = {}
    values: dict[int, LinearForm] = {}
    for place, members, value in progress.track(rows, len(rows), "reading values"):
        with placed(place):
            coalition = roster.mask(members)
            if coalition in places:
                raise InputError(f"{roster.text(coalition)} already has a value at {places[coalition]}.")
            places[coalition], values[coalition] = place, _value_of(roster, coalition, value, floats)
    values.setdefault(0, ZERO)
    require_complete(roster, len(values), values.__contains__, places)
    game = TableGame(roster, [values[coalition] for coalition in range(1 << roster.n)])
    game.in_decimals = has_decimals(value for _, _, value in rows)
    if 0 not in places:
        game.notes = (EMPTY_IS_ZERO,)
    return game


def require_complete(
    roster: Roster, count: int, has_value: Callable[[int], object], places: Mapping[int, str] | None = None
) -> None:
    missing = (1 << roster.n) - count
    if not missing:
        return
    first = islice((coalition for coalition in up_to(roster.n, roster.n) if not has_value(coalition)), 3)
    more = f" and {missing - 3:,} more" if missing > 3 else ""
    sentences = [
        f"There is no value for {', '.join(map(roster.text, first))}{more}.",
        f"The players {roster.text(roster.everyone)} have {1 << roster.n:,} coalitions, and each needs one.",
    ]
    if places and roster.n > 2:
        sentences += islice(_likely_misspellings(roster, places), 2)
    raise InputError(" ".join(sentences))


def _likely_misspellings(roster: Roster, places: Mapping[int, str]) -> Iterator[str]:
    """A sentence for names that look run together, or else for each player who is in only one row."""
    names = set(map(str, roster.labels))
    if run_together := sorted(name for name in names if len(name) > 1 and names.issuperset(name)):
        letters = ",".join(sorted(name for name in names if len(name) == 1))
        yield f"If {brief(run_together[0])} is a coalition, name the players of a file with --players {letters}."
        return
    for player, label in enumerate(roster.labels):
        seen_at = [place for coalition, place in places.items() if holds(coalition, player)]
        if len(seen_at) == 1:
            yield f"{set_text([label])} occurs only at {seen_at[0]}."


def from_vector(values: Any, layout: Layout, players: Players | None = None, *, floats: Floats = "binary") -> Game:
    """A game from its 2^n values, or from 2^n - 1 values without F(∅), which is then 0.

    With `layout="binary"` they run ∅, {1}, {2}, {1,2}, {3}, ...; with `layout="size"`, ∅, {1}, {2}, {3}, {1,2}, ...
    A Series whose index names the coalitions is read by that index.

    >>> [from_vector(range(8), layout)[1, 2] for layout in ("binary", "size")]
    [3, 4]
    """
    check_floats(floats)
    if layout not in ("binary", "size"):
        raise InputError(f"layout={brief(layout)} must be 'binary' or 'size'.")
    given = read_table("The vector", values)
    vector = given.vector()
    if len(vector) and isinstance(vector[0], np.datetime64 | np.timedelta64 | date | timedelta):
        raise InputError("The vector holds dates or durations. Convert them to numbers.")
    n = (len(vector) + 1).bit_length() - 1
    if not n or len(vector) not in (1 << n, (1 << n) - 1):
        raise InputError(f"A vector needs 2^n values, or 2^n - 1 without the empty coalition; this has {len(vector)}.")
    roster = Roster(n if players is None else players)
    if roster.n != n:
        raise InputError(f"{len(vector)} values make a game of {n} players, but players= names {roster.n}.")
    limits.require(n, limits.ARRAY_PLAYERS, "players in the table", _COMPACT)
    table = np.zeros(1 << n, dtype=vector.dtype if vector.dtype.kind in "biuf" else object)
    skipped = len(table) - len(vector)
    if (named := _named_coalitions(given, roster)) is not None:
        table[named] = vector
    elif layout == "binary":
        table[skipped:] = vector
    else:
        table[_size_layout(n)[skipped:]] = vector
    game = from_array(roster, table, floats)
    if skipped:
        game.notes = (EMPTY_IS_ZERO,)
    return game


def from_array(roster: Roster, table: Array, floats: Floats) -> Game:
    """A game that takes over an array in binary order."""
    if fits_limbs(table, floats) and not running.get():  # In a claim, each float is checked for rounding.
        return ArrayGame(roster, table)
    if table.dtype == object and roster.n <= limits.TABLE_PLAYERS:
        values = table.tolist()
        if set(map(type, values)) <= {int, Fraction}:
            return RationalGame(roster, values)
    return _tabulate(roster, table.__getitem__, floats)


def from_function(
    function: Callable[[frozenset[Player]], object], players: Players, *, floats: Floats = "binary"
) -> Game:
    """A game from a function that takes a frozenset of players. It is called once for each coalition.

    >>> from_function(lambda coalition: len(coalition) ** 2, ["a", "b", "c"])["a", "c"]
    4
    """
    check_floats(floats)
    if not callable(function):
        raise InputError(f"function={brief(function)} must be a function of a frozenset of players.")
    roster = Roster(players)
    return _tabulate(roster, lambda coalition: function(frozenset(roster.members(coalition))), floats)


def _tabulate(roster: Roster, value: Callable[[int], object], floats: Floats) -> Game:
    limits.require(roster.n, limits.TABLE_PLAYERS, "players in the table", _COMPACT)
    coalitions = progress.track(range(1 << roster.n), 1 << roster.n, "reading values")
    forms, in_decimals = [], False
    for coalition in coalitions:
        given = value(coalition)
        forms.append(_value_of(roster, coalition, given, floats))
        in_decimals = in_decimals or has_decimals([given])
    game = TableGame(roster, forms)
    game.in_decimals = in_decimals
    return game


def _value_of(roster: Roster, coalition: int, value: object, floats: Floats) -> LinearForm:
    try:
        return given_form(value, floats)
    except InputError as error:
        raise type(error)(f"coalition {roster.text(coalition)}: {error}") from None


def _named_coalitions(vector: Table, roster: Roster) -> list[int] | None:
    """The coalition of each value of a Series; or None if there is no index, or one that only counts the rows."""
    by_position = "To read the values in the sequence in which they stand, give values.to_numpy()."
    labels, players = list(vector.column_labels or ()), {str(player): player for player in roster.labels}
    if all(isinstance(label, numbers.Integral) for label in labels):
        if any(first > second for first, second in pairwise(labels)):
            raise InputError(
                f"The vector's index {brief(labels)} is out of sequence. To follow it, give values.sort_index(). "
                f"{by_position}"
            )
        return None
    coalitions = []
    for label in labels:
        try:
            coalitions.append(roster.mask(players.get(name, name) for name in _names(label, set(players))))
        except InputError:
            raise InputError(
                f"The vector's index has {brief(label)}, which is no coalition of {roster.text(roster.everyone)}. "
                f"Name the players with players=, or use from_table. {by_position}"
            ) from None
    if sorted(coalitions) != list(range(2**roster.n - len(labels), 2**roster.n)):
        raise InputError(f"The vector's index {brief(labels)} does not name each coalition once. {by_position}")
    return coalitions


def _names(label: Any, players: set[str]) -> list[str]:
    """The members in a label such as ("a", "b"), "{a, b}", "a+b" or "ab"."""
    if not isinstance(label, str) or label in players:
        return [str(member) for member in labels_in(label)]
    names = [name.strip() for name in re.split(r"[,+]", label.strip("{}()∅")) if name.strip()]
    is_run_together = len(names) == 1 and all(len(player) == 1 for player in players)
    return list(names[0].replace(" ", "")) if is_run_together else names


def _size_layout(n: int) -> Array:
    """The coalitions in the sequence of `coalitions.up_to`."""
    dictionary_order = np.zeros(1, dtype=np.uint32)
    for player in reversed(range(n)):
        dictionary_order = np.concatenate([dictionary_order | (1 << player), dictionary_order])
    result: Array = dictionary_order[np.argsort(sizes(n)[dictionary_order], kind="stable")]
    return result


class GenericGame(TabulatedGame):
    kind = "generic game"

    def __init__(self, roster: Roster, name: str = "F") -> None:
        super().__init__(roster)
        self.name = name
        self._values: dict[int, LinearForm] = {}
        self._coalitions: dict[sympy.Symbol, int] = {}

    def at(self, coalition: int) -> LinearForm:
        if coalition not in self._values:
            names = (
                str(p) if isinstance(p, int) or p.isidentifier() else repr(p) for p in self.roster.members(coalition)
            )
            symbol = self.symbol(f"{self.name}({','.join(names)})")
            self._values[coalition], self._coalitions[symbol] = LinearForm({symbol: 1}), coalition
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

    def functional(self, form: LinearForm) -> Functional:
        """The coefficients of a linear combination of this game's values."""
        return Functional.of({self._coalitions[symbol]: c for symbol, c in form.coefficients.items()}, self.n)

    def _table(self) -> list[LinearForm]:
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
