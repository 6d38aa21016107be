"""Laying a result over every row and class of a model. One that covers any other number of them is refused."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from symbolic_st.errors import InputError, brief, counted, placed
from symbolic_st.formats.results import Reported, reported
from symbolic_st.games.data import Labels, Table, named
from symbolic_st.games.roster import Player, Roster
from symbolic_st.oracle.judging.terms import Terms
from symbolic_st.oracle.reading import read_rows
from symbolic_st.oracle.reading.arrays import CLASS_CONVENTIONS
from symbolic_st.oracle.reading.names import names_a_player
from symbolic_st.oracle.reading.rows import OutputRow


def reported_by_class(result: Any) -> Reported:
    """As `reported`, and also a list of lists of whole results, such as one batch of shapiq's for each class."""
    if isinstance(result, list | tuple) and result and all(isinstance(item, Sequence) for item in result):
        with suppress(InputError):  # The whole is then read, and refused, as `check` does it.
            if reported(result[0]).parts:
                return Reported(parts=tuple(map(reported, result)))
    return reported(result)


def read_all(
    source: Reported,
    table: Table,
    roster: Roster,
    outputs: int,
    terms: Terms,
    order: int,
    columns: Mapping[Player, Player] | None,
) -> list[tuple[OutputRow, ...]]:
    """For each row of X, what the result says of each class that is judged. The model has so many `outputs`."""
    source = _in_sequence(source, table.row_labels, roster)

    def read(output: int | None) -> list[OutputRow]:
        return read_rows(source, [roster] * len(table), order, terms.conventions, output, outputs, columns)

    with placed(f"X has {counted(len(table), 'row')}, and the model has {counted(outputs, 'output')}"):
        if outputs == 1:
            return [(row,) for row in read(terms.output)]
        if terms.output is not None and not terms.conventions & CLASS_CONVENTIONS:
            with suppress(InputError):  # It is raised again below, unless the result has classes.
                return [(row,) for row in read(None)]
        _require_one_nesting(source, len(table), outputs, terms)
        by_class = []
        for output in range(outputs) if terms.output is None else [terms.output]:
            by_class.append(read(output))
            _require_outputs(by_class[-1], outputs)
    return list(zip(*by_class, strict=True))


def _require_outputs(rows: list[OutputRow], outputs: int) -> None:
    for row in rows:
        if row.outputs != outputs:
            raise InputError(
                f"The result holds {counted(row.outputs, 'output')}. Give the values of every class or, to judge one "
                "class alone, give its values and name it with output=."
            )


def _require_one_nesting(source: Reported, rows: int, outputs: int, terms: Terms) -> None:
    is_square = len(source.parts) == rows == outputs and all(len(part.parts) == rows for part in source.parts)
    if is_square and not terms.conventions & CLASS_CONVENTIONS:
        raise InputError(
            "There are as many rows as classes, so the outer list of the result may run over either. State the "
            "convention class-list if it runs over the classes, or class-last if it runs over the rows."
        )


def _in_sequence(source: Reported, names: Labels, roster: Roster) -> Reported:
    """If X and a frame of results both name their rows, the result's are put in X's sequence."""
    if names is None or len(names) == 1:
        return source
    if source.parts:
        return replace(source, parts=tuple(_in_sequence(part, names, roster) for part in source.parts))
    frame = source.table
    index = None if frame is None else named(frame.row_labels)
    if frame is None or index is None or len(index) != len(names):
        return source
    if any(names_a_player(name, roster) for name in index) and set(index) != set(names):
        return source
    places = {name: place for place, name in enumerate(index)}
    if list(index) == list(names):
        return replace(source, table=replace(frame, row_labels=None))
    if len(places) == len(names) and places.keys() == set(names):
        cells = frame.cells[[places[name] for name in names]]
        return replace(source, table=replace(frame, source=cells, row_labels=None))
    raise InputError(
        f"The result's rows are named {brief(list(index))}, and those of X {brief(list(names))}. Give both the same "
        "index or, to read the rows by position, drop the result's with reset_index(drop=True)."
    )
