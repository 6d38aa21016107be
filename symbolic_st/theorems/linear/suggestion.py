"""Asking HiGHS at which corner a linear program is least. Nothing that it says is trusted."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import accumulate

import numpy as np

from symbolic_st.exact.form import Scalar
from symbolic_st.theorems.linear.equations import CONSTANT, Vector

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
        with ThreadPoolExecutor(1) as thread:
            thread.submit(self._solver.run).result()


def _within_reach(number: Scalar, size: Scalar) -> float:
    return float(max(-_FAR * size, min(_FAR * size, number)) / size)


def _size(vector: Vector) -> Scalar:
    size = max((c if c > 0 else -c for place, c in vector.items() if place != CONSTANT), default=1)
    return 1 if size == 1 else Fraction(size)
