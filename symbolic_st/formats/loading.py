"""Opening a game file of any supported format."""

import os
from pathlib import Path

from symbolic_st.errors import InputError, brief
from symbolic_st.exact.convert import Floats, check_floats
from symbolic_st.formats import game_csv, shapiq_files
from symbolic_st.formats.files import decode, is_json, named_errors, parse_json, read_bytes
from symbolic_st.formats.numerals import DecimalMark
from symbolic_st.games.game import Game


def load(path: str | os.PathLike[str], *, floats: Floats = "binary", decimal_mark: DecimalMark | None = None) -> Game:
    """Read a game from a CSV table, or from shapiq's npz or JSON. The content decides the format, not the name.

    Text in a table is read as written. A double in a backend's file is its exact binary value, unless
    `floats="decimal"`. `decimal_mark` settles numerals such as 1,234.
    """
    check_floats(floats)
    if decimal_mark not in (None, ".", ","):
        raise InputError(f"decimal_mark={brief(decimal_mark)} must be '.' or ','.")
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"path={brief(path)} must be the name of a file.")
    with named_errors(path):
        return _read(read_bytes(Path(path)), floats, decimal_mark)


def _read(content: bytes, floats: Floats, decimal_mark: DecimalMark | None) -> Game:
    if content.startswith(b"PK\x03\x04"):
        return shapiq_files.read_npz(content, floats)
    text = decode(content)
    if not text.strip():
        raise InputError("there is nothing in it.")
    if not is_json(text):
        return game_csv.read_game(text, decimal_mark)
    document = parse_json(text)
    if not isinstance(document, dict):
        raise InputError("a list of numbers does not say which coalition has which.")
    if document.get("data_type") == "game":
        return shapiq_files.read_game_json(document, floats)
    if document.get("data_type") == "interaction_values":
        raise InputError("this holds shapiq's interaction values, not a game.")
    raise InputError('this JSON is not a game: shapiq\'s has "data_type": "game".')
