"""What a backend reported, from its objects and its files. No backend is imported to read them."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np

from symbolic_st.errors import InputError, brief
from symbolic_st.exact.convert import whole_number
from symbolic_st.exact.layers import Array
from symbolic_st.formats import game_csv, shapiq_files
from symbolic_st.formats.coalition_text import WrittenCoalition, separator_in
from symbolic_st.formats.files import is_json, named_errors, parse_json, read_content, require_version, rows_of
from symbolic_st.formats.numerals import DecimalMark
from symbolic_st.formats.result_frames import ResultFrame, frame_of_columns, is_frame, result_frame
from symbolic_st.indices.catalogue import find
from symbolic_st.indices.result import Interactions

_NSHAP_FIELDS = ("index_type", "n", "d")

ResultKey = tuple[Any, ...] | WrittenCoalition
IntegerKeys = Literal["positions", "labels", "usually positions", "either"]


@dataclass(frozen=True)
class Reported:
    """Values by coalition, an array, a frame or a list of whole results, and what the source says of them."""

    entries: Sequence[tuple[ResultKey, object]] | None = None
    array: Array | None = None
    base_values: Array | None = None
    columns: tuple[Any, ...] = ()
    """The names that an array came with."""
    row_names: tuple[Any, ...] = ()
    """Those of a matrix's rows, if it has names for each axis."""
    is_list: bool = False
    """Whether the array came as a list, whose items may be the classes."""
    frame: ResultFrame | None = None
    is_from_frame: bool = False
    parts: tuple["Reported", ...] = ()
    """Whole results, one for each game or for each class."""
    integers: IntegerKeys = "usually positions"
    """What the whole numbers in the keys stand for."""
    baseline_value: object = None
    partial: bool = False
    """Whether it was asked for chosen coalitions only."""
    index: str | None = None
    order: int | None = None
    n: int | None = None
    lowest: int | None = None
    """If the source drops zeros: the size of the smallest coalitions that it holds."""
    players: tuple[Any, ...] | None = None
    """If the keys are labels rather than positions: all of them."""
    estimated: bool = False
    excuse: str = ""
    """Why values that are off would not show a fault."""


def reported(result: Any, decimal_mark: DecimalMark | None = None, encoding: str | None = None) -> Reported:
    if isinstance(result, Reported):
        return result
    if isinstance(result, str | os.PathLike):
        with named_errors(result):
            content = read_content(Path(result), encoding)
            if isinstance(content, str) and is_json(content):
                return from_document(parse_json(content))
            rows = game_csv.read_rows(content, decimal_mark)
            return Reported([(replace(key, place=f"{result}, {key.place}"), value) for key, value in rows])
    if isinstance(result, Interactions):
        return Reported(
            list(result.items()),
            index=result.index,
            order=result.order,
            players=result.players,
            partial=result.is_partial,
        )
    if is_frame(result):
        return Reported(frame=result_frame(result))
    if hasattr(result, "dict_values") and hasattr(result, "max_order"):
        return _shapiq(_entries(result.dict_values.items()), vars(result))
    if hasattr(result, "base_values") and hasattr(result, "values"):
        return _explanation(result)
    if isinstance(result, tuple) and hasattr(result, "_asdict"):
        return _mapping(result._asdict(), {})
    if isinstance(result, Mapping) and {"values", "interaction_lookup"} <= result.keys():
        return _shapiq_dictionary(result)
    if isinstance(result, Mapping) and result and all(map(_is_column, result.values())):
        return Reported(frame=frame_of_columns(result))
    if isinstance(result, Mapping):
        return _mapping(result, {name: getattr(result, name) for name in _NSHAP_FIELDS if hasattr(result, name)})
    if isinstance(result, Sequence) and any(map(_is_whole_result, result)):
        return Reported(parts=tuple(map(_part, result)))
    array = _array(result)
    if array.ndim == 1 and array.dtype == object and any(map(_is_whole_result, array)):
        return Reported(parts=tuple(map(_part, array)))
    if getattr(getattr(result, "dtype", None), "fields", None):  # A Series of polars' structs, whose names NumPy drops.
        return reported(result.to_list())
    return Reported(array=array, is_list=isinstance(result, list | tuple))


def _is_column(value: object) -> bool:
    return isinstance(value, list) or (isinstance(value, np.ndarray) and value.ndim == 1)


def _is_whole_result(item: object) -> bool:
    """Whether it carries names or keys, which an array would lose."""
    return is_frame(item) or any(hasattr(item, name) for name in ("items", "dict_values", "base_values", "_asdict"))


def _part(item: object) -> Reported:
    return Reported(array=_array(item)) if isinstance(item, str | os.PathLike) else reported(item)


def _explanation(result: Any) -> Reported:
    """shap's `Explanation`."""
    names = getattr(result, "feature_names", None)
    if names is not None and (isinstance(names, str) or not isinstance(names, Iterable)):
        names = [names]
    if names is None and is_frame(result.values):
        frame = result_frame(result.values)
        names = frame.index if frame.is_series else frame.titles
    return Reported(
        array=_array(result.values),
        base_values=None if result.base_values is None else _array(result.base_values),
        columns=() if names is None else tuple(map(str, names)),
    )


def _shapiq_dictionary(said: Mapping[str, Any]) -> Reported:
    """What `InteractionValues.to_dict` returns."""
    if isinstance(said["values"], Mapping):
        return _shapiq(_entries(said["values"].items()), said)
    try:
        items = [(key, said["values"][place]) for key, place in said["interaction_lookup"].items()]
    except (AttributeError, LookupError, TypeError):
        raise InputError("interaction_lookup must map each coalition to a place in values.") from None
    return _shapiq(_entries(items), said)


def from_document(document: Any) -> Reported:
    if not isinstance(document, dict):
        return reported(document) if isinstance(document, list) else Reported(array=_array(document))
    if document.get("data_type") == "game" or document.get("format") == "symbolic-st/game":
        raise InputError("this holds a game, not a result. The game comes first, and the result second.")
    if document.get("data_type") == "interaction_values":
        metadata, data = shapiq_files.sections(document)
        return _shapiq([(shapiq_files.key_positions(key), value) for key, value in data.items()], metadata)
    if "values" not in document:
        data = {key: value for key, value in document.items() if key not in _NSHAP_FIELDS}
        return _mapping(data, document)
    if "format" in document:
        require_version(document, "values")
    players = document.get("players")
    if not isinstance(players, list | None):
        raise InputError('"players" must be a list.')
    index, order = _name(document.get("index")), _count("order", document.get("order"))
    return Reported(
        rows_of(document, "values"),
        index=index,
        order=order,
        players=None if players is None else tuple(players),
        partial=document.get("partial") is True,
        baseline_value=document.get("baseline_value"),
    )


def _shapiq(entries: Sequence[tuple[ResultKey, object]], said: Mapping[str, Any]) -> Reported:
    return Reported(
        entries,
        index=_name(said.get("index")),
        order=_count("max_order", said.get("max_order")),
        n=_count("n_players", said.get("n_players")),
        lowest=_count("min_order", said.get("min_order")) or 0,
        estimated=bool(said.get("estimated")),
        integers="positions",
        baseline_value=said.get("baseline_value"),
    )


def _mapping(data: Mapping[Any, object], nshap: Mapping[str, Any]) -> Reported:
    return Reported(
        _entries(data.items()),
        index=_name(nshap.get("index_type")),
        order=_count("n", nshap.get("n")),  # In nshap, n is the order and d the number of players.
        n=_count("d", nshap.get("d")),
        integers="positions" if "index_type" in nshap else "usually positions",
    )


def _entries(items: Iterable[tuple[Any, object]]) -> list[tuple[ResultKey, object]]:
    return [(result_key(key), value) for key, value in items]


def result_key(key: Any) -> ResultKey:
    """A text is kept whole, as only the game's labels tell where it splits."""
    if isinstance(key, str):
        return WrittenCoalition(str(key), separator_in([key]) or ",")
    return tuple(key) if isinstance(key, Iterable) else (key,)


def _array(values: Any) -> Array:
    try:
        array = np.asarray(values, dtype=None if hasattr(values, "__array__") else object)
    except ValueError:
        array = np.array(None)
    is_nothing = array.ndim == 0 and array.item() is None
    if is_nothing or array.dtype.kind not in "biufO" or np.ma.is_masked(values):
        raise InputError(f"{brief(values)} is not a result: give a mapping, an array, a backend's object or a file.")
    return array


def _name(value: object) -> str | None:
    """An index by our name for it, if we know it."""
    with suppress(InputError):
        return None if value is None else find(str(value)).name
    return str(value)


def _count(name: str, value: object) -> int | None:
    return None if value is None else whole_number(name, value, 0)
