"""Values in an array: a vector or a matrix for each game, perhaps with a bias column and an axis of classes."""

import math

import numpy as np

from symbolic_st.errors import InputError, brief, counted
from symbolic_st.exact.layers import Array
from symbolic_st.formats.results import Reported
from symbolic_st.games.coalitions import mask_of
from symbolic_st.games.roster import Roster
from symbolic_st.oracle.reading.rows import OutputCell, OutputRow, note_on_positions


def read_array(
    source: Reported, rosters: list[Roster], order: int, conventions: frozenset[str], output: int | None
) -> list[OutputRow]:
    array, n = source.array, rosters[0].n
    assert array is not None
    if not array.size:
        return [OutputRow(problems=["The result is empty."]) for _ in rosters]
    _require_same_sequence(source.columns, rosters[0])
    if order > 2:
        raise InputError(f"An array holds values of order 1 or 2. For order {order}, give a mapping from coalitions.")
    blocks = array.ravel()[_places(array.shape, len(rosters), n, order, conventions, output)]
    rows = []
    for number, (roster, block) in enumerate(zip(rosters, blocks, strict=True)):
        row = OutputRow(notes=[note_on_positions(roster)])
        if len(block) > n:
            row.notes.append("The last column is read as the bias, which is F(∅).")
        if order == 1:
            _read_vector(row, block, n)
        else:
            _read_matrix(row, block, n, conventions)
        if source.base_values is not None:
            row.cells.append(OutputCell(0, _base_value(source.base_values, len(rosters), number, output), is_bias=True))
        rows.append(row)
    return rows


def _require_same_sequence(columns: tuple[str, ...], roster: Roster) -> None:
    """Columns that are named for the players, by label or else by position, must be in the game's sequence."""
    for names in ([str(label) for label in roster.labels], [str(position) for position in range(roster.n)]):
        held = [name for name in columns if name in names]
        if held == names:
            return
        if sorted(held) == sorted(names):
            raise InputError(
                f"The result has the players in another sequence than the game: {brief(held)}. Reorder it."
            )


def _read_vector(row: OutputRow, vector: Array, n: int) -> None:
    row.cells += [OutputCell(mask_of([player]), value) for player, value in enumerate(vector[:n])]
    if len(vector) > n:
        row.cells.append(OutputCell(0, vector[n], is_bias=True))


def _read_matrix(row: OutputRow, matrix: Array, n: int, conventions: frozenset[str]) -> None:
    """Row and column n, if they are there, hold the bias where they meet and zeros elsewhere."""
    halved, skip_diagonal = "full-matrix" not in conventions, "top-order" in conventions
    if halved:
        row.notes.append("Each cell off the diagonal is read as half of a pair's value.")
    if skip_diagonal:
        row.not_compared.append("the diagonal")
    for (i, j), value in np.ndenumerate(matrix):
        if i == j and skip_diagonal:
            continue
        if i == j == n:
            cell = OutputCell(0, value, is_bias=True)
        elif i == j:
            cell = OutputCell(mask_of([i]), value, on_diagonal=True)
        elif n in (i, j):
            cell = OutputCell(mask_of([min(i, j)]), value, divisor=0)
        else:
            cell = OutputCell(mask_of([i, j]), value, divisor=2 if halved else 1)
        row.cells.append(cell)


def _places(
    shape: tuple[int, ...], rows: int, n: int, order: int, conventions: frozenset[str], output: int | None
) -> Array:
    """For each row, where in the flat array its vector or matrix lies."""
    layouts = _layouts(shape, rows, n, order)
    if stated := conventions & {"class-first", "class-last"}:
        layouts = {name: layout for name, layout in layouts.items() if name in stated}
    wanted = f"{counted(rows, 'row')} of {counted(n, 'player')} at order {order}"
    if not layouts:
        raise InputError(f"The shape {shape} does not fit {wanted}. For many rows, give a list with one game for each.")
    if output is None:
        layouts = {name: layout for name, layout in layouts.items() if layout.shape[1] == 1}
    chosen = {name: layout[:, output or 0] for name, layout in layouts.items() if layout.shape[1] > (output or 0)}
    if not chosen:
        raise InputError(
            f"For {wanted}, the shape {shape} has an axis of classes: choose one that it has with output= (--class). "
            "If it is a matrix of interactions, say order=2; if it has many rows, give a game for each."
        )
    first, *others = chosen.values()
    if not all(np.array_equal(first, other) for other in others):
        raise InputError(f"The shape {shape} can be read in two ways. State the convention class-first or class-last.")
    return first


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


def _base_value(base_values: Array, rows: int, row: int, output: int | None) -> object:
    if base_values.size == 1:
        return base_values.ravel()[0]
    if base_values.size % rows or (output or 0) >= base_values.size // rows:
        raise InputError(f"base_values has the shape {base_values.shape}, which does not fit {rows} rows.")
    return base_values.reshape(rows, -1)[row, output or 0]
