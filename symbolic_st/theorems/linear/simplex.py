"""The least value of an affine function where some others are not negative, exactly.

The corner that HiGHS suggests is solved in fractions. If it is a little off, HiGHS is asked again with the error
magnified. Whatever is left is settled by exact simplex steps.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate

import numpy as np

from symbolic_st import progress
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

_SOLVER_ROUNDS = 5  # In which HiGHS is asked, before exact steps take over.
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
        progress.tick()
        corner = self._suggested(cost, enough)
        feasible = _feasible(corner)
        return None if feasible is None else _descend(_Corner(self.rows, feasible.tight, cost), enough)

    def _suggested(self, cost: Vector, enough: Scalar | None) -> "_Corner":
        corner = _Corner(self.rows, {-2 - j: {j: 1} for j in self.unknowns}, cost)
        asked, constants = cost, [row.get(CONSTANT, 0) for row in self.rows]
        origin: Vector = {}
        zoom: Scalar = 1
        for _ in range(_SOLVER_ROUNDS):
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

    def __init__(self, rows: Sequence[Vector], tight: dict[int, Vector], cost: Vector) -> None:
        self.rows, self.tight, self.cost = rows, tight, cost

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
        progress.tick()
        tight = {key: row for key, row in self.tight.items() if key != leaving} | {entering: self.rows[entering]}
        return _Corner(self.rows, tight, self.cost)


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


_FAR = 10**9


class Suggester:
    """Holds the rows, each an affine function that must not be negative. Later questions start from the last answer."""

    def __init__(self, rows: Sequence[Vector], unknowns: Sequence[int]) -> None:
        import highspy  # Only inequalities need it.

        self._status = highspy.HighsBasisStatus
        self._optimal = highspy.HighsModelStatus.kOptimal
        self._solver = highspy.Highs()  # type: ignore[no-untyped-call]
        self._solver.setOptionValue("output_flag", False)
        self._solver.setOptionValue("presolve", "off")  # With it, there is no corner unless there is an optimum.
        self._solver.setOptionValue("threads", 1)
        self._unknowns, count = unknowns, len(unknowns)
        self._solver.addVars(count, np.full(count, -np.inf), np.full(count, np.inf))
        columns = {place: column for column, place in enumerate(unknowns)}
        linear = [{place: c for place, c in row.items() if place != CONSTANT} for row in rows]
        self._sizes = [_size(row) for row in linear]
        places = np.array([columns[place] for row in linear for place in row], dtype=np.int32)
        entries = np.array(
            [float(c / size) for row, size in zip(linear, self._sizes, strict=True) for c in row.values()]
        )
        starts = np.array(list(accumulate(map(len, linear), initial=0))[:-1], dtype=np.int32)
        free = np.full(len(rows), np.inf)
        self._floors = [-np.inf] * len(rows)
        self._solver.addRows(len(rows), -free, free, len(places), starts, places, entries)

    def corner(self, cost: Vector, constants: Sequence[Scalar]) -> tuple[list[int], dict[int, Scalar]]:
        """The rows that are zero at the corner, and the values of the unknowns that these leave free.

        The rows get these constant terms. If the cost has no least value, the corner is one of a box around 0.
        """
        columns = np.arange(len(self._unknowns), dtype=np.int32)
        size = _size(cost)
        self._solver.changeColsCost(
            len(columns), columns, np.array([float(cost.get(j, 0) / size) for j in self._unknowns])
        )
        floors = [_within_reach(-c, size) for c, size in zip(constants, self._sizes, strict=True)]
        for row, (floor, earlier) in enumerate(zip(floors, self._floors, strict=True)):
            if floor != earlier:
                self._solver.changeRowBounds(row, floor, np.inf)
        self._floors = floors
        box = 1 + int(2 * max(map(abs, floors), default=0))
        for reach in (np.inf, box):
            ends = np.full(len(columns), float(reach))
            self._solver.changeColsBounds(len(columns), columns, -ends, ends)
            self._run()
            if self._solver.getModelStatus() == self._optimal:
                break
        basis, status = self._solver.getBasis(), self._status
        ends_of_box = {status.kLower: -box, status.kUpper: box} if reach == box else {}
        tight = [row for row, state in enumerate(basis.row_status) if state != status.kBasic]
        states = zip(self._unknowns, basis.col_status, strict=False)
        fixed: dict[int, Scalar] = {j: ends_of_box.get(state, 0) for j, state in states if state != status.kBasic}
        return tight, fixed

    def _run(self) -> None:
        """The first run on a thread fixes the size of HiGHS's pool there, and a run that asks for another size fails.

        So ours get a thread of their own, and neither meet nor change the pool of the user's runs.
        """
        self._solver.setOptionValue("time_limit", self._solver.getRunTime() + progress.seconds_left())
        with ThreadPoolExecutor(1) as thread:
            thread.submit(self._solver.run).result()
        progress.tick()


def _within_reach(number: Scalar, size: Scalar) -> float:
    return float(max(-_FAR * size, min(_FAR * size, number)) / size)


def _size(vector: Vector) -> Scalar:
    size = max((c if c > 0 else -c for place, c in vector.items() if place != CONSTANT), default=1)
    return 1 if size == 1 else Fraction(size)
