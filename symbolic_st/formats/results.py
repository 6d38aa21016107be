"""What a backend reported, from its objects and its files. No backend is imported to read them."""

import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np

from symbolic_st.errors import InputError, brief
from symbolic_st.exact.convert import to_form, whole_number
from symbolic_st.exact.layers import Array
from symbolic_st.formats import game_tables, shapiq_files
from symbolic_st.formats.coalition_text import WrittenCoalition, separator_in
from symbolic_st.formats.files import is_json, named_errors, parse_json, read_content, require_version, rows_of
from symbolic_st.formats.grids import read_grid
from symbolic_st.formats.sheet import DecimalMark
from symbolic_st.games.data import Table, container_of, named, read_table
from symbolic_st.indices.interactions import Interactions
from symbolic_st.indices.known import find

_NSHAP_FIELDS = ("index_type", "n", "d")
_TITLES_FROM_R = ("explain_id", "feature", "phi", "phi.var", "class")

ResultKey = tuple[Any, ...] | WrittenCoalition
IntegerKeys = Literal["positions", "labels", "either"]


@dataclass(frozen=True)
class Reported:
    """Values by coalition, a table of them or a list of whole results, and what the source says of them."""

    entries: Sequence[tuple[ResultKey, object]] | None = None
    table: Table | None = None
    """Its source is an array. The column labels of an array with more axes are those of its players."""
    base_values: Array | None = None
    is_from_frame: bool = False
    parts: tuple["Reported", ...] = ()
    """Whole results, one for each game or for each class."""
    name: Hashable = None
    """That of a Series, which in a list of them is that of its row."""
    integers: IntegerKeys = "either"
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
            return _from_file(Path(result), decimal_mark, encoding)
    if isinstance(result, Interactions):
        said: dict[str, Any] = {"index": result.index, "order": result.order, "partial": result.is_partial}
        return Reported(list(result.items()), players=result.players, **said)
    container = container_of(type(result))
    if container not in ("frame", "series"):  # These have an attribute for each of their labels.
        if hasattr(result, "dict_values") and hasattr(result, "max_order"):
            return _shapiq(_entries(result.dict_values.items()), vars(result))
        if hasattr(result, "base_values") and hasattr(result, "values"):
            return _explanation(result)
    if isinstance(result, Mapping) and {"values", "interaction_lookup"} <= result.keys():
        return _shapiq_dictionary(result)
    if container == "list" or (isinstance(result, np.ndarray) and result.ndim == 1 and result.dtype == object):
        result = list(result) if container == "list" else result
        if any(map(_is_whole_result, result)):
            return Reported(parts=tuple(reported([item] if isinstance(item, str) else item) for item in result))
    table = _numbers(result)
    if table.container == "mapping" and len(table.shape) == 1:
        nshap = {name: getattr(result, name, None) for name in _NSHAP_FIELDS if hasattr(result, "index_type")}
        return _mapping(dict(table.items()), nshap)
    if table.container in ("frame", "mapping"):
        return _from_frame(table)
    return Reported(table=table, name=result.name if container == "series" else None)


def _from_file(path: Path, decimal_mark: DecimalMark | None, encoding: str | None) -> Reported:
    content = read_content(path, encoding)
    if isinstance(content, str) and is_json(content):
        return from_document(parse_json(content))
    if (rows := game_tables.read_rows(content, decimal_mark)) is None:
        return reported(read_grid(content, decimal_mark))
    return Reported([(replace(key, place=f"{path}, {key.place}"), value) for key, value in rows])


def _numbers(thing: Any) -> Table:
    table = read_table("The result", thing)
    if table.cells.dtype.kind not in "biufO":
        raise InputError(f"{brief(thing)} is not a result: give a mapping, an array, a backend's object or a file.")
    return replace(table, source=table.cells)


def _from_frame(frame: Table) -> Reported:
    """The frames of R's shapr and iml have columns that are neither names nor values."""
    titles = [str(title).lower() for title in frame.column_labels or ()]
    columns = {title: frame.column(place).tolist() for place, title in enumerate(titles) if title in _TITLES_FROM_R}
    spare = []
    if "explain_id" in columns and "none" in titles:
        spare, numbers = ["explain_id"], [to_form(number).rational or 0 for number in columns["explain_id"]]
        if numbers != sorted(set(numbers)):
            raise InputError("The column explain_id does not rise. Sort the result by it, and the rows to match.")
        frame = replace(frame, row_labels=None)
    if {"feature", "phi"} <= columns.keys():
        spare = ["phi.var", "feature.value", "class"]
        if len(set(columns.get("class", ()))) > 1:
            raise InputError("The column class holds several classes. Give the rows of one.")
    if spare:
        frame = frame.columns([place for place, title in enumerate(titles) if title not in spare])
    return Reported(table=replace(frame, container="frame"), estimated="phi.var" in columns)


def _is_whole_result(item: object) -> bool:
    """Whether it carries names or keys of its own."""
    has_labels = container_of(type(item)) not in (None, "list", "array")
    return has_labels or isinstance(item, Interactions) or hasattr(item, "dict_values") or hasattr(item, "base_values")


def _explanation(result: Any) -> Reported:
    """shap's `Explanation`."""
    values, names = _numbers(result.values), getattr(result, "feature_names", None)
    if names is None:
        names = named(values.column_labels) or ()
    labels = tuple(map(str, [names] if isinstance(names, str) or not isinstance(names, Iterable) else names))
    base = result.base_values
    return Reported(
        table=Table(values.name, "array", values.cells, labels),
        base_values=None if base is None else _numbers(base if container_of(type(base)) else [base]).cells,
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
        return Reported(table=_numbers(document)) if isinstance(document, str) else reported(document)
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
        integers="positions" if nshap.get("index_type") else "either",
    )


def _entries(items: Iterable[tuple[Any, object]]) -> list[tuple[ResultKey, object]]:
    return [(result_key(key), value) for key, value in items]


def result_key(key: Any) -> ResultKey:
    """A text is kept whole, as only the game's labels tell where it splits."""
    if isinstance(key, str):
        return WrittenCoalition(str(key), separator_in([key]) or ",")
    return tuple(key) if isinstance(key, Iterable) else (key,)


def _name(value: object) -> str | None:
    """An index by our name for it, if we know it."""
    with suppress(InputError):
        return None if value is None else find(str(value)).name
    return str(value)


def _count(name: str, value: object) -> int | None:
    return None if value is None else whole_number(name, value, 0)
