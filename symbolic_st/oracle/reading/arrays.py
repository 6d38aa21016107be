"""Values in an array: a vector or a matrix for each game, perhaps with a bias column and an axis of classes."""

import math

import numpy as np

from symbolic_st.errors import InputError, counted
from symbolic_st.exact.layers import Array
from symbolic_st.formats.results import Reported
from symbolic_st.games.coalitions import mask_of
from symbolic_st.games.data import Table
from symbolic_st.games.roster import Roster
from symbolic_st.oracle.reading.names import match_axis
from symbolic_st.oracle.reading.rows import OutputCell, OutputRow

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


def read_array(
    source: Reported,
    rosters: list[Roster],
    order: int,
    conventions: frozenset[str],
    output: int | None,
    outputs: int | None,
) -> list[OutputRow]:
    assert source.table is not None
    table, array, n = source.table, source.table.cells, rosters[0].n
    if not array.size:
        return [OutputRow(problems=["The result is empty."]) for _ in rosters]
    if order > 2:
        raise InputError(f"An array holds values of order 1 or 2. For order {order}, give a mapping from coalitions.")
    layout, notes = _chosen_layout(table, len(rosters), n, order, conventions, output, outputs)
    chosen = min(output or 0, layout.shape[1] - 1)
    rows = []
    for number, (roster, unsorted) in enumerate(zip(rosters, array.ravel()[layout[:, chosen]], strict=True)):
        block, how = _in_sequence(unsorted, table, roster, conventions)
        row = OutputRow(notes=[*how, *notes], outputs=layout.shape[1])
        if order == 1:
            _read_vector(row, block, n)
        else:
            _read_matrix(row, block, n, conventions)
        if source.base_values is not None:
            base = _base_value(source.base_values, len(rosters), number, output or 0, layout.shape[1])
            row.cells.append(OutputCell(0, base, is_bias=True))
        rows.append(row)
    return rows


def _in_sequence(block: Array, table: Table, roster: Roster, conventions: frozenset[str]) -> tuple[Array, list[str]]:
    """The vector or matrix with its players in the game's sequence and the bias last, and how they were matched."""
    columns = table.column_labels or ()
    axes = [table.row_labels or columns, columns][-block.ndim :]
    matches = [match_axis(names, len(block), roster, conventions) for names in axes]
    notes = [note for _, note in matches]
    if len(block) > roster.n:
        places, _ = matches[-1]
        column = "last column" if places[-1] == roster.n else f"column {columns[places[-1]]!r}"
        notes.append(f"The {column} is read as the bias, which is F(∅).")
    return block[np.ix_(*(places for places, _ in matches))], notes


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
    layouts = _layouts(shape, rows, n, order)
    if table.container == "list" or "class-list" in conventions:
        layouts |= _list_of_classes(shape, rows, n, order)
    if stated := conventions & CLASS_CONVENTIONS:
        if "class-first" in stated and "class-first" not in layouts:
            stated |= {"class-list"}  # There too the classes come before the players.
        layouts = {name: layout for name, layout in layouts.items() if name in {*stated, "one output"}}
    wanted = f"{counted(rows, 'row')} of {counted(n, 'player')} at order {order}"
    if not layouts:
        advice = "Each player needs one place, and a last one may hold F(∅). For many rows, give one game for each."
        if order > 1 and _layouts(shape, rows, n, 1):
            advice = "It fits order 1, with one value for each player. For pairs, give a matrix or a mapping."
        elif outputs is not None:
            advice = "Give the rows that were explained, and no others."
        raise InputError(f"The shape {shape} does not fit {wanted}. {advice}")
    single = [layout for layout in layouts.values() if layout.shape[1] == 1]
    several = {name: layout for name, layout in layouts.items() if layout.shape[1] > max(output or 0, 1)}
    if output is not None and several:
        several = {name: layout for name, layout in several.items() if layout.shape[1] == outputs} or several
        first, *others = several.values()
        if not all(np.array_equal(first[:, output], other[:, output]) for other in others):
            raise InputError(
                f"The shape {shape} can be read in two ways. To say which axis holds the classes, state the "
                f"convention {' or '.join(sorted(several))}."
            )
        return first, []
    if single and output in _ONE_OUTPUT:
        return single[0], _ONE_OUTPUT[output]
    if single:
        raise InputError(f"output={output}, but for {wanted} the shape {shape} has only one output. Leave output= out.")
    raise InputError(
        f"For {wanted}, the shape {shape} has an axis of classes. Choose one of those classes with output= (--class). "
        "If it is a matrix of interactions instead, pass order=2; if it has many rows, give a game for each."
    )


def _list_of_classes(shape: tuple[int, ...], rows: int, n: int, order: int) -> dict[str, Array]:
    """The layout in which the first axis is that of the classes, if the shape has it."""
    block = shape[-order:]
    has_rows = shape[1:-order] == (rows,) or (rows == 1 and len(shape) == order + 1)
    if not has_rows or shape[0] < 2 or block not in ((n,) * order, (n + 1,) * order):
        return {}
    return {"class-list": np.arange(math.prod(shape)).reshape(shape[0], rows, *block).swapaxes(0, 1)}


def _layouts(shape: tuple[int, ...], rows: int, n: int, order: int) -> dict[str, Array]:
    """Each way to read the shape, as places in the flat array: by row, then by class, then by player."""
    flat = np.arange(math.prod(shape))
    plain, biased = (n,) * order, (n + 1,) * order
    row_shapes = []
    if shape[:1] == (rows,):
        row_shapes.append(shape[1:])
    if rows == 1:  # A single row needs no axis of its own.
        row_shapes.append(shape)
    layouts: dict[str, Array] = {}
    for row_shape in row_shapes:
        classes_end_to_end = len(row_shape) == order == 1 and row_shape[0] % (n + 1) == 0
        if row_shape in (plain, biased):
            layouts["one output"] = flat.reshape(rows, 1, *row_shape)
        elif row_shape[1:] == biased or classes_end_to_end:
            layouts["class-first"] = flat.reshape(rows, -1, *biased)
        if row_shape[:-1] == plain:
            layouts["class-last"] = np.moveaxis(flat.reshape(rows, *row_shape), -1, 1)
    return layouts


def _base_value(base_values: Array, rows: int, row: int, output: int, classes: int) -> object:
    if base_values.size == 1:
        return base_values.ravel()[0]
    if classes == 1 and base_values.size == rows:
        return base_values.ravel()[row]
    if base_values.size != rows * classes and (classes, base_values.shape) != (1, (rows, 2)):
        raise InputError(f"base_values has the shape {base_values.shape}, which does not fit {rows} rows.")
    return base_values.reshape(rows, -1)[row, output]
