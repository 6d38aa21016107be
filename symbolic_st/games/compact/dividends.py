"""Games given by their dividends, which are their Moebius coefficients."""

from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from typing import Any

import sympy

from symbolic_st.errors import InputError, placed
from symbolic_st.exact.convert import Floats, check_floats, form_at, has_decimals
from symbolic_st.exact.form import ZERO, LinearForm, Scalar, total
from symbolic_st.exact.intervals import size_of
from symbolic_st.exact.layers import Array, Layered, object_array, subset_sums
from symbolic_st.exact.polynomials import binomials
from symbolic_st.games.coalitions import Players, Roster, holds, is_subset, labels_in, positions, sorted_labels
from symbolic_st.games.compact.base import CompactGame
from symbolic_st.games.game import SCANNED_PLAYERS, Game
from symbolic_st.games.table import Row, keyed_rows


class DividendGame(CompactGame):
    kind = "game of dividends"

    def __init__(self, roster: Roster, dividends: Mapping[int, LinearForm]) -> None:
        super().__init__(roster)
        self.dividends = {carrier: dividend for carrier, dividend in dividends.items() if dividend}

    def at(self, coalition: int) -> LinearForm:
        if self.n <= SCANNED_PLAYERS and len(self.dividends) > self.n:
            value: LinearForm = self._table[coalition]
            return value
        return total(dividend for carrier, dividend in self.dividends.items() if is_subset(carrier, coalition))

    @cached_property
    def terms(self) -> frozenset[sympy.Expr]:
        return frozenset(term for dividend in self.dividends.values() for term in dividend.coefficients)

    def integrand(self, coalition: int) -> Layered:
        return [
            (self.dividends[carrier], [0] * (carrier.bit_count() - coalition.bit_count()) + [1])
            for carrier in self._carriers_around(coalition)
        ]

    def sums_by_size(self, coalition: int) -> Layered:
        """δ_S F(T) holds the dividend of R if T holds the rest of R. The other players may come or not."""
        holding_each = [self._carrier_sets[player] for player in positions(coalition)]
        carriers = set.intersection(*holding_each) if holding_each else self.dividends
        result = []
        for carrier in carriers:
            needed, free = carrier.bit_count() - coalition.bit_count(), self.n - carrier.bit_count()
            result.append((self.dividends[carrier], (0,) * needed + binomials(free)))
        return result

    @cached_property
    def _carrier_sets(self) -> list[set[int]]:
        """For each player, the carriers that hold it. `integrand` finds its own, as the two are to be compared."""
        return [{carrier for carrier in self.dividends if holds(carrier, player)} for player in range(self.n)]

    @cached_property
    def magnitude(self) -> Scalar:
        return super().magnitude if self.n <= SCANNED_PLAYERS else sum(map(size_of, self.dividends.values()))

    @cached_property
    def spread(self) -> Scalar | None:
        return super().spread if any(self.dividends) else 0

    @cached_property
    def classes(self) -> tuple[Hashable, ...]:
        return tuple(map(tuple, self._carriers_of))

    @cached_property
    def _table(self) -> Array:
        return subset_sums(object_array(self.dividends.get(carrier, ZERO) for carrier in range(1 << self.n)))

    def _carriers_around(self, coalition: int) -> list[int]:
        """The carriers that hold this coalition. They are among those of its rarest member."""
        of_members = (self._carriers_of[player] for player in positions(coalition))
        candidates = min(of_members, key=len, default=self.dividends)
        return [carrier for carrier in candidates if is_subset(coalition, carrier)]

    @cached_property
    def _carriers_of(self) -> list[list[int]]:
        result: list[list[int]] = [[] for _ in range(self.n)]
        for carrier in self.dividends:
            for player in positions(carrier):
                result[player].append(carrier)
        return result


def from_dividends(
    dividends: Mapping[Any, object], players: Players | None = None, *, floats: Floats = "binary"
) -> Game:
    """The game in which F(T) is the sum of the dividends of the subsets of T. Those not listed are 0.

    >>> from_dividends({(1,): 1, (1, 2, 3): "c"}, players=4)[1, 2, 3]
    c + 1
    """
    check_floats(floats)
    return dividends_from_rows(keyed_rows("dividends", dividends, players), players, floats)


def dividends_from_rows(rows: Sequence[Row], players: Players | None, floats: Floats) -> Game:
    roster = Roster(
        sorted_labels(label for _, key, _ in rows for label in labels_in(key)) if players is None else players
    )
    forms: dict[int, LinearForm] = {}
    for place, members, value in rows:
        with placed(place):
            carrier = roster.mask(members)
            if carrier in forms:
                raise InputError(f"{roster.text(carrier)} has two dividends.")
            forms[carrier] = form_at(f"dividend of {roster.text(carrier)}", value, floats)
    game = DividendGame(roster, forms)
    game.in_decimals = has_decimals(value for _, _, value in rows)
    return game
