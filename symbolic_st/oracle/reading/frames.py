"""What a frame holds, by its names: a vector, a matrix, a row for each game, or values keyed by coalition."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from symbolic_st.errors import InputError, brief
from symbolic_st.exact.convert import to_form
from symbolic_st.exact.layers import Array, object_array
from symbolic_st.formats.results import IntegerKeys, Reported, result_key
from symbolic_st.games.coalitions import Roster
from symbolic_st.games.data import Labels, Table, is_missing, named, plain
from symbolic_st.oracle.reading.names import is_bias_name, match_axis, members_of, names_a_player

_OUR_TITLES = ("coalition", "order", "exact", "value")
_TITLES_OF_NAMES = {"coalition", "interaction", "player", "players", "feature", "features", "variable", "name", "index"}
_COLLECTIONS = (tuple, list, set, frozenset, np.ndarray)


def unframed(
    frame: Table, rosters: Sequence[Roster], order: int, conventions: frozenset[str], output: int | None
) -> Reported:
    """The same result as an array with names, or as values by coalition."""
    roster = rosters[0]
    if not frame.cells.size:
        return _array(np.zeros(0))
    if frame.container == "series":
        return _column(_names(frame.column_labels, conventions), frame.cells, roster, order, conventions)
    if set(frame.column_labels or ()) == set(_OUR_TITLES):
        return _our_own(dict(zip(frame.column_labels or (), frame.cells.T, strict=True)))
    frame = with_names_as_index(frame, roster)
    cells, width = frame.cells, frame.shape[1]
    index, titles = _names(frame.row_labels, conventions), _names(frame.column_labels, conventions)
    across = titles is not None and any(names_a_player(title, roster) for title in titles)
    if width == 1 and not (across and roster.n == 1) and (roster.n > 1 or len(rosters) == 1):
        return _column(index, cells[:, 0], roster, order, conventions)
    down = index is not None and any(names_a_player(name, roster) for name in index)
    if len(rosters) > 1:
        _require_sequence(titles if down else index)
    is_no_matrix = order > 1 and len(cells) == len(rosters) != width and not down
    if across and (is_no_matrix or any(_is_coalition(title, roster) for title in titles or ())):
        return Reported(parts=tuple(_keyed(titles or (), row) for row in cells))
    if down and not across and (order == 1 or any(_is_coalition(name, roster) for name in index or ())):
        if width != len(rosters) and output is None:
            raise InputError(
                f"The frame has {width} columns of values, {brief(list(titles or ()))}. Select one "
                "column, or give a game for each. If the columns are classes, choose one with output=."
            )
        return Reported(parts=tuple(_column(index, column, roster, order, conventions) for column in cells.T))
    if order == 1:
        if down and all(isinstance(name, str) and not name.isdigit() for name in index or ()):
            raise InputError("Both the rows and the columns of the frame name players. For a matrix, pass order=2.")
        if across and len(rosters) == 1 < len(cells) and output is not None:
            return Reported(parts=tuple(_array(row, titles) for row in cells))
        return _array(cells, titles)
    return _matrix(cells, index, titles, roster, conventions)


def _array(cells: Array, names: Labels = None, row_names: Labels = None) -> Reported:
    return Reported(table=Table("The result", "array", cells, names, row_names))


def _names(labels: Labels, conventions: frozenset[str] = frozenset()) -> tuple[Any, ...] | None:
    """None for labels that only count, unless the user says that they are the players'."""
    if labels is None or (named(labels) is None and "by-label" not in conventions):
        return None
    return tuple(_without_padding(label) if isinstance(label, tuple) else label for label in labels)


def _without_padding(key: tuple[Any, ...]) -> tuple[Any, ...]:
    """pandas pads the short keys of a MultiIndex with blanks, and so turns their whole numbers into floats."""
    members = (plain(member) for member in key if not _is_blank(member))
    return tuple(int(member) if isinstance(member, float) and member.is_integer() else member for member in members)


def _is_blank(cell: object) -> bool:
    return not cell if isinstance(cell, str) else not isinstance(cell, _COLLECTIONS) and is_missing(cell)


def _require_sequence(numbers: Labels) -> None:
    if numbers and set(numbers) == set(range(len(numbers))) and list(numbers) != sorted(numbers):
        raise InputError(
            f"The result numbers its games {brief(list(numbers))}. To follow those numbers, give its sort_index(); "
            "to read the games as they stand, give its reset_index(drop=True)."
        )


def with_names_as_index(frame: Table, roster: Roster) -> Table:
    """The columns that hold names rather than values become the index."""
    titles, old = frame.column_labels or range(frame.shape[1]), _names(frame.row_labels)
    of_names = [place for place, title in enumerate(titles) if _holds_names(title, frame.column(place), roster)]
    of_values = [place for place in range(len(titles)) if place not in of_names]
    if not of_names:
        return frame
    if not of_values:
        raise InputError(f"None of the columns {brief(list(titles))} holds values.")
    if [titles[place] for place in of_values] == ["order", "value"]:
        of_values = of_values[1:]
    index = tuple(names[0] if len(names) == 1 else tuple(names) for names in frame.cells[:, of_names].tolist())
    if old is not None and old != index and any(names_a_player(name, roster) for name in old):
        raise InputError(f"Both the index and the column {brief(titles[of_names[0]])} hold names. Drop one of them.")
    values = frame.columns(of_values)
    return replace(values, row_labels=index, column_labels=named(titles) and values.column_labels)


def _holds_names(title: Any, cells: Array, roster: Roster) -> bool:
    """Exact values may be texts too, so a column that is named for a player or for values holds none."""
    if names_a_player(title, roster) or is_bias_name(title, roster) or title in ("value", "exact"):
        return False
    if str(title).lower() in _TITLES_OF_NAMES:
        return True
    filled = [cell for cell in cells if not _is_blank(cell)]
    if any(isinstance(cell, _COLLECTIONS) for cell in filled):
        return True
    return bool(filled) and all(isinstance(cell, str) for cell in filled) and not all(map(_is_number, filled))


def _is_number(text: str) -> bool:
    try:
        return not to_form(text).symbols
    except InputError:
        return False


def _is_coalition(name: Any, roster: Roster) -> bool:
    """Whether it stands for a coalition, and not for one player."""
    if isinstance(name, str):
        return names_a_player(name, roster) and len(members_of(result_key(name), roster)) != 1
    return isinstance(name, _COLLECTIONS)


def _column(names: Labels, values: Array, roster: Roster, order: int, conventions: frozenset[str]) -> Reported:
    if names is None:
        return _array(values)
    are_single = not any(isinstance(name, _COLLECTIONS) or _is_coalition(name, roster) for name in names)
    has_empty_set = any(isinstance(name, str) and name.strip().lower() in ("", "∅", "{}", "()") for name in names)
    if order == 1 and are_single and not has_empty_set and len(names) in (roster.n, roster.n + 1):
        match_axis(names, len(names), roster, conventions)
        return _array(values, names)
    if all(isinstance(name, tuple) and len(name) == 2 for name in names) and any(a == b for a, b in names):
        return _unstacked(names, values)
    return _keyed(names, values)


def _keyed(names: Sequence[Any], values: Iterable[Any], integers: IntegerKeys = "either") -> Reported:
    entries = [(result_key(name), value) for name, value in zip(names, values, strict=True)]
    return Reported(entries, integers=integers, is_from_frame=True)


def _unstacked(pairs: Sequence[tuple[Any, Any]], values: Iterable[Any]) -> Reported:
    """A matrix with one cell to a row, as `stack` and `melt` make it."""
    names = tuple(dict.fromkeys(name for pair in pairs for name in pair))
    cells = dict(zip(pairs, values, strict=True))
    if not len(pairs) == len(cells) == len(names) ** 2:
        raise InputError(
            "The result pairs a player with itself, so it is read as a matrix, but some cell is missing or repeated. "
            "Give the whole matrix, or name each coalition by its members."
        )
    return _array(object_array(cells[pair] for pair in product(names, names)).reshape(len(names), -1), names)


def _matrix(
    cells: Array,
    index: tuple[Any, ...] | None,
    titles: tuple[Any, ...] | None,
    roster: Roster,
    conventions: frozenset[str],
) -> Reported:
    names = index or titles or ()
    if (index is None) != (titles is None) and cells.shape == (len(names),) * 2:
        places, _ = match_axis(names, len(names), roster, conventions)
        if places != sorted(places):
            bare = "rows" if index is None else "columns"
            raise InputError(
                f"The matrix names {brief(list(names))}, in another order than the game's players, and its {bare} have "
                f"no names, so they may be in either order. Name the {bare} too."
            )
    return _array(cells, titles or names, index)


def _our_own(columns: dict[Any, Array]) -> Reported:
    """`Interactions.to_frame`. A `value` is compared as well, unless it is just the double for `exact`."""
    names, values = list(columns["coalition"]), list(columns["exact"])
    for name, exact, value in zip(columns["coalition"], columns["exact"], columns["value"], strict=True):
        if not _is_double_for(exact, value):
            names.append(name)
            values.append(value)
    return _keyed(names, values, "labels")


def _is_double_for(exact: Any, value: Any) -> bool:
    if not isinstance(value, float) or not hasattr(exact, "free_symbols"):
        return False
    if exact.free_symbols:
        return math.isnan(value)
    return bool(exact.is_real) and value == float(exact if exact.is_Rational else exact.evalf(40))
