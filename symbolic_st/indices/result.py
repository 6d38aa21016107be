"""The values of an index on a game."""

import math
import sys
from collections.abc import Callable, Hashable, Iterator, Mapping
from itertools import islice
from typing import Any

from symbolic_st import forecast, limits, progress
from symbolic_st.display import Displayable
from symbolic_st.errors import CoalitionError, InputError, counted, optional
from symbolic_st.exact.convert import Value, export
from symbolic_st.exact.form import Form
from symbolic_st.exact.observer import Label, running
from symbolic_st.games.coalitions import count_up_to, positions, up_to
from symbolic_st.games.roster import Coalition, Player, Roster, set_text
from symbolic_st.indices.catalogue import KNOWN
from symbolic_st.tracing.values import all_equal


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
        compute: Callable[[int], Form],
        *,
        likeness: Callable[[int], Hashable] = int,
        chosen: list[int] | None = None,
        width: int = 1,
        baseline: Form | None = None,
        seconds: Callable[[int], float] | None = None,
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
        self._seconds = seconds  # The forecast for so many values.
        self._accepted_count = 0
        self._chosen = None if chosen is None else dict.fromkeys(chosen)
        self._known: dict[Hashable, Form] = {}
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

    def masks(self, most: int | None = None) -> Iterator[int]:
        """The coalitions, or the first few, unless their values would be too many to hold."""
        count = self.count if most is None else min(self.count, most)
        limits.require(count * self._width, limits.OUTPUT_TERMS, "terms in the result", "Ask for chosen coalitions.")
        self._require_time(count)
        masks = up_to(self.roster.n, self.order) if self._chosen is None else self._chosen
        return iter(progress.track(islice(masks, count), count, "values"))

    def at(self, coalition: int) -> Form:
        self._require_held(coalition)
        key = self._likeness(coalition)
        if key not in self._known:
            if not self._known:
                self._require_time(1)
            self._known[key] = self._compute(coalition)
        return self._known[key]

    def __getitem__(self, coalition: Coalition) -> Value:
        mask = self.roster.mask(coalition)
        return export(self.at(mask), lambda: self._label and self._label._replace(coalition=self.roster.members(mask)))

    def __eq__(self, other: object) -> bool:
        """In a claim, this is one equation for each coalition."""
        if running.get() and isinstance(other, Mapping) and set(self) == set(other):
            return all_equal({set_text(key): (self[key], other[key]) for key in self})  # type: ignore[return-value]
        return super().__eq__(other)

    def __iter__(self) -> Iterator[tuple[Player, ...]]:
        return map(self.roster.members, self.masks())

    def __len__(self) -> int:
        limits.require(self.count, sys.maxsize, "coalitions in the result")
        return self.count

    def __getstate__(self) -> dict[str, object]:
        """Another process gets the values. Only if they are too many does it get the index and the game instead."""
        is_large = self.count * self._width > limits.Default.PICKLED_TERMS
        if is_large or (self._seconds and self._seconds(self.count) > forecast.allowed_seconds()):
            return vars(self)
        values = {coalition: self.at(coalition) for coalition in self.masks()}
        return vars(self) | {"_compute": values.__getitem__, "_likeness": int, "_known": values, "_seconds": None}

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

    def _value_of_nobody(self) -> Form:
        """F(∅), which is what shapiq means by the baseline. For some indices it is not I(∅)."""
        if self._baseline is not None:
            return self._baseline
        for index in KNOWN:
            if index.name == self.index and not any(index.weights(self.roster.n, self.order, 0)[1:]):
                return self.at(0)
        raise InputError(
            f"shapiq needs F(∅), which cannot be read from the values of {self.index}. Compute them from the game."
        )

    def _require_time(self, count: int) -> None:
        if self._seconds and count > self._accepted_count:
            job = f"{counted(count, 'value')} of {self.index}"
            forecast.require_time(self._seconds(count), job, "Ask for a lower order, or for chosen coalitions.")
            self._accepted_count = count

    def _require_held(self, coalition: int) -> None:
        if coalition.bit_count() > self.order:
            raise CoalitionError(f"{self.roster.text(coalition)} has more players than the order, {self.order}.")
        if self._chosen is not None and coalition not in self._chosen:
            raise CoalitionError(f"{self.roster.text(coalition)} is not among the coalitions that were asked for.")


def _double(value: Value) -> float:
    return math.nan if value.free_symbols else float(value if value.is_Rational else value.evalf(40))
