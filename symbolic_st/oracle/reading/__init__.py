"""Laying a backend's output over its games: which number is meant as the value of which coalition.

That follows from the names, the shape and the stated conventions alone. The values never decide it.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, partial

from symbolic_st.errors import InputError, brief, counted
from symbolic_st.formats.results import Reported
from symbolic_st.games.arrays import is_missing
from symbolic_st.games.roster import Player, Roster
from symbolic_st.oracle.reading.arrays import read_array
from symbolic_st.oracle.reading.frames import unframed
from symbolic_st.oracle.reading.mappings import read_mapping
from symbolic_st.oracle.reading.rows import OutputCell, OutputRow


def read_rows(
    source: Reported,
    rosters: list[Roster],
    order: int,
    conventions: frozenset[str],
    output: int | None,
    outputs: int | None = None,
    columns: Mapping[Player, Player] | None = None,
) -> list[OutputRow]:
    """One row for each game. `outputs` is the model's number of classes, if known: it can tell which axis is theirs.

    If a model's columns are grouped, `columns` has the player of each.
    """

    @cache
    def read(order: int, conventions: frozenset[str]) -> list[OutputRow]:
        def over(players: list[Roster]) -> list[OutputRow]:
            return _read(source, players, order, conventions, output, outputs)

        return _read_grouped(over, rosters, columns, conventions) if columns and order == 1 else over(rosters)

    def read_again(number: int, order: int, conventions: frozenset[str]) -> OutputRow:
        return read(order, conventions)[number]

    rows = read(order, conventions)
    for number, row in enumerate(rows):
        row.read_again = partial(read_again, number)
    return rows


def _read(
    source: Reported,
    rosters: list[Roster],
    order: int,
    conventions: frozenset[str],
    output: int | None,
    outputs: int | None = None,
) -> list[OutputRow]:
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
    parts: tuple[Reported, ...], rosters: list[Roster], order: int, conventions: frozenset[str], output: int | None
) -> list[OutputRow]:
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
    for row in rows:
        row.outputs = len(parts)
        row.notes.append(f"The list is read as one result for each class, and item {output} is compared.")
    return rows


def _read_grouped(
    over: Callable[[list[Roster]], list[OutputRow]],
    rosters: list[Roster],
    columns: Mapping[Player, Player],
    conventions: frozenset[str],
) -> list[OutputRow]:
    """The result has a value for each group, or repeats that value in each of the group's columns."""
    of_columns = [Roster(columns)] * len(rosters)

    def fits(players: list[Roster]) -> bool:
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
    rows, owners = over(of_columns), list(columns.values())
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
