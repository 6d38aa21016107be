"""The least value of an affine function where some others are not negative, exactly.

The corner that HiGHS suggests is solved in fractions. If it is a little off, HiGHS is asked again with the error
magnified. Whatever is left is settled by exact simplex steps.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from symbolic_st import forecast, limits
from symbolic_st.exact.form import Scalar
from symbolic_st.theorems.linear.equations import (
    CONSTANT,
    Vector,
    common_zero,
    quotient,
    scaled_values,
    value_at,
    weighted_sum,
)
from symbolic_st.theorems.linear.suggestion import Suggester

_LARGE = 1000


@dataclass(frozen=True)
class Minimum:
    """Either the least value is reached at `point`, or the function falls for ever along `ray` from there."""

    point: Vector
    multiples: Vector
    """Of the rows, by their numbers. With the least value, they add up to the function."""
    ray: Vector | None = None


class LinearProgram:
    """Its unknowns are those of its rows, and a cost has no others."""

    def __init__(self, rows: Sequence[Vector]) -> None:
        self.rows, self.unknowns = rows, sorted(set().union(*rows) - {CONSTANT})
        self._suggester = Suggester(rows, self.unknowns)

    def minimum(self, cost: Vector, enough: Scalar | None = None) -> Minimum | None:
        """None if no point meets the rows. A point with a value below `enough` ends the search, without multiples."""
        corner = self._suggested(cost, enough)
        feasible = _feasible(corner)
        return None if feasible is None else _descend(_Corner(self.rows, feasible.tight, cost), enough)

    def _suggested(self, cost: Vector, enough: Scalar | None) -> "_Corner":
        corner = _Corner(self.rows, {-2 - j: {j: 1} for j in self.unknowns}, cost)
        asked, constants = cost, [row.get(CONSTANT, 0) for row in self.rows]
        origin: Vector = {}
        zoom: Scalar = 1
        for _ in range(limits.Effort.SOLVER_ROUNDS):
            rows, fixed = self._suggester.corner(asked, constants)
            tight: dict[int, Vector] = {row: self.rows[row] for row in rows}
            tight |= {-2 - j: {j: 1, CONSTANT: -origin.get(j, 0) - quotient(x, zoom)} for j, x in fixed.items()}
            suggested = _Corner(self.rows, tight, cost)
            if len(tight) != len(self.unknowns) or not suggested.exists():
                break
            corner = suggested
            outside = -min(corner.slacks, default=0)
            downhill = max((max(y, -y) for key, y in corner.multiples.items() if corner.may_leave(key)), default=0)
            if outside <= 0 and (not downhill or corner.is_below(enough)):
                break
            origin, zoom = corner.point, Fraction(1, outside) if outside > 0 else 1
            constants = [min(zoom * slack, _LARGE) for slack in corner.slacks]
            magnified = ((min(quotient(y, downhill), _LARGE), tight[key]) for key, y in corner.multiples.items())
            asked = weighted_sum(magnified) if downhill else cost
        return corner


class _Corner:
    """The point at which the `tight` functions vanish. A key from 0 up is a row; any other only pins an unknown."""

    def __init__(self, rows: Sequence[Vector], tight: dict[int, Vector], cost: Vector, steps: int = 0) -> None:
        self.rows, self.tight, self.cost, self.steps = rows, tight, cost, steps

    @cached_property
    def point(self) -> Vector:
        return common_zero([{place: c for place, c in row.items() if c} for row in self.tight.values()])

    @cached_property
    def slacks(self) -> list[Scalar]:
        values, scale = scaled_values(self.rows, self.point)
        return [quotient(value, scale) for value in values]

    @cached_property
    def multiples(self) -> Vector:
        return self.in_tight_rows(self.cost)

    def exists(self) -> bool:
        try:
            return self.point is not None
        except ZeroDivisionError:
            return False

    def is_below(self, value: Scalar | None) -> bool:
        return value is not None and value_at(self.cost, self.point) < value

    def may_leave(self, key: int) -> bool:
        """Whether the cost falls as this function is let go. A pin can go either way."""
        return key < 0 or self.multiples[key] < 0

    def in_tight_rows(self, function: Vector) -> Vector:
        """The multiples of the tight functions that add up to this one, but for a constant."""
        columns: dict[int, dict[int, Scalar]] = {j: {CONSTANT: -c} for j, c in function.items()}
        for key, row in self.tight.items():
            for j, c in row.items():
                columns.setdefault(j, {})[key] = c
        columns.pop(CONSTANT, None)
        return common_zero(list(columns.values()))

    def edge(self, key: int, sign: int) -> Vector:
        """The direction in which one tight function changes by `sign`, and the others stay zero."""
        linear = {name: {j: c for j, c in row.items() if j != CONSTANT} for name, row in self.tight.items()}
        linear[key][CONSTANT] = -sign
        return common_zero(list(linear.values()))

    def swapped(self, leaving: int, entering: int) -> "_Corner":
        seconds = 3e-6 * (self.steps + 1) * (sum(map(len, self.rows)) + 10 * len(self.tight))
        forecast.require_time(seconds, "The exact search for the least value", "Try fewer players.")
        tight = {key: row for key, row in self.tight.items() if key != leaving} | {entering: self.rows[entering]}
        return _Corner(self.rows, tight, self.cost, self.steps + 1)


def _feasible(corner: _Corner) -> _Corner | None:
    """Bring in each row that is negative. Taking the lowest numbers, which is Bland's rule, makes this end."""
    while (broken := next((row for row, slack in enumerate(corner.slacks) if slack < 0), None)) is not None:
        can_raise_it = [key for key, c in corner.in_tight_rows(corner.rows[broken]).items() if key < 0 or c > 0]
        if not can_raise_it:
            return None
        corner = corner.swapped(min(can_raise_it), broken)
    return corner


def _descend(corner: _Corner, enough: Scalar | None) -> Minimum:
    """Follow edges along which the cost falls, again by Bland's rule."""
    while not corner.is_below(enough):
        leaving = min(filter(corner.may_leave, corner.multiples), default=None)
        if leaving is None:
            return Minimum(corner.point, corner.multiples)
        edge = corner.edge(leaving, 1 if corner.multiples[leaving] < 0 else -1)
        rates = (value_at(row, edge) - row.get(CONSTANT, 0) for row in corner.rows)
        ahead = [(quotient(corner.slacks[row], -rate), row) for row, rate in enumerate(rates) if rate < 0]
        if not ahead:
            return Minimum(corner.point, {}, edge)
        corner = corner.swapped(leaving, min(ahead)[1])
    return Minimum(corner.point, {})
