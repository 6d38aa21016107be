"""Games in text or a workbook: a column of coalitions, one column for each player, or a bare list of values."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from symbolic_st import limits
from symbolic_st.errors import InputError, brief, placed
from symbolic_st.exact.convert import to_form
from symbolic_st.exact.parse import parse
from symbolic_st.formats import delimited, grids, workbook
from symbolic_st.formats.coalition_text import WrittenCoalition, label, members, separator_in, spelling
from symbolic_st.formats.files import START_OF_NPY
from symbolic_st.formats.grids import whole_sheet
from symbolic_st.formats.player_columns import flagged_members, player_columns
from symbolic_st.formats.sheet import (
    CalculatedNumber,
    DecimalMark,
    Numerals,
    Sheet,
    has_error,
    heading,
    is_numeral,
    usable,
)
from symbolic_st.games.coalitions import Player, set_text
from symbolic_st.games.compact.dividends import dividends_from_rows
from symbolic_st.games.compact.voting import weighted_voting
from symbolic_st.games.game import Game
from symbolic_st.games.table import Layout, from_rows, from_vector

CoalitionRow = tuple[str, list[Player], str]
"""The place, the members and the value."""

_COALITION = frozenset({"coalition", "coalitions", "提携"})
_SEATS = grids.VALUE_HEADINGS | {"seats", "weight", "weights", "議席", "議席数"}
_TOTAL = re.compile(r".*\b(sub)?totals?\b.*|sum|[合小総]?計", re.IGNORECASE)
_YEAR = re.compile(r"(18|19|20)\d\d(\.0)?")
_SLACK_OF_A_TOTAL = Fraction(2, 100)  # For rounded shares, and for a vacant seat.
_MAY_BE_A_TOTAL = "{} may be a total. If it is, remove it; if not, name the players with --players."
_VECTOR_FROM_R = re.compile(r"c\(.*\)|(integer|numeric)\(0\)")
_RANGE_FROM_R = re.compile(r"([0-9]{1,9}):([0-9]{1,9})")


@dataclass(frozen=True)
class TableOptions:
    """What a user may have to say for a table to have one reading."""

    decimal_mark: DecimalMark | None = None
    layout: Layout | None = None
    players: Sequence[Player] | None = None
    value_column: str | None = None
    sheet: str | None = None
    coalition_column: str | None = None
    dividends: bool = False
    quota: object = None

    @property
    def stated_headings(self) -> set[str]:
        return {heading(title) for title in (self.value_column, self.coalition_column) if title is not None}


def read_game(content: str | bytes, options: TableOptions) -> Game:
    """The game in a text, or in the bytes of a workbook."""
    kinds = {"layout": options.layout, "dividends": options.dividends or None, "quota": options.quota}
    if len(stated := [name for name, value in kinds.items() if value is not None]) > 1:
        raise InputError(f"--{stated[0]} and --{stated[1]} read different kinds of table. Give one.")
    if options.quota is not None:
        game = _voting_game(whole_sheet(content, options.sheet), options)
    elif options.layout is None:
        game = _table_game(content, options)
    elif isinstance(content, str):
        game = from_vector(grids.from_text(content, options.decimal_mark), options.layout, options.players)
    else:
        values = grids.from_workbook(content, options.sheet, options.decimal_mark)
        game = from_vector(values, options.layout, options.players)
    if names := sorted(symbol.name for symbol in game.symbols):
        game.notes += (f"These names in the values were read as symbols: {set_text(names)}.",)
    return game


def read_rows(content: str | bytes, decimal_mark: DecimalMark | None) -> list[tuple[WrittenCoalition, str]] | None:
    """A table of coalitions that need not be a whole game, if there is one. They stay text, for labels to split."""
    is_array = isinstance(content, bytes) and content.startswith(START_OF_NPY)
    sheet = None if is_array else _sheet(content, TableOptions())
    if sheet is None or (coalition := sheet.column(_COALITION)) is None:
        return None
    value = _value_column(sheet, TableOptions())
    written = _written_coalitions(sheet, coalition)
    rows, doubts = _rows(sheet, list(map(_likely_members, written)), [coalition], value, decimal_mark)
    if doubts:  # A result has no notes in which to say so.
        raise InputError(doubts[0])
    return [(key, text) for key, (_, _, text) in zip(written, rows, strict=True)]


def _likely_members(key: WrittenCoalition) -> list[Player]:
    try:
        return members(key.text, key.separator)
    except InputError:  # It may yet be a label, such as [0, 1).
        return [key.text]


def _table_game(content: str | bytes, options: TableOptions) -> Game:
    if (sheet := _sheet(content, options)) is None:
        raise _not_understood(content, options)
    value, players, notes = _value_column(sheet, options), options.players, []
    if (coalition := sheet.column(_headings(options.coalition_column, _COALITION))) is not None:
        columns, coalitions = [coalition], _listed_members(sheet, coalition, players)
    else:
        by_player = player_columns(sheet, value, players, has_all_rows=not options.dividends)
        players, columns = list(by_player), list(by_player.values())
        coalitions = flagged_members(sheet, by_player)
        has_unused_columns = sum(map(bool, sheet.header)) > len(columns) + 1
        if options.players is None and has_unused_columns:
            notes.append(f"The players are the columns {set_text(players)}. --players names others.")
    rows, doubts = _rows(sheet, coalitions, columns, value, options.decimal_mark)
    notes += [f"The column after the values was not read. See {doubt}" for doubt in doubts]
    place, _, last_value = rows[-1]
    is_zero = not last_value.strip("0.-")
    if not any(sheet.cells(column)[-1] for column in columns) and not is_zero:
        notes.append(f"The last row, {place}, was read as F(∅). If it is a total, remove it.")
    if any(isinstance(cell, CalculatedNumber) and "." in cell for cell in sheet.cells(value)):
        notes.append("Formulas were read as the decimals that the workbook saved. For an exact 1/3, type it as text.")
    if any(map(has_error, sheet.cells(value))):
        notes.append("Of each value with an error after ±, only the number before the ± was read.")
    if options.dividends:
        game = dividends_from_rows(rows, players, "binary")
        if options.players is None:
            _require_no_total(rows, anywhere=any(len(names) > 1 for _, names, _ in rows))
        notes.append(
            f"The values are dividends, and 0 where there is no row. The players are {set_text(game.players)}."
        )
    else:
        game = from_rows(rows, players, "binary")
    game.notes += tuple(notes)
    return game


def _require_no_total(rows: list[CoalitionRow], anywhere: bool) -> None:
    """Among dividends or seats any name can be a player, so a total or a path would pass as one.

    In any language, a total shares no name with another row, and is about their sum. Unless it may be `anywhere`, only
    the last row is held against that sum.
    """
    for place, names, _ in rows:
        for name in map(str, names):
            if _TOTAL.fullmatch(name) or {">", "→"} & set(name):
                raise InputError(
                    f"{place}: {brief(name)} looks like a total, or a path of several players. Remove a total, and "
                    "write a coalition as A+B, once. If this is one player, name all of them with --players."
                )
    occurrences = Counter(name for _, names, _ in rows for name in names)
    numbers = [parse(text).rational or 0 for _, _, text in rows]
    whole, first = sum(numbers), 0 if anywhere else len(rows) - 1
    for (place, names, _), own in zip(rows[first:], numbers[first:], strict=True):
        is_the_sum = len(rows) > 2 and own != 0 and -_SLACK_OF_A_TOTAL < Fraction(whole, own) - 2 < _SLACK_OF_A_TOTAL
        if is_the_sum and all(occurrences[name] == 1 for name in names):
            raise InputError(_MAY_BE_A_TOTAL.format(place))


def _seats_and_names(sheet: Sheet, options: TableOptions) -> tuple[Sheet, int, int]:
    """The table with a header, and the places of those two columns. A heading that is stated may be a number."""
    places, first_row = range(len(sheet.first_row)), sheet.first_row
    if not sheet.header and options.stated_headings & set(map(heading, first_row)):
        sheet = Sheet(sheet.delimiter, first_row, sheet.rows[1:])
    elif not sheet.header and any(map(_YEAR.fullmatch, first_row)) and options.players is None:
        raise InputError(
            f"{sheet.rows[0].place} may be a header with a year. If it is, name the column of seats with "
            "--value-column; if not, add a header."
        )
    sheet = replace(sheet, header=sheet.header or [f"column {place + 1}" for place in places])
    of_numbers = [place for place in places if all(map(is_numeral, sheet.cells(place)))]
    seats = sheet.column(_headings(options.value_column, _SEATS))
    titled = [place for place in of_numbers if sheet.header[place]]
    if seats is None and options.value_column is None and len(titled) == 1:
        seats = titled[0]
    others = sorted((place for place in places if place != seats), key=lambda place: place in of_numbers)
    names = sheet.column([heading(options.coalition_column)]) if options.coalition_column else next(iter(others), None)
    if seats is None or names is None:
        raise InputError(
            f"--quota needs a column of names and one of seats, and the first row is {brief(first_row)}. "
            "--coalition-column names the first, and --value-column the second."
        )
    return sheet, seats, names


def _voting_game(sheet: Sheet, options: TableOptions) -> Game:
    """A row for each party, with its name and its seats."""
    sheet, seats, names = _seats_and_names(sheet, options)
    parties = [[label(usable(cell))] for cell in sheet.cells(names)]
    rows, _ = _rows(sheet, parties, [names], seats, options.decimal_mark)
    weights: dict[Player, str] = {}
    held = []
    for place, (party,), text in rows:
        with placed(place):
            if party == "" or party in weights:
                raise InputError(f"each row needs a name of its own, and this has {brief(party)}.")
            if (number := parse(text).rational) is None:
                raise InputError(f"{brief(text)} is not a number of seats.")
        weights[party] = text
        held.append(number)
    if options.players is not None and set(options.players) != set(weights):
        raise InputError(f"the parties are {set_text(weights)}, and --players names others.")
    quota = options.quota
    if isinstance(quota, str):
        with placed("--quota"):
            quota = Numerals(sheet.cells(seats), sheet.delimiter, options.decimal_mark).plain(quota)
    game = weighted_voting(quota, {party: weights[party] for party in options.players or weights})
    needed, whole = to_form(quota).rational or 0, sum(held)
    if needed > whole or needed < 1 <= min(filter(None, held), default=0):
        raise InputError(
            f"with --quota {options.quota} {'no coalition' if needed > whole else 'each party'} wins, as the seats "
            f"add up to {whole}. Give the quota in the same unit as the seats."
        )
    if options.players is None:
        _require_no_total(rows, anywhere=2 * needed <= whole)  # Else the rest cannot win, so it is just a large party.
        if len(held) > 2 and held[-1] >= needed and held[-1] > max(held[:-1]):  # A total, of more parties than these.
            raise InputError(_MAY_BE_A_TOTAL.format(rows[-1][0]))
    if options.value_column is None and sum(map(bool, sheet.header)) > 2:
        game.notes += (f"The seats are the column {brief(sheet.header[seats])}. --value-column names another.",)
    return game


def _headings(stated: str | None, usual: frozenset[str]) -> frozenset[str]:
    return usual if stated is None else frozenset([heading(stated)])


def _sheet(content: str | bytes, options: TableOptions) -> Sheet | None:
    """The table below the first header that has the stated columns."""
    stated = options.stated_headings

    def is_header(cells: list[str]) -> bool:
        titles = set(map(heading, cells)) - {""}
        usual = titles & grids.VALUE_HEADINGS
        return len(titles) > 1 and (titles >= stated if stated else bool(usual) and usual != titles)

    if isinstance(content, str):
        return delimited.read_sheet(content, is_header)
    return workbook.read_sheet(content, options.sheet, is_header)


def _value_column(sheet: Sheet, options: TableOptions) -> int:
    """Beside a stated column of coalitions, the only other column needs no name."""
    if not sheet.rows:
        raise InputError("there are no rows below the header.")
    delimited.require_headings(sheet)
    if (value := sheet.column(_headings(options.value_column, grids.VALUE_HEADINGS))) is not None:
        return value
    others = [title for title in sheet.header if heading(title) not in ("", heading(options.coalition_column or ""))]
    if len(others) > 1:
        raise InputError(f"any of the columns {brief(others)} may hold the values. Name one with --value-column.")
    return sheet.header.index(others[0])


def _not_understood(content: str | bytes, options: TableOptions) -> InputError:
    found = ""
    with suppress(InputError):
        found = f" The first row is {brief(whole_sheet(content, options.sheet).first_row)}."
    coalition = brief(options.coalition_column) if options.coalition_column else "coalition or one for each player"
    return InputError(
        f"there is no header row with a column named {brief(options.value_column or 'value')}, and one named "
        f"{coalition}.{found} --value-column and --coalition-column give other names; --quota reads a list of parties "
        "and seats; --layout reads a bare list of values."
    )


def _rows(
    sheet: Sheet, coalitions: list[list[Player]], columns: Collection[int], value: int, mark: DecimalMark | None
) -> tuple[list[CoalitionRow], list[str]]:
    """The rows, and any doubts about them. `columns` are those that gave the coalitions."""
    doubts = delimited.require_whole_numbers(sheet, value, columns, list(map(len, coalitions)), mark)
    cells = sheet.cells(value)
    numerals = Numerals(cells, sheet.delimiter, mark)
    truths = {"true": "1", "false": "0"}
    if all({"T", "F"} == set(sheet.cells(column)) for column in columns):  # Anywhere else, T and F are symbols.
        truths |= {"t": "1", "f": "0"}
    is_simple_game = all(cell.lower() in truths for cell in cells)
    rows = []
    for row, cell, coalition in zip(sheet.rows, cells, coalitions, strict=True):
        with placed(row.place):
            text = truths[cell.lower()] if is_simple_game else numerals.plain(usable(cell))
        rows.append((row.place, coalition, text))
    return rows, doubts


def _listed_members(sheet: Sheet, column: int, players: Sequence[Player] | None) -> list[list[Player]]:
    """A cell that is a player's name, such as `(direct)`, stays whole. Longer cells come first, as they show the names.

    If the players are stated, and each has one character, AB is the coalition of A and B.
    """
    letters = {str(player): player for player in players or ()}
    spelt = {spelling(player): player for player in players or ()}
    keys = _written_coalitions(sheet, column)
    result: dict[str, list[Player]] = {}
    for key in sorted(keys, key=lambda key: -len(key.text)):
        with placed(key.place):
            names = [key.text] if key.text and spelling(key.text) in spelt else members(key.text, key.separator)
        names = [spelt.setdefault(spelling(name), name) for name in names]
        if len(names) == 1 and all(len(letter) == 1 for letter in letters) and letters.keys() >= set(str(names[0])):
            names = [letters[letter] for letter in str(names[0])]
        result[key.text] = names
    return [result[key.text] for key in keys]


def _written_coalitions(sheet: Sheet, column: int) -> list[WrittenCoalition]:
    cells = sheet.cells(column)
    separator = separator_in(cells)
    has_ranges = _has_ranges(cells)
    result = []
    for row, cell in zip(sheet.rows, cells, strict=True):
        with placed(row.place):
            if has_ranges and (ends := _RANGE_FROM_R.fullmatch(cell)):
                first, last = sorted(map(int, ends.groups()))
                limits.require(last - first + 1, limits.PLAYERS, f"players in {cell}")
                result.append(WrittenCoalition(",".join(map(str, range(first, last + 1))), ",", row.place))
            else:
                result.append(WrittenCoalition(usable(cell), separator, row.place))
    return result


def _has_ranges(cells: list[str]) -> bool:
    """Whether 1:3 is R's way to write c(1, 2, 3). Elsewhere it may be a name, or the pair of 1 and 3."""
    ranges = [ends for cell in cells if (ends := _RANGE_FROM_R.fullmatch(cell))]
    if any(":" in cell and not _RANGE_FROM_R.fullmatch(cell) for cell in cells):
        return False
    known = set(cells)
    are_neighbours = all(int(ends[2]) == int(ends[1]) + 1 and known >= set(ends.groups()) for ends in ranges)
    return are_neighbours or any(map(_VECTOR_FROM_R.fullmatch, cells))
