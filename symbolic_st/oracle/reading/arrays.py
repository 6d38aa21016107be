"""Values in an array: a vector or a matrix for each game, perhaps with a bias column and an axis of classes."""

import math
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from symbolic_st.errors import InputError, counted
from symbolic_st.exact.layers import Array
from symbolic_st.formats.results import Reported
from symbolic_st.games.coalitions import Roster, mask_of
from symbolic_st.games.data import Table
from symbolic_st.oracle.reading.names import OnDemand, OutputCell, OutputRow, match_axis

CLASS_CONVENTIONS = frozenset({"class-first", "class-last", "class-list"})
_ONE_OUTPUT: dict[int | None, list[str]] = {
    None: [],
    0: [
        "The result has one output, and is read as it is, with no change of sign. For a binary model that output is "
        "class 1's margin, not class 0's."
    ],
    1: ["The result has one output, which is read as the margin of class 1 of a binary model."],
}
"""The values of output= that suit a result without an axis of classes, and the note for each."""


class ArrayRows(OnDemand[OutputRow]):
    """One class of a result that is an array. It stays one until a row is asked for."""

    def __init__(
        self, blocks: Array, bases: Array | None, table: Table, rosters: Sequence[Roster], conventions: frozenset[str]
    ) -> None:
        super().__init__(len(blocks), self._row)
        self._blocks, self.bases, self._rosters, self._conventions = blocks, bases, rosters, conventions
        self._matched = cache(lambda roster: _matched(blocks.shape[1:], table, roster, conventions))
        self._matched(rosters[0])
        self.notes: list[str] = []
        self.outputs = 1

    def blocks(self, start: int, stop: int) -> Array:
        """The vectors or matrices of rows that have the same players: in the game's sequence, and the bias last."""
        places, _ = self._matched(self._rosters[start])
        key: Any = slice(start, stop), *np.ix_(*places)
        return np.asarray(self._blocks[key])

    def template(self) -> OutputRow:
        """A row in which each value is its own place: in the flattened block, or after that for a base value."""
        (block,) = self.blocks(0, 1)
        return self._row_of(self._rosters[0], np.arange(block.size).reshape(block.shape), block.size)

    def _row(self, number: int) -> OutputRow:
        base = None if self.bases is None else self.bases[number]
        return self._row_of(self._rosters[number], self.blocks(number, number + 1)[0], base)

    def _row_of(self, roster: Roster, block: Array, base: object) -> OutputRow:
        row = OutputRow(notes=[*self._matched(roster)[1], *self.notes], outputs=self.outputs)
        if block.ndim == 1:
            _read_vector(row, block, roster.n)
        else:
            _read_matrix(row, block, roster.n, self._conventions)
        if self.bases is not None:
            row.cells.append(OutputCell(0, base, is_bias=True))
        return row


def read_array(
    source: Reported,
    rosters: Sequence[Roster],
    order: int,
    conventions: frozenset[str],
    output: int | None,
    outputs: int | None,
) -> Sequence[OutputRow]:
    table, count = source.table, len(rosters)
    assert table is not None
    if not table.cells.size:
        return OnDemand(count, lambda _: OutputRow(problems=["The result is empty."]))
    if order > 2:
        raise InputError(f"An array holds values of order 1 or 2. For order {order}, give a mapping from coalitions.")
    layout, notes = _chosen_layout(table, count, rosters[0].n, order, conventions, output, outputs)
    classes = layout.shape[1]
    bases = None if source.base_values is None else _base_values(source.base_values, count, output or 0, classes)
    rows = ArrayRows(layout[:, min(output or 0, classes - 1)], bases, table, rosters, conventions)
    rows.notes, rows.outputs = notes, classes
    return rows


def _matched(
    shape: tuple[int, ...], table: Table, roster: Roster, conventions: frozenset[str]
) -> tuple[list[list[int]], list[str]]:
    """On each axis of a vector or a matrix, the places of the players and then of the bias; and how they were found."""
    columns = table.column_labels or ()
    axes = [table.row_labels or columns, columns][-len(shape) :]
    matches = [match_axis(names, shape[0], roster, conventions) for names in axes]
    notes = [note for _, note in matches]
    if shape[0] > roster.n:
        places, _ = matches[-1]
        column = "last column" if places[-1] == roster.n else f"column {columns[places[-1]]!r}"
        notes.append(f"The {column} is read as the bias, which is F(∅).")
    return [places for places, _ in matches], notes


def _read_vector(row: OutputRow, vector: Array, n: int) -> None:
    row.cells += [OutputCell(mask_of([player]), value) for player, value in enumerate(vector[:n])]
    if len(vector) > n:
        row.cells.append(OutputCell(0, vector[n], is_bias=True))


def _read_matrix(row: OutputRow, matrix: Array, n: int, conventions: frozenset[str]) -> None:
    """Row and column n, if they are there, hold the bias where they meet and zeros elsewhere, or are a border."""
    halved, skip_diagonal = "full-matrix" not in conventions, "top-order" in conventions
    if halved:
        row.notes.append("Each cell off the diagonal is read as half of a pair's value.")
    if skip_diagonal:
        row.not_compared.append("the diagonal")
    if len(matrix) > n and "bias-border" in conventions:
        row.not_compared.append("the constant in the last row and column, which need not be F(∅)")
        if not all(value == matrix[n, 0] for value in (*matrix[n, :n], *matrix[:n, n])):
            row.problems.append("The last row and column do not hold one constant.")
    for (i, j), value in np.ndenumerate(matrix):
        if i == j and skip_diagonal:
            continue
        if n in (i, j) and "bias-border" in conventions:
            if i != j:
                continue
            cell = OutputCell(mask_of([0]), value, divisor=0)
        elif i == j == n:
            cell = OutputCell(0, value, is_bias=True)
        elif i == j:
            cell = OutputCell(mask_of([i]), value, on_diagonal=True)
        elif n in (i, j):
            cell = OutputCell(mask_of([min(i, j)]), value, divisor=0)
        else:
            cell = OutputCell(mask_of([i, j]), value, divisor=2 if halved else 1)
        row.cells.append(cell)


def _chosen_layout(
    table: Table,
    rows: int,
    n: int,
    order: int,
    conventions: frozenset[str],
    output: int | None,
    outputs: int | None,
) -> tuple[Array, list[str]]:
    """The one way to read the shape, and what there is to say of it."""
    shape = table.shape

    def layouts_of(array: Array) -> dict[str, Array]:
        may_list_classes = table.container == "list" or "class-list" in conventions
        return _layouts(array, rows, n, order, conventions) | (
            _list_of_classes(array, rows, n, order) if may_list_classes else {}
        )

    layouts = layouts_of(table.cells)
    if stated := conventions & CLASS_CONVENTIONS:
        if "class-first" in stated and "class-first" not in layouts:
            stated |= {"class-list"}  # There too the classes come before the players.
        layouts = {name: layout for name, layout in layouts.items() if name in {*stated, "one output"}}
    wanted = f"{counted(rows, 'row')} of {counted(n, 'player')} at order {order}"
    if not layouts:
        advice = "Each player needs one place, and a last one may hold F(∅). For many rows, give one game for each."
        if order > 1 and _layouts(table.cells, rows, n, 1):
            advice = "It fits order 1, with one value for each player. For pairs, give a matrix or a mapping."
        elif unusual := CLASS_CONVENTIONS & _layouts(table.cells, rows, n, order, CLASS_CONVENTIONS).keys():
            advice += f" If it has an axis of classes, state the convention {' or '.join(sorted(unusual))}."
        elif outputs is not None:
            advice = "Give the rows that were explained, and no others."
        raise InputError(f"The shape {shape} does not fit {wanted}. {advice}")
    single = [layout for layout in layouts.values() if layout.shape[1] == 1]
    several = {name: layout for name, layout in layouts.items() if layout.shape[1] > max(output or 0, 1)}
    if output is not None and several:
        several = {name: layout for name, layout in several.items() if layout.shape[1] == outputs} or several
        first, *others = several
        places = layouts_of(np.arange(math.prod(shape)).reshape(shape)) if others else {}
        if not all(np.array_equal(places[first][:, output], places[other][:, output]) for other in others):
            raise InputError(
                f"The shape {shape} can be read in two ways. To say which axis holds the classes, state the "
                f"convention {' or '.join(sorted(several))}."
            )
        return several[first], []
    if single and output in _ONE_OUTPUT:
        return single[0], _ONE_OUTPUT[output]
    if single:
        raise InputError(f"output={output}, but for {wanted} the shape {shape} has only one output. Leave output= out.")
    raise InputError(
        f"For {wanted}, the shape {shape} has an axis of classes. Choose one of those classes with output= (--class). "
        "If it is a matrix of interactions instead, pass order=2; if it has many rows, give a game for each."
    )


def _list_of_classes(array: Array, rows: int, n: int, order: int) -> dict[str, Array]:
    """The layout in which the first axis is that of the classes, if the shape has it."""
    shape, block = array.shape, array.shape[-order:]
    has_rows = shape[1:-order] == (rows,) or (rows == 1 and len(shape) == order + 1)
    if not has_rows or shape[0] < 2 or block not in ((n,) * order, (n + 1,) * order):
        return {}
    return {"class-list": array.reshape(shape[0], rows, *block).swapaxes(0, 1)}


def _layouts(array: Array, rows: int, n: int, order: int, stated: frozenset[str] = frozenset()) -> dict[str, Array]:
    """Each way to read the shape, as a view by row, then by class, then by player.

    Libraries that put the classes first have a bias, and the others have none. The other two layouts must be stated.
    """
    shape, plain, biased = array.shape, (n,) * order, (n + 1,) * order
    row_shapes = []
    if shape[:1] == (rows,):
        row_shapes.append(shape[1:])
    if rows == 1:  # A single row needs no axis of its own.
        row_shapes.append(shape)
    layouts: dict[str, Array] = {}
    for row_shape in row_shapes:
        classes_end_to_end = len(row_shape) == order == 1 and row_shape[0] % (n + 1) == 0
        if row_shape in (plain, biased):
            layouts["one output"] = array.reshape(rows, 1, *row_shape)
        elif row_shape[1:] == biased or classes_end_to_end:
            layouts["class-first"] = array.reshape(rows, -1, *biased)
        elif row_shape[1:] == plain and "class-first" in stated:
            layouts["class-first"] = array.reshape(rows, -1, *plain)
        if row_shape[:-1] == plain or (row_shape[:-1] == biased and "class-last" in stated):
            layouts["class-last"] = np.moveaxis(array.reshape(rows, *row_shape), -1, 1)
    return layouts


def _base_values(base_values: Array, rows: int, output: int, classes: int) -> Array:
    if base_values.size == 1 or (classes == 1 and base_values.size == rows):
        return np.broadcast_to(base_values.ravel(), rows)
    if base_values.size != rows * classes and (classes, base_values.shape) != (1, (rows, 2)):
        raise InputError(f"base_values has the shape {base_values.shape}, which does not fit {rows} rows.")
    return base_values.reshape(rows, -1)[:, output]
