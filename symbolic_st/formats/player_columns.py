"""Tables with a column for each player, whose flags say who is in the coalition of each row."""

import re
from collections.abc import Sequence

from symbolic_st.errors import InputError, brief, placed
from symbolic_st.formats.coalition_text import label, spelling
from symbolic_st.formats.grids import NO_NUMBER
from symbolic_st.formats.sheet import Sheet, usable
from symbolic_st.games.coalitions import Player, set_text

_USUAL = {
    **dict.fromkeys(["1", "1.0", "1,0", "+1", "+", "true", "yes"], True),
    **dict.fromkeys(["0", "0.0", "0,0", "-1", "-1.0", "−1", "-", "−", "false", "no"], False),
}
_TICKS = {*"✓✔√✅☑", "\\checkmark"}
_WORDS = {
    **_USUAL,
    **dict.fromkeys(["t", "y", "x", *_TICKS, "wahr", "vrai", "verdadero"], True),
    **dict.fromkeys(["f", "n", *"✗✘×✕✖❌☒☐–—", "--", "falsch", "faux", "falso"], False),
}
_NUMERAL = re.compile(r"([+\-−]?)([01])(?:[.,]0*)?(?:e[+-]?0+)?")
_ROW_NUMBERS = re.compile(r"(unnamed: \d+)?")  # What pandas calls its index.


def player_columns(sheet: Sheet, value: int, named: Sequence[Player] | None, has_all_rows: bool) -> dict[Player, int]:
    """The column of each player. If none are named, the players are the columns that hold flags."""
    titled = {
        place: label(title) for place, title in enumerate(sheet.header) if not _ROW_NUMBERS.fullmatch(title.lower())
    }
    titled.pop(value, None)
    if named is None:
        named = _players_by_flags(sheet, titled, has_all_rows)
    columns = {}
    for player in named:
        places = [place for place, title in titled.items() if spelling(title) == spelling(player)]
        if len(places) != 1:
            raise InputError(f"{len(places)} columns are named {brief(player)}, and a player needs one.")
        columns[player] = places[0]
    return columns


def flagged_members(sheet: Sheet, columns: dict[Player, int]) -> list[list[Player]]:
    coalitions: list[list[Player]] = [[] for _ in sheet.rows]
    for player, place in columns.items():
        with placed(sheet.rows[0].place):
            usable(sheet.header[place])
        cells = sheet.cells(place)
        for row, cell, flag, coalition in zip(sheet.rows, cells, _flags(cells), coalitions, strict=True):
            if flag is None:
                with placed(row.place):
                    raise InputError(f"column {brief(player)} holds {brief(usable(cell))}, not 0, 1, TRUE or FALSE.")
            if flag:
                coalition.append(player)
    return coalitions


def _flag(cell: str) -> bool | None:
    if numeral := _NUMERAL.fullmatch(cell.lower()):
        return numeral[2] == "1" and numeral[1] in ("", "+")
    return _WORDS.get(cell.lower().strip("$\ufe0e\ufe0f"))


def _flags(cells: list[str]) -> list[bool | None]:
    """None for a cell that is no flag. A blank means absent beside ticks, or where nothing else says so."""
    meanings = {cell: _flag(cell) for cell in set(cells)}
    if any(cell.strip("$\ufe0e\ufe0f") in _TICKS for cell in meanings):
        meanings |= dict.fromkeys(["", "x", "X"], False)
    elif True in meanings.values() and False not in meanings.values():
        meanings[""] = False
    return [meanings[cell] for cell in cells]


def _players_by_flags(sheet: Sheet, titled: dict[int, Player], has_all_rows: bool) -> list[Player]:
    """The columns that hold only flags. If the rows are too many for those, also columns that hold mostly flags.

    Remarks are ticked with an x too, so the rarer flags count only if the usual ones give too few players.
    """
    row_count = len(sheet.rows)
    flags = {place: sum(cell.lower() in _USUAL for cell in sheet.cells(place)) for place in titled}
    if 2 ** list(flags.values()).count(row_count) < max(row_count, 2):
        flags = {place: row_count - _flags(sheet.cells(place)).count(None) for place in titled}
    for place in () if has_all_rows else titled:  # No missing row would show that a gap has cost a player.
        gaps = sum(cell.lower() in NO_NUMBER for cell in sheet.cells(place))
        if flags[place] >= gaps and flags[place] + gaps == row_count:
            flags[place] = row_count
    only_flags = [place for place in titled if flags[place] == row_count]
    fewest_players = row_count.bit_length() - 1  # log2 of the rows, rounded down
    most_flags_first = sorted(titled, key=lambda place: -flags[place])
    candidates = most_flags_first[: max(len(only_flags), fewest_players)]
    players = [titled[place] for place in sorted(candidates) if 2 * flags[place] >= row_count]
    if not players:
        for row in sheet.rows:
            with placed(row.place):
                for cell in row.cells:
                    usable(cell)
        raise InputError(
            "there is no column named coalition, and none of 0 and 1, or TRUE and FALSE, for a player. The columns are "
            f"{brief(sheet.header)}. --coalition-column names one that lists coalitions; --quota reads them as seats."
        )
    if has_all_rows and len(players) > 1 and row_count <= 2 ** (len(players) - 1):
        raise InputError(
            f"the columns {set_text(players)} look like players, who have {2 ** len(players):,} coalitions, but "
            f"there are {row_count:,} rows. If some are not players, name the right ones with --players."
        )
    return players
