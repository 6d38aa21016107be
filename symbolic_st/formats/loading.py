"""Opening and saving games and results."""

import json
import os
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from symbolic_st import limits
from symbolic_st.errors import InputError, brief
from symbolic_st.exact.convert import Floats, check_floats
from symbolic_st.formats import game_tables, native, shapiq_files, workbook
from symbolic_st.formats.files import decode, is_json, named_errors, parse_json, read_bytes, read_content
from symbolic_st.formats.game_tables import TableOptions
from symbolic_st.formats.numerals import DecimalMark
from symbolic_st.formats.writing import write_text
from symbolic_st.games.game import Game, require_game
from symbolic_st.games.roster import Player, Roster
from symbolic_st.games.table import Layout
from symbolic_st.indices.result import Interactions
from symbolic_st.theorems.conjectures.certificates import certificate_document
from symbolic_st.theorems.verdict import Report


def load(
    path: str | os.PathLike[str],
    *,
    floats: Floats = "binary",
    decimal_mark: DecimalMark | None = None,
    layout: Layout | None = None,
    players: Iterable[Player] | None = None,
    value_column: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    coalition_column: str | None = None,
    dividends: bool = False,
    quota: object = None,
) -> Game:
    """Read a game from a table or a list of values, in text or .xlsx; from our own JSON; or from shapiq's npz or JSON.

    Text is read as written. A double in a backend's file is its exact binary value, unless `floats="decimal"`.
    The other options are for tables and lists: `decimal_mark` settles numerals such as 1,234; `layout` is that of
    a bare list; `players` names the players, or their columns; `value_column` and `coalition_column` are headings;
    `encoding` is that of a text, if it is not UTF-8; `sheet` names one of a workbook's sheets. With `dividends` the
    values are dividends, and with a `quota` they are the seats of parties in a weighted vote.
    """
    check_floats(floats)
    if decimal_mark not in (None, ".", ","):
        raise InputError(f"decimal_mark={brief(decimal_mark)} must be '.' or ','.")
    labels = None if players is None else Roster(players).labels
    options = TableOptions(decimal_mark, layout, labels, value_column, sheet, coalition_column, dividends, quota)
    with named_errors(path):
        content = read_content(Path(path), encoding)
        if isinstance(content, bytes) and workbook.is_workbook(content):
            return game_tables.read_game(content, options)
        if sheet is not None:
            raise InputError(f"this is not an .xlsx workbook, so it has no sheet {brief(sheet)}.")
        if isinstance(content, bytes):
            _require_no_table_options(options)
            return shapiq_files.read_npz(content, floats)
        if not content.strip():
            raise InputError("there is nothing in it.")
        is_bare_list = content.lstrip().startswith("[")
        if is_bare_list or not is_json(content):
            return game_tables.read_game(content, options)
        _require_no_table_options(options)
        return _json_game(content, floats)


def _require_no_table_options(options: TableOptions) -> None:
    if options != TableOptions(options.decimal_mark):
        raise InputError(
            "this file says itself which value is whose; options such as layout and players are for tables."
        )


def _json_game(text: str, floats: Floats) -> Game:
    document = parse_json(text, as_written=True)
    if document.get("data_type") == "interaction_values" or document.get("format") == "symbolic-st/values":
        raise InputError("this holds the values of an index, not a game.")
    if document.get("data_type") == "game":
        return shapiq_files.read_game_json(document, floats)
    if "format" not in document:
        raise InputError(
            'this JSON is not a game: ours has "format": "symbolic-st/game", and shapiq\'s "data_type": "game".'
        )
    return native.read_game(document)


def load_values(path: str | os.PathLike[str]) -> Interactions:
    """Read a result that `save` or `symbolic-st values --json` wrote."""
    with named_errors(path):
        document = parse_json(decode(read_bytes(Path(path))), as_written=True)
        return native.read_values(document if isinstance(document, dict) else {})


def save(thing: Game | Interactions | Report, path: str | os.PathLike[str]) -> None:
    """Write a game or a result as our own JSON, exactly. Compact games stay compact; those of models become tables.

    A report of `prove` is written as a certificate. The file is written whole or not at all.
    """
    if not isinstance(thing, Interactions | Report):
        require_game(thing)
    with named_errors(path):
        if Path(path).suffix.lower() != ".json":
            raise InputError("the name must end in .json.")
        if isinstance(thing, Interactions):
            document = native.values_document(thing, write=native.as_lasting_text)
        elif isinstance(thing, Report):
            document = certificate_document(thing)
        else:
            document = native.game_document(thing, partial(native.as_lasting_text, in_decimals=thing.in_decimals))
        lines = (f"  {json.dumps(name)}: {_rows_apart(value)}" for name, value in document.items())
        text = "{\n" + ",\n".join(lines) + "\n}\n"
        limits.require(len(text.encode()), limits.FILE_BYTES, "bytes in the file, which could not be read back")
    write_text(path, text)


def _rows_apart(value: object) -> str:
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "[\n" + ",\n".join(f"    {json.dumps(row)}" for row in value) + "\n  ]"
    return json.dumps(value)
