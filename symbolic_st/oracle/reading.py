"""Laying a backend's output over a game: which number is meant as the value of which coalition.

The reading follows from the shape and the stated conventions alone. The values never decide it.
"""

import math
import numbers
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from symbolic_st import limits
from symbolic_st.errors import InputError, brief, counted
from symbolic_st.exact.layers import Array
from symbolic_st.formats.results import Reported
from symbolic_st.games.coalitions import count_up_to, up_to
from symbolic_st.games.roster import Roster


@dataclass(frozen=True)
class Cell:
    """One number of the backend's, and the coalition that it is for."""

    coalition: int
    value: object
    divisor: int = 1
    """The backend's number is the index divided by this; 0 stands for a cell that must be zero."""
    missing: bool = False
    on_diagonal: bool = False
    is_bias: bool = False
    """If so, it is F(∅), whatever the index."""


@dataclass
class Reading:
    cells: list[Cell] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    not_compared: list[str] = field(default_factory=list)


def readings(
    source: Reported, rosters: list[Roster], order: int, conventions: frozenset[str], output: int | None
) -> list[Reading]:
    """One for each game."""
    if source.array is not None:
        return _array_readings(source, rosters, order, conventions, output)
    if len(rosters) > 1:
        raise InputError(f"There are {len(rosters)} games, so the result must be an array or a list with as many rows.")
    return [_keyed(source, rosters[0], order, conventions)]


def _keyed(source: Reported, roster: Roster, order: int, conventions: frozenset[str]) -> Reading:
    limits.require(count_up_to(roster.n, order), limits.OUTPUT_TERMS, "coalitions to compare")
    by_label = source.players is not None or "by-label" in conventions
    reading = Reading(notes=["Players are matched by label." if by_label else _by_position(roster)])
    if source.n not in (None, roster.n):
        reading.problems.append(f"The result says that there are {source.n} players, and the game has {roster.n}.")
    if source.players is not None and set(map(str, source.players)) != set(map(str, roster.labels)):
        reading.problems.append(f"The result is for the players {brief(list(source.players))}.")
    labels = {str(label): position for position, label in enumerate(roster.labels)}
    lowest = order if "top-order" in conventions else source.lowest or 0
    outside = []
    for key, value in source.entries or []:
        places = [_position(member, labels, by_label) for member in key]
        if None not in places and order < len(set(places)) == len(key) <= (source.order or 0):
            reading.not_compared[:1] = [f"coalitions of more than {order} players"]
        elif None in places or len(set(places)) < len(places) or len(places) > order:
            outside.append(key)
        else:
            reading.cells.append(Cell(sum(1 << place for place in places if place is not None), value))
    if outside:
        from_one = not by_label and all(str(member) in labels for key in outside for member in key if len(key) <= order)
        hint = " If the keys are labels, state the convention by-label." * (from_one and len(outside[0]) <= order)
        more = f" and {len(outside) - 1} more are" if outside[1:] else " is"
        reading.problems.append(
            f"The key {brief(outside[0])}{more} outside a game of {roster.n} players at order {order}.{hint}"
        )
    if not source.entries and source.lowest is None:
        reading.problems.append("The result is empty.")
    held = {cell.coalition for cell in reading.cells}
    reading.not_compared += ["the coalitions that were not asked for"] * source.partial
    for coalition in () if source.partial else up_to(roster.n, order):
        if coalition not in held and coalition.bit_count() >= lowest and (coalition or source.lowest == 0):
            reading.cells.append(Cell(coalition, 0, missing=source.lowest is None))
    if lowest > 1:
        reading.not_compared.append(f"coalitions of fewer than {lowest} players that the result leaves out")
    return reading


def _position(member: Any, labels: dict[str, int], by_label: bool) -> int | None:
    if isinstance(member, bool) or not isinstance(member, str | numbers.Integral):
        return None
    if isinstance(member, str):
        return labels.get(member)
    number = int(member)
    if by_label:
        return labels.get(str(number)) if abs(number) < 10**18 else None
    return number if 0 <= number < len(labels) else None


def _by_position(roster: Roster) -> str:
    return f"Read by position: 0, 1, … are the players {roster.text(roster.everyone)}."


def _array_readings(
    source: Reported, rosters: list[Roster], order: int, conventions: frozenset[str], output: int | None
) -> list[Reading]:
    array, n, rows = source.array, rosters[0].n, len(rosters)
    assert array is not None
    if not array.size:
        return [Reading(problems=["The result is empty."]) for _ in rosters]
    for names in ([str(label) for label in rosters[0].labels], [str(position) for position in range(n)]):
        if (held := [name for name in source.columns if name in names]) == names:
            break
        if sorted(held) == sorted(names):
            raise InputError(
                f"The result has the players in another sequence than the game: {brief(held)}. Reorder it."
            )
    if order > 2:
        raise InputError(f"An array holds values of order 1 or 2. For order {order}, give a mapping from coalitions.")
    places = _places(array.shape, rows, n, order, conventions, output)
    results = []
    for row, (roster, block) in enumerate(zip(rosters, array.ravel()[places], strict=True)):
        reading = Reading(notes=[_by_position(roster)])
        if len(block) > n:
            reading.notes.append("The last column is read as the bias, which is F(∅).")
        bits = [1 << player for player in range(n)] + [0]
        if order == 1:
            reading.cells = [Cell(bit, value, is_bias=not bit) for bit, value in zip(bits, block, strict=False)]
        else:
            divisor = 1 if "full-matrix" in conventions else 2
            reading.notes += ["Each cell off the diagonal is read as half of a pair's value."] * (divisor == 2)
            reading.cells = [
                Cell(
                    bits[i] | bits[j],
                    value,
                    1 if i == j else divisor * (n not in (i, j)),
                    on_diagonal=i == j < n,
                    is_bias=i == j == n,
                )
                for (i, j), value in np.ndenumerate(block)
                if i != j or "top-order" not in conventions
            ]
            reading.not_compared += ["the diagonal"] * ("top-order" in conventions)
        if source.base_values is not None:
            reading.cells.append(Cell(0, _base_value(source.base_values, rows, row, output), is_bias=True))
        results.append(reading)
    return results


def _places(
    shape: tuple[int, ...], rows: int, n: int, order: int, conventions: frozenset[str], output: int | None
) -> Array:
    """For each row, where in the flat array its vector or matrix lies."""
    flat = np.arange(math.prod(shape))
    layouts: dict[str, Array] = {}
    for rest in [shape[1:]] * (shape[:1] == (rows,)) + [shape] * (rows == 1):
        plain, biased = (n,) * order, (n + 1,) * order
        if rest in (plain, biased):
            layouts["one output"] = flat.reshape(rows, 1, *rest)
        elif rest[1:] == biased or (len(rest) == order == 1 and rest[0] % (n + 1) == 0):
            layouts["class-first"] = flat.reshape(rows, -1, *biased)
        if rest[:-1] == plain:
            layouts["class-last"] = np.moveaxis(flat.reshape(rows, *rest), -1, 1)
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


def _base_value(base_values: Array, rows: int, row: int, output: int | None) -> object:
    if base_values.size == 1:
        return base_values.ravel()[0]
    if base_values.size % rows or (output or 0) >= base_values.size // rows:
        raise InputError(f"base_values has the shape {base_values.shape}, which does not fit {rows} rows.")
    return base_values.reshape(rows, -1)[row, output or 0]
