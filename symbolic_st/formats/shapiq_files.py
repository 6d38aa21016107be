"""The game files that shapiq writes. They hold raw values, and shapiq is not needed to read them."""

import io
import re
import zipfile
from decimal import Decimal
from typing import Any

import numpy as np

from symbolic_st import limits
from symbolic_st.errors import InputError, brief, placed
from symbolic_st.exact.convert import Floats, form_at, whole_number
from symbolic_st.exact.layers import Array
from symbolic_st.formats.files import JsonObject
from symbolic_st.games.coalitions import Roster
from symbolic_st.games.game import Game
from symbolic_st.games.table import from_array, require_complete

_REQUIRED_ARRAYS = ("values", "coalitions")
_ARRAYS = (*_REQUIRED_ARRAYS, "n_players", "normalization_value")


def read_npz(content: bytes, floats: Floats) -> Game:
    arrays = _unpack(content)
    values, coalitions = arrays["values"], arrays["coalitions"]
    if values.ndim != 1 or coalitions.ndim != 2 or len(coalitions) != len(values):
        raise InputError(f"values has the shape {values.shape} and coalitions {coalitions.shape}: not (m,), (m, n).")
    n = coalitions.shape[1]
    if "n_players" in arrays and arrays["n_players"].ravel().tolist() != [n]:
        raise InputError(f"n_players is {brief(arrays['n_players'].tolist())}, but coalitions has {n} columns.")
    limits.require(n, limits.ARRAY_PLAYERS, "players in the table")
    if coalitions.dtype != bool and not np.isin(coalitions, (0, 1)).all():
        raise InputError("coalitions must hold only 0 and 1.")
    masks = np.zeros(len(values), dtype=np.int32)
    for player in range(n):
        masks |= coalitions[:, player].astype(np.int32) << player
    return _game(Roster(range(n)), masks, values, floats, arrays.get("normalization_value", np.zeros(1)).tolist())


def read_game_json(document: JsonObject, floats: Floats) -> Game:
    metadata, data = map(_with_doubles, sections(document))
    n = whole_number("n_players", metadata.get("n_players"), 1)
    limits.require(n, limits.TABLE_PLAYERS, "players in the table", "An npz file takes more.")
    names = metadata.get("player_names") or list(range(n))
    if not isinstance(names, list) or len(names) != n:
        raise InputError(f"player_names is {brief(names)}, but n_players is {n}.")
    roster, by_position = Roster(names), Roster(range(n))
    masks = []
    for key, value in data.items():
        with placed(f"key {brief(key)}"):
            masks.append(by_position.mask(key_positions(key)))
            if type(value) not in (int, float):
                raise InputError(f"the value {brief(value)} is not a number.")
    only_floats = all(isinstance(value, float) for value in data.values())
    values = np.fromiter(data.values(), dtype=float if only_floats else object)
    return _game(roster, np.array(masks, dtype=np.int32), values, floats, metadata.get("normalization_value"))


def _with_doubles(section: JsonObject) -> JsonObject:
    """shapiq writes doubles, so a numeral in its file stands for the nearest double, and not for what is written."""

    def double(value: object) -> object:
        return float(value) if isinstance(value, Decimal) else value

    return {
        key: list(map(double, value)) if isinstance(value, list) else double(value) for key, value in section.items()
    }


def sections(document: JsonObject) -> tuple[JsonObject, JsonObject]:
    for name in ("metadata", "data"):
        if not isinstance(document.get(name), dict):
            raise InputError(f"a shapiq file has an object named {name!r}, and this has none.")
    return document["metadata"], document["data"]


def key_positions(key: str) -> tuple[int, ...]:
    if key == "Empty":
        return ()
    if not re.fullmatch(r" *[0-9]{1,9} *(, *[0-9]{1,9} *)*", key):
        raise InputError("a key is 'Empty', or positions such as '0,2'.")
    return tuple(map(int, key.split(",")))


def _unpack(content: bytes) -> dict[str, Array]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        limits.require(unpacked, limits.ARCHIVE_BYTES, "bytes in the archive once it is unpacked")
        with np.load(io.BytesIO(content), allow_pickle=False) as stored:
            arrays = {name: np.asarray(stored[name]) for name in _ARRAYS if name in stored}
    except InputError:
        raise
    except Exception as error:  # NumPy has no error of its own for a damaged header.
        raise InputError(f"this is not an npz file of plain arrays: {brief(str(error))}.") from None
    for name in _REQUIRED_ARRAYS:
        if name not in arrays:
            raise InputError(
                f"this archive has no array {name!r}, so it is no shapiq game. Save a table as .xlsx or CSV."
            )
    for name, array in arrays.items():
        if array.dtype.kind not in "biuf":
            raise InputError(f"the array {name!r} must hold real numbers, and holds {array.dtype}.")
    return arrays


def _game(roster: Roster, masks: Array, values: Array, floats: Floats, normalization: Any) -> Game:
    counts = np.bincount(masks, minlength=1 << roster.n)
    if counts.max() > 1:
        raise InputError(f"{roster.text(int(counts.argmax()))} has {counts.max()} values.")
    require_complete(roster, len(masks), counts.__getitem__)
    table = np.empty_like(values)
    table[masks] = values
    game = from_array(roster, table, floats)
    if normalization not in (None, 0, [0]):
        game.normalization = form_at("normalization_value", np.array(normalization, dtype=object), floats)
        game.notes = (
            f"The file's normalization_value, {brief(normalization)}, was not subtracted. "
            "shapiq subtracts it, which changes only the value of ∅.",
        )
    return game
