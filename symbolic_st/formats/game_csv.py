"""Games in delimited text."""

from symbolic_st.errors import InputError
from symbolic_st.formats.coalition_text import members, separator_in
from symbolic_st.formats.numerals import DecimalMark, Numerals
from symbolic_st.formats.sheet import read_sheet
from symbolic_st.games.game import Game
from symbolic_st.games.roster import Player, set_text
from symbolic_st.games.table import from_rows

COALITION = frozenset({"coalition", "coalitions"})
VALUE = frozenset({"value", "values"})


def read_rows(text: str, decimal_mark: DecimalMark | None) -> list[tuple[str, list[Player], str]]:
    """The place, the members and the value of each row."""
    sheet = read_sheet(text, lambda titles: bool(titles & COALITION and titles & VALUE))
    if sheet is None:
        raise InputError("there is no header row with the columns coalition and value.")
    if not sheet.rows:
        raise InputError("there are no rows below the header.")
    coalition, value = sheet.column(COALITION), sheet.column(VALUE)
    assert coalition is not None and value is not None
    separator = separator_in([cells[coalition] for _, cells in sheet.rows])
    numerals = Numerals((cells[value] for _, cells in sheet.rows), sheet.delimiter, decimal_mark)
    rows = []
    for line, cells in sheet.rows:
        try:
            rows.append((f"line {line}", members(cells[coalition], separator), numerals.plain(cells[value])))
        except InputError as error:
            raise InputError(f"line {line}: {error}") from None
    return rows


def read_game(text: str, decimal_mark: DecimalMark | None) -> Game:
    rows = read_rows(text, decimal_mark)
    game = from_rows(rows, None, "binary")
    if not rows[-1][1] and game.at(0):
        game.notes += (f"The last row, {rows[-1][0]}, was read as F(∅). If it is a total, remove it.",)
    if names := sorted(symbol.name for symbol in game.symbols):
        game.notes += (f"These names in the values were read as symbols: {set_text(names)}.",)
    return game
