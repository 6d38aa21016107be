"""Games in delimited text: a column of coalitions, one column for each player, or a bare list of values."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from symbolic_st.errors import InputError, brief, placed
from symbolic_st.formats.coalition_text import label, members, separator_in
from symbolic_st.formats.numerals import DecimalMark, Numerals
from symbolic_st.formats.sheet import Sheet, heading, read_sheet
from symbolic_st.games.game import Game
from symbolic_st.games.roster import Player, set_text
from symbolic_st.games.table import Layout, from_rows, from_vector

CoalitionRow = tuple[str, list[Player], str]
"""The place, the members and the value."""

_COALITION = frozenset({"coalition", "coalitions"})
_VALUE = frozenset({"value", "values"})
_IN = {"1", "1.0", "1,0", "+1", "+", "true", "yes"}
_OUT = {"0", "0.0", "0,0", "-1", "-1.0", "−1", "-", "−", "false", "no"}
_FLAGS = _IN | _OUT
_LETTER_OF_A_SYMBOL = re.compile(r"[^\W\deE]")  # Not e, which a number such as 1e3 has too.
_ROW_NUMBERS = re.compile(r"(unnamed: \d+)?")  # What pandas calls its index.


@dataclass(frozen=True)
class TextOptions:
    """What a user may have to say for a text to have one reading."""

    decimal_mark: DecimalMark | None = None
    layout: Layout | None = None
    players: Sequence[Player] | None = None
    value_column: str | None = None


def read_game(text: str, options: TextOptions) -> Game:
    if options.layout is not None:
        game = from_vector(_vector(text, options.decimal_mark), options.layout, options.players)
    else:
        sheet, value = _sheet(text, options.value_column)
        players, notes = options.players, []
        if (coalition := sheet.column(_COALITION)) is not None:
            rows = _rows(sheet, _listed_members(sheet, coalition), value, options.decimal_mark)
            place, _, last_value = rows[-1]
            _, last_cells = sheet.rows[-1]
            is_zero = not last_value.strip("0.-")
            if not last_cells[coalition] and not is_zero:
                notes.append(f"The last row, {place}, was read as F(∅). If it is a total, remove it.")
        else:
            columns = _player_columns(sheet, value, players)
            players = list(columns)
            rows = _rows(sheet, _flagged_members(sheet, columns), value, options.decimal_mark)
            titled = [title for title in sheet.header if title]
            has_unused_columns = len(titled) > len(columns) + 1
            if options.players is None and has_unused_columns:
                notes.append(f"The players are the columns {set_text(players)}. --players names others.")
        game = from_rows(rows, players, "binary")
        game.notes += tuple(notes)
    if names := sorted(symbol.name for symbol in game.symbols):
        game.notes += (f"These names in the values were read as symbols: {set_text(names)}.",)
    return game


def read_rows(text: str | bytes, decimal_mark: DecimalMark | None) -> list[CoalitionRow]:
    """A table of coalitions that need not be a whole game."""
    if isinstance(text, bytes):
        raise InputError("this is an archive, not a table.")
    sheet, value = _sheet(text, None)
    if (coalition := sheet.column(_COALITION)) is None:
        raise InputError("there is no column named coalition.")
    return _rows(sheet, _listed_members(sheet, coalition), value, decimal_mark)


def _sheet(text: str, value_column: str | None) -> tuple[Sheet, int]:
    names = _VALUE if value_column is None else frozenset([heading(value_column)])

    def is_header(titles: set[str]) -> bool:
        other_titles = titles - names - {""}
        return bool(titles & names) and bool(other_titles)

    sheet = read_sheet(text, is_header)
    if sheet is None or (value := sheet.column(names)) is None:
        raise InputError(
            f"there is no header row with a column named {brief(value_column or 'value')}, and one named coalition or "
            "one for each player. --value-column gives another name; --layout reads a bare list of values."
        )
    if not sheet.rows:
        raise InputError("there are no rows below the header.")
    return sheet, value


def _rows(
    sheet: Sheet, coalitions: list[list[Player]], value: int, decimal_mark: DecimalMark | None
) -> list[CoalitionRow]:
    numerals = Numerals((cells[value] for _, cells in sheet.rows), sheet.delimiter, decimal_mark)
    truths = {"true": "1", "false": "0"}
    is_simple_game = all(cells[value].lower() in truths for _, cells in sheet.rows)
    rows = []
    for (line, cells), coalition in zip(sheet.rows, coalitions, strict=True):
        with placed(f"line {line}"):
            text = truths[cells[value].lower()] if is_simple_game else numerals.plain(cells[value])
        rows.append((f"line {line}", coalition, text))
    return rows


def _listed_members(sheet: Sheet, column: int) -> list[list[Player]]:
    separator = separator_in([cells[column] for _, cells in sheet.rows])
    result = []
    for line, cells in sheet.rows:
        with placed(f"line {line}"):
            result.append(members(cells[column], separator))
    return result


def _player_columns(sheet: Sheet, value: int, named: Sequence[Player] | None) -> dict[Player, int]:
    """The column of each player. If none are named, the players are the columns that hold flags."""
    titled = {
        place: label(title) for place, title in enumerate(sheet.header) if not _ROW_NUMBERS.fullmatch(title.lower())
    }
    titled.pop(value, None)
    if named is None:
        named = _players_by_flags(sheet, titled)
    columns = {}
    for player in named:
        places = [place for place, title in titled.items() if title == label(str(player))]
        if len(places) != 1:
            raise InputError(f"{len(places)} columns are named {brief(player)}, and a player needs one.")
        columns[player] = places[0]
    return columns


def _players_by_flags(sheet: Sheet, titled: dict[int, Player]) -> list[Player]:
    """The columns that hold only flags. If the rows are too many for those, also columns that hold mostly flags."""
    row_count = len(sheet.rows)
    flags = {place: sum(cells[place].lower() in _FLAGS for _, cells in sheet.rows) for place in titled}
    only_flags = [place for place in titled if flags[place] == row_count]
    fewest_players = row_count.bit_length() - 1  # log2 of the rows, rounded down
    most_flags_first = sorted(titled, key=lambda place: -flags[place])
    candidates = most_flags_first[: max(len(only_flags), fewest_players)]
    players = [titled[place] for place in sorted(candidates) if 2 * flags[place] >= row_count]
    if not players:
        raise InputError("there is no column named coalition, and none of 0 and 1, or TRUE and FALSE, for a player.")
    if len(players) > 1 and row_count <= 2 ** (len(players) - 1):
        raise InputError(
            f"the columns {set_text(players)} look like players, who have {2 ** len(players):,} coalitions, but "
            f"there are {row_count:,} rows. If some are not players, name the right ones with --players."
        )
    return players


def _flagged_members(sheet: Sheet, columns: dict[Player, int]) -> list[list[Player]]:
    for line, cells in sheet.rows:
        for player, place in columns.items():
            if cells[place].lower() not in _FLAGS:
                raise InputError(
                    f"line {line}: column {brief(player)} holds {brief(cells[place])}, not 0, 1, TRUE or FALSE."
                )
    return [[player for player, place in columns.items() if cells[place].lower() in _IN] for _, cells in sheet.rows]


def _vector(text: str, decimal_mark: DecimalMark | None) -> list[str]:
    """One value to a line; or one row, or one list in brackets, split at the first separator that it holds."""
    lines = [line.strip() for line in text.strip().splitlines() if not line.startswith("# ")]
    if lines and heading(lines[0].strip('"')) in _VALUE:
        lines = lines[1:]
    cells = list(filter(None, lines))
    bracketed = re.fullmatch(r"\[(.*)\]|c\((.*)\)", " ".join(cells))
    delimiter = ","
    if bracketed or len(cells) == 1:
        row = (bracketed[1] or bracketed[2] or "") if bracketed else cells[0]
        delimiter = _delimiter_of(row)
        cells = row.split(None if delimiter == " " else delimiter)
    else:
        _require_one_reading(lines, cells, decimal_mark)
    cells = [cell.strip().strip('"') for cell in cells]
    numerals, result = Numerals(cells, delimiter, decimal_mark), []
    for number, cell in enumerate(cells, 1):
        with placed(f"value {number}"):
            result.append(numerals.plain(cell))
    return result


def _delimiter_of(row: str) -> str:
    for mark in (";", "\t"):
        if mark in row:
            return mark
    has_spaces = re.search(r"\s", row.strip())
    return "," if ", " in row.strip() or not has_spaces else " "


def _is_power_of_two(number: int) -> bool:
    return number.bit_count() == 1


def _require_one_reading(lines: list[str], cells: list[str], decimal_mark: DecimalMark | None) -> None:
    """A list has no labels, so a slip in it would move every later value to another coalition."""
    lines_would_fit_a_game = _is_power_of_two(len(lines)) or _is_power_of_two(len(lines) + 1)
    if len(cells) < len(lines) and lines_would_fit_a_game:
        raise InputError(f"value {lines.index('') + 1} is a blank line. Give it a value, or remove the line.")
    if spaced := [cell for cell in cells if re.search(r"\d\s+\d", cell)]:
        raise InputError(
            f"the line {brief(spaced[0])} may hold several values. Put them one to a line, without spaces."
        )
    if cells and all("," in cell for cell in cells[1:]) and decimal_mark is None:
        raise InputError("each line has a comma. Put the values one to a line or, if that is so, give --decimal-mark.")
    has_later_symbols = any(_LETTER_OF_A_SYMBOL.search(cell) for cell in cells[1:])
    if cells and cells[0].strip('"').isidentifier() and not has_later_symbols:
        raise InputError(
            f"{brief(cells[0])} may be a heading. If it is, call it value; if it is a symbol, write 1* before it."
        )
