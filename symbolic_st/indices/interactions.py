"""Applying an index to a game, and the values that this gives."""

import math
import sys
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

from symbolic_st import limits, progress
from symbolic_st.calculus.derivative import derivative
from symbolic_st.calculus.extension import arrival_positions
from symbolic_st.calculus.orders import predecessors
from symbolic_st.display import Displayable
from symbolic_st.errors import CoalitionError, InputError, LimitError, brief, counted, optional
from symbolic_st.exact.convert import Value, export
from symbolic_st.exact.form import LinearForm
from symbolic_st.exact.observer import Label, running
from symbolic_st.games.coalitions import Coalition, Player, Roster, count_up_to, positions, set_text, up_to
from symbolic_st.games.game import Game, TabulatedGame, require_game
from symbolic_st.indices.index import Index
from symbolic_st.indices.known import KNOWN, NAMED, STII, find
from symbolic_st.tracing.values import all_equal

LONE_COALITIONS = 4
"""So many values are computed one by one, so that a few lookups need not wait for all."""
_PICKLED_TERMS = 2**18
_CHEAPER = "Ask for a lower order, or for chosen coalitions."


class Interactions(Displayable, Mapping[tuple[Player, ...], Value]):
    """A read-only mapping from coalitions of at most `order` players to exact values, computed when looked up.

    Its keys are tuples of players. In a lookup the players may come in any sequence or collection, so `values[1, 2]`,
    `values[2, 1]` and `values[{1, 2}]` are the same. `values[()]` is I(∅).
    """

    def __init__(
        self,
        index: str,
        order: int,
        roster: Roster,
        compute: Callable[[int], LinearForm],
        *,
        likeness: Callable[[int], Hashable] = int,
        chosen: list[int] | None = None,
        width: int = 1,
        baseline: LinearForm | None = None,
        alone: Callable[[int], LinearForm] | None = None,
        distinct: int | None = None,
        in_decimals: bool = False,
        label: Label | None = None,
    ) -> None:
        self._label = label  # What a trace calls the values.
        self.index = index
        self.order = order
        self.roster = roster
        self.in_decimals = in_decimals  # As the game has it.
        self._compute, self._likeness, self._width = compute, likeness, width
        self._baseline = baseline  # F(∅), which a file of values does not hold.
        self._alone = alone  # The way to the first few values.
        self._distinct = distinct  # How many values need work of their own.
        self._exported: dict[Hashable, Value] = {}
        self._chosen = None if chosen is None else dict.fromkeys(chosen)
        self._known: dict[Hashable, LinearForm] = {}
        for coalition in chosen or ():
            self._require_held(coalition)

    @property
    def players(self) -> tuple[Player, ...]:
        return self.roster.labels

    @property
    def count(self) -> int:
        """The number of coalitions, even where it is too large for `len`."""
        return count_up_to(self.roster.n, self.order) if self._chosen is None else len(self._chosen)

    @property
    def is_partial(self) -> bool:
        """Whether some coalitions of at most `order` players were not asked for."""
        return self.count < count_up_to(self.roster.n, self.order)

    def listed(self, most: int | None = None) -> list[int]:
        """The coalitions, or the first few, unless their values would be too many to hold."""
        count = self.count if most is None else min(self.count, most)
        limits.require(count * self._width, limits.OUTPUT_TERMS, "terms in the result", "Ask for chosen coalitions.")
        return list(islice(up_to(self.roster.n, self.order) if self._chosen is None else self._chosen, count))

    def masks(self, most: int | None = None) -> Iterator[int]:
        """The same, once their values have been computed."""
        return iter(self._computed(self.listed(most), self.at))

    def _computed(self, masks: list[int], compute: Callable[[int], object]) -> list[int]:
        if len(masks) > LONE_COALITIONS:
            self._alone = None
        with progress.job(f"Computing {counted(len(masks), 'value')} of {self.index}", _CHEAPER):
            for coalition in progress.track(masks, len(masks), "values", min(self._distinct or len(masks), len(masks))):
                compute(coalition)
        return masks

    def at(self, coalition: int) -> LinearForm:
        self._require_held(coalition)
        key = self._likeness(coalition)
        if key not in self._known:
            compute = self._alone if self._alone and len(self._known) < LONE_COALITIONS else self._compute
            with progress.job(f"Computing a value of {self.index}", _CHEAPER):
                self._known[key] = compute(coalition)
        return self._known[key]

    def __getitem__(self, coalition: Coalition) -> Value:
        return self._value(self.roster.mask(coalition))

    def _value(self, mask: int) -> Value:
        form, label = self.at(mask), self._label
        if running.get():
            return export(form, lambda: label and label._replace(coalition=self.roster.members(mask)))
        if (key := self._likeness(mask)) not in self._exported:
            self._exported[key] = export(form)
        return self._exported[key]

    def __eq__(self, other: object) -> bool:
        """In a claim, this is one equation for each coalition."""
        if running.get() and isinstance(other, Mapping) and set(self) == set(other):
            return all_equal({set_text(key): (self[key], other[key]) for key in self})  # type: ignore[return-value]
        return super().__eq__(other)

    def __iter__(self) -> Iterator[tuple[Player, ...]]:
        return map(self.roster.members, self._computed(self.listed(), self.at if running.get() else self._value))

    def __len__(self) -> int:
        limits.require(self.count, sys.maxsize, "coalitions in the result")
        return self.count

    def __getstate__(self) -> dict[str, object]:
        """Another process gets the values. Only if they are too many does it get the index and the game instead."""
        with suppress(LimitError):
            if self.count * self._width <= _PICKLED_TERMS:
                values = {coalition: self.at(coalition) for coalition in self.masks()}
                plain: dict[str, object] = {
                    "_compute": values.__getitem__,
                    "_alone": None,
                    "_likeness": int,
                    "_exported": {},
                }
                return vars(self) | plain | {"_known": values}
        return vars(self)

    def __repr__(self) -> str:
        return f"<{self.index} of order {self.order} for players {self.roster.text(self.roster.everyone)}>"

    def to_frame(self) -> Any:
        """A DataFrame with the columns coalition, order, exact and value. The last is NaN where there are symbols."""
        rows = [(key, len(key), value, _double(value)) for key, value in self.items()]
        return optional("pandas", "notebook").DataFrame(rows, columns=["coalition", "order", "exact", "value"])

    def to_shapiq(self) -> Any:
        """shapiq's `InteractionValues`, for its plots. Players become positions, and values are rounded to doubles.

        The baseline is F(∅). shapiq then applies its own conventions: for BII, FBII and Fourier it takes I(∅) as the
        baseline, and for Co-Moebius and for SII of order 1 it stores F(∅) as I(∅).
        """
        shapiq = optional("shapiq", "notebook")
        if self.is_partial:
            raise InputError("shapiq would show the coalitions that were not asked for as 0. Convert a whole result.")
        values = {tuple(positions(mask)): _double(export(self.at(mask))) for mask in self.masks()}
        baseline = _double(export(self._value_of_nobody()))
        if any(map(math.isnan, [baseline, *values.values()])):
            raise InputError("shapiq takes numbers, and these values have symbols.")
        sizes = {"max_order": self.order, "min_order": 0, "n_players": self.roster.n}
        return shapiq.InteractionValues(values, index=self.index, estimated=False, baseline_value=baseline, **sizes)

    def _value_of_nobody(self) -> LinearForm:
        """F(∅), which is what shapiq means by the baseline. For some indices it is not I(∅)."""
        if self._baseline is not None:
            return self._baseline
        for index in KNOWN:
            if index.name == self.index and not any(index.weights(self.roster.n, self.order, 0)[1:]):
                return self.at(0)
        raise InputError(
            f"shapiq needs F(∅), which cannot be read from the values of {self.index}. Compute them from the game."
        )

    def _require_held(self, coalition: int) -> None:
        if coalition.bit_count() > self.order:
            raise CoalitionError(f"{self.roster.text(coalition)} has more players than the order, {self.order}.")
        if self._chosen is not None and coalition not in self._chosen:
            raise CoalitionError(f"{self.roster.text(coalition)} is not among the coalitions that were asked for.")


def _double(value: Value) -> float:
    return math.nan if value.free_symbols else float(value if value.is_Rational else value.evalf(40))


_QUICK_PASS = 512
"""Up to so many values, one pass over a table for all of them is about as quick as a few single ones."""


def interactions(
    game: Game, index: str | Index, order: int | None = None, *, coalitions: Iterable[Coalition] | None = None
) -> Interactions:
    """The exact values of an index, for all coalitions of at most `order` players or for the chosen ones only.

    The order may be left out for SV and BV, where it is 1, and for Moebius, Co-Moebius and Fourier, where it is n.

    >>> from symbolic_st.games import from_dividends, from_vector
    >>> crosses = from_dividends({1: 1, 2: 1, 3: 1, (1, 2, 3): "c"})
    >>> interactions(crosses, "STII", order=2)[1, 2], interactions(crosses, "SII", order=2)[1, 2]
    (c/3, c/2)
    >>> dict(interactions(from_vector([1, 2, 4, 10], "binary"), "Moebius"))
    {(): 1, (1,): 1, (2,): 3, (1, 2): 5}
    """
    require_game(game)
    index = find(index)
    order = index.order_for(game.roster, order)
    if coalitions is not None and (isinstance(coalitions, str) or not isinstance(coalitions, Iterable)):
        raise InputError(f"coalitions={brief(coalitions)} must be a list of coalitions.")
    chosen = None if coalitions is None else [game.roster.mask(coalition) for coalition in coalitions]
    is_few = chosen is not None and len(chosen) <= LONE_COALITIONS
    has_slow_pass = not is_few and isinstance(game, TabulatedGame) and count_up_to(game.n, order) > _QUICK_PASS
    has_alike_players = index.is_symmetric and len(set(game.classes)) < game.n
    return Interactions(
        index.name,
        order,
        game.roster,
        _IndexOnGame(index, game, order, all_at_once=not is_few),
        alone=_IndexOnGame(index, game, order, all_at_once=False) if has_slow_pass and index.has_weights else None,
        likeness=game.likeness if has_alike_players else int,
        chosen=chosen,
        width=game.width,
        baseline=game.at(0),
        distinct=game.distinct_values(order) if index.is_symmetric else None,
        in_decimals=game.in_decimals,
        label=_label(game, index.name, order if index.orders == "any" else None, index in NAMED),
    )


def _label(game: Game, name: str, order: int | None, is_built_in: bool = False) -> Label | None:
    return Label(game.notation, name, order=order, is_built_in=is_built_in) if running.get() else None


def shapley_taylor(game: Game, order: int, *, arrival: Iterable[Player] | None = None) -> Interactions:
    """The exact values of the Shapley-Taylor index, for all coalitions of at most `order` players.

    The index is a mean over all orders in which the players can arrive. With `arrival`, a list of all players, the
    result is for that one order of arrival instead.

    >>> from symbolic_st.games import from_dividends
    >>> game = from_dividends({(1,): 1, (1, 2, 3): "c"})
    >>> shapley_taylor(game, order=2)[1, 2], shapley_taylor(game, order=2, arrival=[3, 1, 2])[1, 2]
    (c/3, c)
    """
    if arrival is None:
        return interactions(game, STII, order)
    require_game(game)
    order, sequence = game.roster.order(order), arrival_positions(game, arrival)

    compute = partial(_for_one_order, game, order, sequence)
    label = _label(game, f"STII[{', '.join(str(game.players[position]) for position in sequence)}]", order)
    return Interactions(
        "STII for one order",
        order,
        game.roster,
        compute,
        baseline=game.at(0),
        in_decimals=game.in_decimals,
        label=label,
    )


def _for_one_order(game: Game, order: int, arrival: list[int], coalition: int) -> LinearForm:
    return derivative(game, coalition, predecessors(arrival, coalition) if coalition.bit_count() == order else 0)


class _IndexOnGame:
    """The function from S to I(S). It is pickled as the index and the game."""

    def __init__(self, index: Index, game: Game, order: int, all_at_once: bool) -> None:
        self._arguments = index, game, order, all_at_once
        self._value = index.on(game, order, all_at_once=all_at_once)

    def __call__(self, coalition: int) -> LinearForm:
        return self._value(coalition)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return _IndexOnGame, self._arguments
