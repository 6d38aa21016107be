"""Games that hold a value for every coalition, and the ways to make them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import islice
from operator import mul
from typing import Any, Literal

import numpy as np
import sympy

from symbolic_st import limits, progress
from symbolic_st.errors import InputError, brief, placed
from symbolic_st.exact.convert import Floats, check_floats, given_form, has_decimals, to_form
from symbolic_st.exact.form import UNIT, ZERO, Form, Scalar
from symbolic_st.exact.intervals import size_of
from symbolic_st.exact.layers import (
    Array,
    Layer,
    array_layers,
    array_places,
    common_denominator,
    fits_limbs,
    object_array,
)
from symbolic_st.exact.observer import running
from symbolic_st.games import folding, ranked, table_costs
from symbolic_st.games.arrays import exact_array
from symbolic_st.games.coalitions import holds, sizes, up_to
from symbolic_st.games.game import Game
from symbolic_st.games.roster import Coalition, Player, Players, Roster, labels_in, set_text, sorted_labels
from symbolic_st.games.tabulated import TabulatedGame
from symbolic_st.games.vector_labels import named_coalitions

Layout = Literal["binary", "size"]

EMPTY_IS_ZERO = "The empty coalition has no value in the table, so F(∅) = 0."
_COMPACT = "Up to 24 players fit in a NumPy array of numbers; past that, use a compact game such as from_dividends."


class TableGame(TabulatedGame):
    """Any values, as a list of forms in binary order."""

    def __init__(self, roster: Roster, values: Sequence[Form]) -> None:
        super().__init__(roster)
        self._values = values
        for name, count in Counter(s.name for s in self.symbols if not s.is_Dummy).items():
            if count > 1:
                raise InputError(f"Two different symbols have the name {brief(name)}. Give them the same assumptions.")

    def at(self, coalition: int) -> Form:
        return self._values[coalition]

    @cached_property
    def terms(self) -> frozenset[sympy.Expr]:
        return frozenset(term for form in self._values for term in form.coefficients)

    def costs(self, order: int) -> table_costs.Costs:
        return self._costs

    @cached_property
    def _costs(self) -> table_costs.Costs:
        return table_costs.of_forms(self._values, self.n)


class RationalGame(TabulatedGame):
    """Python's integers and fractions in binary order. They reach the kernel without being made into forms."""

    def __init__(self, roster: Roster, values: Sequence[Scalar]) -> None:
        super().__init__(roster)
        # A Fraction that was made of NumPy's integers keeps them, and they would wrap around.
        self._numerators = [int(value.numerator) for value in values]
        self._denominators = [int(value.denominator) for value in values]

    def at(self, coalition: int) -> Form:
        numerator, denominator = self._numerators[coalition], self._denominators[coalition]
        return Form.of(numerator if denominator == 1 else Fraction(numerator, denominator))

    @cached_property
    def terms(self) -> frozenset[sympy.Expr]:
        return frozenset([UNIT] if any(self._numerators) else [])

    def layers(self) -> Iterable[Layer]:
        distinct = set(self._denominators)
        common = common_denominator(distinct, len(self._numerators) - self._numerators.count(0))
        factors = {denominator: common // denominator for denominator in distinct}
        integers = object_array(map(mul, self._numerators, map(factors.__getitem__, self._denominators)))
        return [(Form.of(Fraction(1, common)), integers)]

    def costs(self, order: int) -> table_costs.Costs:
        return self._costs

    @cached_property
    def _costs(self) -> table_costs.Costs:
        return table_costs.of_fractions(self._numerators, self._denominators, self.n)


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

    def at(self, coalition: int) -> Form:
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

    def costs(self, order: int) -> table_costs.Costs:
        return table_costs.of_array(self._places, self.n, self._folding(order))

    def _folding(self, order: int) -> folding.Folding | None:
        return folding.plan(self._values.dtype, self._places, self.n, order)


def from_table(table: Mapping[Any, object], players: Players | None = None, *, floats: Floats = "binary") -> Game:
    """A game from a mapping of coalitions to values. Only the empty coalition may be left out; it is then 0.

    >>> game = from_table({(): 0, (1,): "1/3", (2,): "a", (1, 2): 1})
    >>> game.players, game[1], game[2]
    ((1, 2), 1/3, a)
    """
    if not hasattr(table, "items"):
        raise InputError(f"table={brief(table)} must map coalitions to values. For a list, use from_vector.")
    return from_rows([(f"key {brief(key)}", labels_in(key), value) for key, value in table.items()], players, floats)


def from_rows(rows: Sequence[tuple[str, Coalition, object]], players: Players | None, floats: Floats) -> Game:
    """A game from (place, members, value). The place says, in an error, where the row stands."""
    check_floats(floats)
    if players is None:
        players = sorted_labels(label for _, members, _ in rows for label in labels_in(members))
    roster = Roster(players)
    limits.require(roster.n, limits.TABLE_PLAYERS, f"players in the table, {roster.text(roster.everyone)}", _COMPACT)
    places: dict[int, str] = {}
    values: dict[int, Form] = {}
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
    """A sentence for each player who is in only one row."""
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
    vector = _as_vector(values)
    n = (len(vector) + 1).bit_length() - 1
    if not n or len(vector) not in (1 << n, (1 << n) - 1):
        raise InputError(f"A vector needs 2^n values, or 2^n - 1 without the empty coalition; this has {len(vector)}.")
    roster = Roster(n if players is None else players)
    if roster.n != n:
        raise InputError(f"{len(vector)} values make a game of {n} players, but players= names {roster.n}.")
    limits.require(n, limits.ARRAY_PLAYERS, "players in the table", _COMPACT)
    table = np.zeros(1 << n, dtype=vector.dtype)
    skipped = len(table) - len(vector)
    if (named := named_coalitions(values, roster)) is not None:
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


def _value_of(roster: Roster, coalition: int, value: object, floats: Floats) -> Form:
    try:
        return given_form(value, floats)
    except InputError as error:
        raise type(error)(f"coalition {roster.text(coalition)}: {error}") from None


def _as_vector(values: Any) -> Array:
    """An array as it is. A list becomes an array of numbers only if that changes none of them."""
    if hasattr(values, "__array__"):
        if np.ma.isMaskedArray(values) and np.ma.is_masked(values):
            raise InputError("The vector has masked entries. Every coalition needs a value.")
        vector = exact_array("The vector", values)
        if vector.dtype.kind in "Mm":
            raise InputError(f"The vector holds dates or durations ({vector.dtype}). Convert them to numbers.")
        if vector.ndim != 1:
            raise InputError(f"A vector has one axis; this has the shape {vector.shape}.")
        return vector if vector.dtype.kind in "biuf" else vector.astype(object)
    if isinstance(values, str | bytes | Mapping | set | frozenset) or not isinstance(values, Iterable):
        raise InputError(f"values={brief(values)} must be a list or an array.")
    items = list(islice(values, 2 ** (limits.ARRAY_PLAYERS + 1)))
    kinds = set(map(type, items))
    if kinds == {int} and max(map(abs, items)) < 2**63:
        return np.array(items, dtype=np.int64)
    return np.fromiter(items, dtype=np.float64 if kinds <= {float, np.float64} else object)


def _size_layout(n: int) -> Array:
    """The coalitions in the sequence of `coalitions.up_to`."""
    dictionary_order = np.zeros(1, dtype=np.uint32)
    for player in reversed(range(n)):
        dictionary_order = np.concatenate([dictionary_order | (1 << player), dictionary_order])
    result: Array = dictionary_order[np.argsort(sizes(n)[dictionary_order], kind="stable")]
    return result
