"""Laying a backend's output over its games: which number is meant as the value of which coalition.

That follows from the names, the shape and the stated conventions alone. The values never decide it.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from symbolic_st import limits
from symbolic_st.errors import InputError, brief, counted, placed
from symbolic_st.formats.results import Reported, reported
from symbolic_st.games.coalitions import Player, Roster, count_up_to, mask_of, up_to
from symbolic_st.games.data import Labels, Table, is_missing, named
from symbolic_st.indices.index import Index
from symbolic_st.oracle.options import CheckOptions
from symbolic_st.oracle.reading.arrays import CLASS_CONVENTIONS, ArrayRows, read_array
from symbolic_st.oracle.reading.frames import unframed, with_names_as_index
from symbolic_st.oracle.reading.names import (
    Matcher,
    OnDemand,
    OutputCell,
    OutputRow,
    is_bias_name,
    matcher_for,
    members_of,
    names_a_player,
)


def read_result(
    source: Reported,
    rosters: Sequence[Roster],
    order: int,
    conventions: frozenset[str],
    output: int | None,
    outputs: int | None = None,
    columns: Mapping[Player, Player] | None = None,
) -> Sequence[OutputRow]:
    """One row for each game. `outputs` is the model's number of classes, if known: it can tell which axis is theirs.

    If a model's columns are grouped, `columns` has the player of each.
    """

    def over(players: Sequence[Roster]) -> Sequence[OutputRow]:
        return _read(source, players, order, conventions, output, outputs)

    return _read_grouped(over, rosters, columns, conventions) if columns and order == 1 else over(rosters)


def _read(
    source: Reported,
    rosters: Sequence[Roster],
    order: int,
    conventions: frozenset[str],
    output: int | None,
    outputs: int | None = None,
) -> Sequence[OutputRow]:
    if source.table is not None and source.table.container in ("frame", "series"):
        source = unframed(source.table, rosters, order, conventions, output)
    if source.parts:
        return _read_parts(source.parts, rosters, order, conventions, output)
    if source.table is not None:
        return read_array(source, rosters, order, conventions, output, outputs)
    if len(rosters) > 1:
        raise InputError(f"There are {len(rosters)} games, so the result must be an array or a list with as many rows.")
    return [read_mapping(source, rosters[0], order, conventions)]


def _read_parts(
    parts: tuple[Reported, ...], rosters: Sequence[Roster], order: int, conventions: frozenset[str], output: int | None
) -> Sequence[OutputRow]:
    """Whole results: one for each game or, where `output` asks for it, one for each class."""
    if len(parts) == len(rosters) and not ("class-list" in conventions and output is not None):
        pairs = zip(parts, rosters, strict=True)
        return [row for part, roster in pairs for row in _read(part, [roster], order, conventions, output)]
    if output is None or output >= len(parts):
        raise InputError(
            f"There are {len(parts)} results for {counted(len(rosters), 'game')}. Give one game for each result. If "
            "the results are those of different classes, choose one that is among them with output= (--class)."
        )
    rows = _read(parts[output], rosters, order, conventions - {"class-list"}, None)
    holders: Sequence[ArrayRows | OutputRow] = [rows] if isinstance(rows, ArrayRows) else rows
    for holder in holders:
        holder.outputs = len(parts)
        holder.notes.append(f"The list is read as one result for each class, and item {output} is compared.")
    return rows


def _read_grouped(
    over: Callable[[Sequence[Roster]], Sequence[OutputRow]],
    rosters: Sequence[Roster],
    columns: Mapping[Player, Player],
    conventions: frozenset[str],
) -> Sequence[OutputRow]:
    """The result has a value for each group, or repeats that value in each of the group's columns."""
    of_columns = [Roster(columns)] * len(rosters)

    def fits(players: Sequence[Roster]) -> bool:
        try:
            return not any(row.problems or any(cell.missing for cell in row.cells) for row in over(players))
        except InputError:
            return False

    if "by-column" not in conventions:
        if "by-group" in conventions or not fits(of_columns) or (len(columns) == rosters[0].n and fits(rosters)):
            return over(rosters)
        if fits(rosters):
            raise InputError(
                f"The result can hold a value for each of the {len(columns)} columns, or one for each of the "
                f"{rosters[0].n} players and then F(∅). State the convention by-column or by-group."
            )
    rows, owners = list(over(of_columns)), list(columns.values())
    for row, roster in zip(rows, rosters, strict=True):
        groups: dict[Player, OutputCell] = {}
        for cell in filter(lambda cell: cell.coalition, row.cells):
            owner = owners[cell.coalition.bit_length() - 1]
            first = groups.setdefault(owner, replace(cell, coalition=roster.mask([owner])))
            if first.value != cell.value and not (is_missing(first.value) and is_missing(cell.value)):
                raise InputError(
                    f"The columns of the group {brief(owner)} have different values. If each column played by "
                    "itself, check the result without groups=. If they share the group's value, add them up."
                )
        row.cells = [*groups.values(), *(cell for cell in row.cells if not cell.coalition)]
        row.notes.append("Each column is read as holding the value of its whole group.")
    return rows


def read_mapping(source: Reported, roster: Roster, order: int, conventions: frozenset[str]) -> OutputRow:
    limits.require(count_up_to(roster.n, order), limits.OUTPUT_TERMS, "coalitions to compare")
    row = OutputRow()
    if source.n not in (None, roster.n):
        row.problems.append(f"The result says that there are {source.n} players, and the game has {roster.n}.")
    if source.players is not None and set(map(str, source.players)) != set(map(str, roster.labels)):
        row.problems.append(f"The result is for the players {brief(list(source.players))}.")
    _read_entries(row, source, roster, order, conventions)
    if not source.entries and source.lowest is None:
        row.problems.append("The result is empty.")
    lowest = order if "top-order" in conventions else source.lowest or 0
    if source.partial:
        row.not_compared.append("the coalitions that were not asked for")
    else:
        _add_absent_coalitions(row, source, roster.n, order, lowest)
    if lowest > 1:
        row.not_compared.append(f"coalitions of fewer than {lowest} players that the result leaves out")
    if source.baseline_value is not None:
        row.cells.append(OutputCell(0, source.baseline_value, is_bias=True, is_baseline_value=True))
    return row


def _read_entries(row: OutputRow, source: Reported, roster: Roster, order: int, conventions: frozenset[str]) -> None:
    entries = []
    for written, value in source.entries or []:
        if is_bias_name(written, roster):
            row.cells.append(OutputCell(0, value, is_bias=True))
        else:
            entries.append((members_of(written, roster), value))
    integers = "labels" if source.players is not None else source.integers
    matcher = matcher_for([member for key, _ in entries for member in key], roster, integers, conventions)
    row.notes.append(matcher.note)
    outside, has_higher_orders = [], False
    for key, value in entries:
        members = {position for member in key if (position := matcher.position(member)) is not None}
        is_coalition = len(members) == len(key)  # Each member is a player, and none is named twice.
        if is_coalition and len(key) <= order:
            row.cells.append(OutputCell(mask_of(members), value))
        elif is_coalition and len(key) <= (source.order or 0):
            has_higher_orders = True
        elif not is_coalition and source.is_from_frame:
            raise InputError(
                f"The result names {brief(key[0] if len(key) == 1 else key)}, which is no player or coalition of "
                f"{roster.text(roster.everyone)}. Give the game and the result the same names."
            )
        else:
            outside.append(key)
    if has_higher_orders:
        row.not_compared.append(f"coalitions of more than {order} players")
    if outside:
        verb = f"and {len(outside) - 1} more are" if len(outside) > 1 else "is"
        problem = f"The key {brief(outside[0])} {verb} outside a game of {roster.n} players at order {order}."
        labels = Matcher(roster, by_label=True)
        are_labels = all(labels.position(member) is not None for key in outside if len(key) <= order for member in key)
        if are_labels and not matcher.by_label and len(outside[0]) <= order:
            problem += " If the keys are labels, state the convention by-label."
        row.problems.append(problem)


def _add_absent_coalitions(row: OutputRow, source: Reported, n: int, order: int, lowest: int) -> None:
    """Each is read as zero, and is missing unless the source drops zeros. ∅ is added only if the source covers it."""
    held = {cell.coalition for cell in row.cells}
    smallest = lowest if source.lowest == 0 else max(lowest, 1)
    for coalition in up_to(n, order):
        if coalition not in held and coalition.bit_count() >= smallest:
            row.cells.append(OutputCell(coalition, 0, missing=source.lowest is None))


def stated_index(source: Reported, index: str | Index | None) -> str | Index:
    said = _whole_results(source)[0].index
    if index is None and said is None:
        raise InputError("The result does not say which index it holds. Name it with index= (--index).")
    return index or str(said)


def stated_order(source: Reported, order: int | None) -> int | None:
    return _whole_results(source)[0].order if order is None else order


def remarks(source: Reported, index: Index, order: int) -> list[str]:
    found = []
    for said in _whole_results(source):
        if said.index not in (None, index.name) or said.order not in (None, order):
            found.append(f"The result's own metadata says that it is {brief(said.index)} of order {said.order}.")
        if said.estimated:
            found.append("The result's own metadata says that it is an estimate.")
    return list(dict.fromkeys(found))


def _whole_results(source: Reported) -> list[Reported]:
    return [whole for part in source.parts for whole in _whole_results(part)] or [source]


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
    options: CheckOptions,
    order: int,
    columns: Mapping[Player, Player] | None,
) -> list[Sequence[OutputRow]]:
    """For each class that is judged, what the result says of each row of X. The model has so many `outputs`."""
    source = _in_sequence(source, table.row_labels, roster)

    def read(output: int | None) -> Sequence[OutputRow]:
        return read_result(
            source, OnDemand(len(table), lambda _: roster), order, options.conventions, output, outputs, columns
        )

    with placed(f"X has {counted(len(table), 'row')}, and the model has {counted(outputs, 'output')}"):
        if outputs == 1:
            return [read(options.output)]
        if options.output is not None and not options.conventions & CLASS_CONVENTIONS:
            with suppress(InputError):  # It is raised again below, unless the result has classes.
                return [read(None)]
        _require_one_nesting(source, len(table), outputs, options)
        by_class = []
        for output in range(outputs) if options.output is None else [options.output]:
            by_class.append(read(output))
            _require_outputs(by_class[-1], outputs)
    return by_class


def _require_outputs(rows: Sequence[OutputRow], outputs: int) -> None:
    for row in rows[:1] if isinstance(rows, ArrayRows) else rows:
        if row.outputs != outputs:
            raise InputError(
                f"The result holds {counted(row.outputs, 'output')}. Give the values of every class or, to judge one "
                "class alone, give its values and name it with output=."
            )


def _require_one_nesting(source: Reported, rows: int, outputs: int, options: CheckOptions) -> None:
    is_square = len(source.parts) == rows == outputs and all(len(part.parts) == rows for part in source.parts)
    if is_square and not options.conventions & CLASS_CONVENTIONS:
        raise InputError(
            "There are as many rows as classes, so the outer list of the result may run over either. State the "
            "convention class-list if it runs over the classes, or class-last if it runs over the rows."
        )


def _in_sequence(source: Reported, names: Labels, roster: Roster) -> Reported:
    """If X and the result both name their rows, the result's are put in X's sequence."""
    if names is None or len(names) == 1:
        return source
    if source.parts:
        parts, own = source.parts, [part.name for part in source.parts]
        if None not in own and len(set(own)) > 1 and len(own) == len(names):
            counts = range(len(own))
            parts = tuple(parts[place] for place in _places(counts if own == list(counts) else own, names))
        return replace(source, parts=tuple(_in_sequence(part, names, roster) for part in parts))
    if source.table is None or source.table.container != "frame":
        return source
    frame = with_names_as_index(source.table, roster)

    def are_of_rows(labels: Labels) -> bool:
        if labels is None or len(labels) != len(names):
            return False
        return set(labels) == set(names) or not any(names_a_player(label, roster) for label in labels)

    if are_of_rows(frame.row_labels):
        cells = frame.cells[_places(frame.row_labels or (), names)]
        return replace(source, table=replace(frame, source=cells, row_labels=range(len(names))))
    if are_of_rows(frame.column_labels) and any(names_a_player(label, roster) for label in frame.row_labels or ()):
        cells = frame.cells[:, _places(frame.column_labels or (), names)]
        return replace(source, table=replace(frame, source=cells, column_labels=range(len(names))))
    return source


def _places(own: Sequence[Any], names: Sequence[Any]) -> list[int]:
    """Where each row of X is in the result. Labels that only count are positions, unless they can be X's too."""
    places = {name: place for place, name in enumerate(own)}
    are_the_same = len(places) == len(names) and places.keys() == set(names)
    if list(own) == list(names) or (named(own) is None and not are_the_same):
        return list(range(len(names)))
    if named(own) is None:
        raise InputError(
            f"The result's rows are numbered in sequence, and those of X {brief(list(names))}. To match them by "
            "these numbers, give X.sort_index(). To read them by position, give X.reset_index(drop=True)."
        )
    if not are_the_same:
        raise InputError(
            f"The result's rows are named {brief(list(own))}, and those of X {brief(list(names))}. Give both the same "
            "index or, to read the rows by position, drop the result's, as reset_index(drop=True) and index=False do."
        )
    return [places[name] for name in names]
