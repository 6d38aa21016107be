"""The values of an index on a game."""

import math
import sys
from collections.abc import Callable, Hashable, Iterator, Mapping
from itertools import islice
from typing import Any

from symbolic_st import limits, progress
from symbolic_st.display import Displayable
from symbolic_st.errors import CoalitionError, InputError, optional
from symbolic_st.exact.convert import Value, export
from symbolic_st.exact.form import Form
from symbolic_st.games.coalitions import count_up_to, positions, up_to
from symbolic_st.games.roster import Coalition, Player, Roster


class Interactions(Displayable, Mapping[tuple[Player, ...], Value]):
    """A read-only mapping from coalitions of at most `order` players to exact values, computed when looked up.

    Keys are tuples in the sequence of `players`; a lookup takes the members in any sequence or collection.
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
    ) -> None:
        self.index = index
        self.order = order
        self.roster = roster
        self._compute, self._likeness, self._width = compute, likeness, width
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
        masks = up_to(self.roster.n, self.order) if self._chosen is None else self._chosen
        return iter(progress.track(islice(masks, count), count, "values"))

    def at(self, coalition: int) -> Form:
        self._require_held(coalition)
        key = self._likeness(coalition)
        if key not in self._known:
            self._known[key] = self._compute(coalition)
        return self._known[key]

    def __getitem__(self, coalition: Coalition) -> Value:
        return export(self.at(self.roster.mask(coalition)))

    def __iter__(self) -> Iterator[tuple[Player, ...]]:
        return map(self.roster.members, self.masks())

    def __len__(self) -> int:
        limits.require(self.count, sys.maxsize, "coalitions in the result")
        return self.count

    def __repr__(self) -> str:
        return f"<{self.index} of order {self.order} for players {self.roster.text(self.roster.everyone)}>"

    def to_frame(self) -> Any:
        """A DataFrame with the columns coalition, order, exact and value. The last is NaN where there are symbols."""
        rows = [(key, len(key), value, _double(value)) for key, value in self.items()]
        return optional("pandas", "notebook").DataFrame(rows, columns=["coalition", "order", "exact", "value"])

    def to_shapiq(self) -> Any:
        """shapiq's `InteractionValues`, for its plots. Players become positions, and values are rounded to doubles."""
        shapiq = optional("shapiq", "notebook")
        if self.is_partial:
            raise InputError("shapiq would show the coalitions that were not asked for as 0. Convert a whole result.")
        values = {tuple(positions(mask)): _double(export(self.at(mask))) for mask in self.masks()}
        if any(map(math.isnan, values.values())):
            raise InputError("shapiq takes numbers, and these values have symbols.")
        sizes = {"max_order": self.order, "min_order": 0, "n_players": self.roster.n}
        return shapiq.InteractionValues(values, index=self.index, estimated=False, baseline_value=values[()], **sizes)

    def _require_held(self, coalition: int) -> None:
        if coalition.bit_count() > self.order:
            raise CoalitionError(f"{self.roster.text(coalition)} has more players than the order, {self.order}.")
        if self._chosen is not None and coalition not in self._chosen:
            raise CoalitionError(f"{self.roster.text(coalition)} is not among the coalitions that were asked for.")


def _double(value: Value) -> float:
    return math.nan if value.free_symbols else float(value if value.is_Rational else value.evalf(40))
