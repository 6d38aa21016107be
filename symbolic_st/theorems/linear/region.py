"""Linear inequalities, some of them strict: a point that meets them all, or Farkas multipliers that refute them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Generic, TypeVar

from symbolic_st.exact.form import Scalar
from symbolic_st.theorems.linear.equations import (
    CONSTANT,
    Vector,
    in_whole_numbers,
    scaled_values,
    value_at,
    weighted_sum,
)
from symbolic_st.theorems.linear.simplex import LinearProgram, Minimum

Origin = TypeVar("Origin")


class SolverFault(Exception):
    """An answer of the simplex method has failed its check."""


@dataclass(frozen=True, eq=False)
class Row(Generic[Origin]):
    """An affine function that is not negative, or is positive."""

    vector: Vector
    is_strict: bool
    origin: Origin

    def allows(self, value: Scalar) -> bool:
        return value > 0 or (value == 0 and not self.is_strict)


class Farkas(Generic[Origin]):
    """Positive multiples of rows that add up to a negative number, or to 0 although one row is strict."""

    def __init__(self, multipliers: Sequence[tuple[Scalar, Row[Origin]]]) -> None:
        self.multipliers = [(multiplier, row) for multiplier, row in multipliers if multiplier]
        whole, scale = in_whole_numbers(dict(enumerate(multiplier for multiplier, _ in self.multipliers)))
        total = weighted_sum((whole[place], row.vector) for place, (_, row) in enumerate(self.multipliers))
        self.slack = -Fraction(total.pop(CONSTANT, 0), scale)
        if any(multiplier < 0 for multiplier in whole.values()):
            raise SolverFault("a multiple of a premise is negative")
        if total or self.slack < 0 or not (self.slack or any(row.is_strict for _, row in self.multipliers)):
            raise SolverFault("the multiples of the premises do not add up to the claim")


@dataclass(frozen=True)
class Region(Generic[Origin]):
    """The points that meet some rows, and one of them."""

    rows: tuple[Row[Origin], ...]
    point: Vector

    def within(self, new: Sequence[Row[Origin]]) -> Region[Origin] | Farkas[Origin]:
        """The part that meets these rows too."""
        broken = list(broken_rows(new, self.point))
        if constant := next((row for row in broken if not _has_unknowns(row)), None):
            return Farkas([(1, constant)])
        rows = (*self.rows, *filter(_has_unknowns, new))
        if not broken:
            return Region(rows, self.point)
        left_out = set(broken)
        rest = self if len(broken) == len(new) else Region(tuple(r for r in rows if r not in left_out), self.point)
        point = rest._raised(broken)
        if not isinstance(point, Farkas) and any(broken_rows([row for row in rows if row.is_strict], point)):
            if all(value_at(row.vector, point) > 0 for row in broken):
                point = self._on_the_way_from(point, broken)
            else:
                point = Region(rows, point).corner()
        return point if isinstance(point, Farkas) else Region(rows, point)

    def corner(self) -> Vector | Farkas[Origin]:
        """A point with small denominators that meets the strict rows too. `point` need only meet the others."""
        strict = [row for row in self.rows if row.is_strict]
        closure = Region(tuple(row for row in self.rows if not row.is_strict), self.point)
        return closure._raised(strict) if strict else self.point

    def minimum(self, cost: Vector, enough: Scalar | None = None) -> Minimum:
        """On the closure, in which a strict row may be 0."""
        if free := sorted(cost.keys() - self._unknowns - {CONSTANT}):
            return Minimum(self.point, {}, ray={free[0]: -1 if cost[free[0]] > 0 else 1})
        if (found := self._program.minimum(cost, enough)) is None:
            raise SolverFault("the solver finds no game where there is one")
        return found

    def _raised(self, rows: Sequence[Row[Origin]]) -> Vector | Farkas[Origin]:
        """A point of the closure at which these rows hold, by making the least of them as large as possible."""
        if len(rows) == 1:  # The usual case, in which the solver can go on from its last answer.
            cost = weighted_sum([(-1, rows[0].vector)])
            found, cited = self.minimum(cost, enough=0), self.rows
        else:
            least = 1 + max(self._unknowns.union(*(row.vector for row in rows)))
            raised = (Row({**row.vector, least: -1}, False, row.origin) for row in rows)
            cost, cited = {least: -1}, (*self.rows, *rows)
            found = Region((*self.rows, *raised), {}).minimum(cost, enough=0)
        point = found.point
        if found.ray is not None:
            rate = value_at(cost, found.ray) - cost.get(CONSTANT, 0)
            point = weighted_sum([(1, point), (max(0, 1 + value_at(cost, point) // -rate), found.ray)])
        multipliers = [(multiplier, cited[row]) for row, multiplier in sorted(found.multiples.items())]
        multipliers += [(1, rows[0])] if len(rows) == 1 else []
        shortfall = value_at(cost, point)
        if shortfall > 0 or (shortfall == 0 and any(row.is_strict for _, row in multipliers)):
            return Farkas(multipliers)
        return point if len(rows) == 1 else {place: x for place, x in point.items() if place != least}

    def _on_the_way_from(self, corner: Vector, rows: Sequence[Row[Origin]]) -> Vector:
        """Any step from the closure towards the region's point meets its strict rows. A short one keeps to `rows`."""
        step = Fraction(1, 2)
        while any(broken_rows(rows, point := weighted_sum([(1 - step, corner), (step, self.point)]))):
            step *= step
        return point

    @cached_property
    def _unknowns(self) -> set[int]:
        return set().union(*(row.vector for row in self.rows))

    @cached_property
    def _program(self) -> LinearProgram:
        return LinearProgram([row.vector for row in self.rows])


def broken_rows(rows: Sequence[Row[Origin]], point: Vector) -> Iterator[Row[Origin]]:
    values, _ = scaled_values((row.vector for row in rows), point)
    return (row for row, value in zip(rows, values, strict=True) if not row.allows(value))


def _has_unknowns(row: Row[Origin]) -> bool:
    return len(row.vector) > (CONSTANT in row.vector)
