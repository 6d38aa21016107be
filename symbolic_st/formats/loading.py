"""Opening and saving games and results. docs/formats.md describes our own JSON."""

import json
import os
import re
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

from symbolic_st import limits
from symbolic_st.errors import InputError, brief
from symbolic_st.exact.convert import Floats, check_floats, export, form_at
from symbolic_st.exact.form import LinearForm
from symbolic_st.exact.parse import parse
from symbolic_st.exact.text import decimal_text, exact_text, rational_text
from symbolic_st.formats import game_tables, shapiq_files, workbook
from symbolic_st.formats.files import (
    JsonObject,
    decode,
    is_json,
    named_errors,
    parse_json,
    read_bytes,
    read_content,
    require_version,
    rows_of,
    stamped,
    write_text,
)
from symbolic_st.formats.game_tables import TableOptions
from symbolic_st.formats.sheet import DecimalMark
from symbolic_st.games.coalitions import Player, Roster, count_up_to, up_to
from symbolic_st.games.compact.airport import AirportGame, airport
from symbolic_st.games.compact.base import IndicatorGame, listed
from symbolic_st.games.compact.by_counts import CountGame, glove_game, symmetric
from symbolic_st.games.compact.dividends import DividendGame, dividends_from_rows
from symbolic_st.games.compact.voting import VotingGame, weighted_voting
from symbolic_st.games.game import Combination, Game, require_game
from symbolic_st.games.table import GenericGame, Layout, Row, from_rows, generic
from symbolic_st.indices.interactions import Interactions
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
    return read_game(document)


def load_values(path: str | os.PathLike[str]) -> Interactions:
    """Read a result that `save` or `symbolic-st values --json` wrote."""
    with named_errors(path):
        document = parse_json(decode(read_bytes(Path(path))), as_written=True)
        return read_values(document if isinstance(document, dict) else {})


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
            document = values_document(thing, write=as_lasting_text)
        elif isinstance(thing, Report):
            document = certificate_document(thing)
        else:
            document = game_document(thing, partial(as_lasting_text, in_decimals=thing.in_decimals))
        lines = (f"  {json.dumps(name)}: {_rows_apart(value)}" for name, value in document.items())
        text = "{\n" + ",\n".join(lines) + "\n}\n"
        limits.require(len(text.encode()), limits.FILE_BYTES, "bytes in the file, which could not be read back")
    write_text(path, text)


def _rows_apart(value: object) -> str:
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "[\n" + ",\n".join(f"    {json.dumps(row)}" for row in value) + "\n  ]"
    return json.dumps(value)


Writer = Callable[[LinearForm], str]

_FIELDS = {
    "table": ["values"],
    "dividends": ["dividends"],
    "symmetric": ["values_by_size"],
    "weighted-voting": ["quota", "weights"],
    "airport": ["costs"],
    "glove": ["left", "right"],
    "generic": ["name"],
    "indicator": ["coalition"],
    "sum": ["parts"],
}


def as_text(form: LinearForm) -> str:
    return exact_text(export(form))


def as_lasting_text(form: LinearForm, in_decimals: bool = False) -> str:
    """Text that is known to read back as the same value. A point shows that the game was typed in decimals."""
    number = form.rational
    text = exact_text(form.expression(), in_decimals) if number is None else rational_text(number, in_decimals)
    if in_decimals and re.fullmatch(r"-?\d+", text):
        text += ".0"
    try:
        if parse(text) == form:
            return text
    except InputError:
        pass
    raise InputError(
        f"the value {brief(text)} would not read back as it is. A file holds numbers of up to "
        f"{limits.NUMBER_DIGITS:,} digits, symbols without assumptions, log, sqrt and exp."
    )


def game_document(game: Game, write: Writer = as_lasting_text) -> JsonObject:
    return stamped("game", {"players": list(game.players), **_parameters(game, write)})


def _parameters(game: Game, write: Writer) -> JsonObject:
    members = game.roster.members
    if isinstance(game, GenericGame):
        return {"kind": "generic"} if game.name == "F" else {"kind": "generic", "name": game.name}
    if isinstance(game, DividendGame):
        rows = [{"coalition": members(carrier), "value": write(d)} for carrier, d in game.dividends.items()]
        return {"kind": "dividends", "dividends": rows}
    if isinstance(game, VotingGame):
        weights = list(map(rational_text, game.weights))
        return {"kind": "weighted-voting", "quota": rational_text(game.quota), "weights": weights}
    if isinstance(game, AirportGame):
        return {"kind": "airport", "costs": [write(LinearForm.of(cost)) for cost in game.costs]}
    if isinstance(game, CountGame) and len(game.groups) == 1:
        return {"kind": "symmetric", "values_by_size": list(map(write, game.values))}
    if isinstance(game, CountGame):
        return {"kind": "glove", "left": members(game.groups[0]), "right": members(game.groups[1])}
    if isinstance(game, IndicatorGame):
        return {"kind": "indicator", "coalition": members(game.winner)}
    if isinstance(game, Combination):
        return {"kind": "sum", "parts": [{"factor": write(f), **_parameters(part, write)} for f, part in game.parts]}
    limits.require(
        game.n, limits.TABLE_PLAYERS, "players in a game that is saved as a table", "Save its values instead."
    )
    return {
        "kind": "table",
        "values": [{"coalition": members(c), "value": write(game.at(c))} for c in up_to(game.n, game.n)],
    }


def read_game(document: JsonObject) -> Game:
    require_version(document, "game")
    return _game(document, document.get("players"), in_sum=False)


def _game(document: Any, players: Any, in_sum: bool) -> Game:
    kind = document.get("kind") if isinstance(document, dict) else None
    if isinstance(kind, str) and kind in _FIELDS:
        shared = ["factor"] if in_sum else ["format", "version", "players", "description"]
        allowed = {"kind", *shared, *_FIELDS[kind]}
        if unknown := sorted(document.keys() - allowed):
            raise InputError(f"{brief(unknown[0])} is not a field here; these are: {', '.join(sorted(allowed))}.")

    def field(name: str) -> Any:
        if name not in document:
            raise InputError(f'a game of the kind "{kind}" needs "{name}".')
        return document[name]

    def entries(name: str) -> list[Row]:
        return [(f"entry {number}", *row) for number, row in enumerate(rows_of(document, name), 1)]

    def roster() -> Roster:
        return Roster(field("players") if players is None else players)

    match kind:
        case "table":
            return from_rows(entries("values"), players, "binary")
        case "dividends":
            return dividends_from_rows(entries("dividends"), players, "binary")
        case "symmetric":
            return symmetric(field("values_by_size"), players)
        case "weighted-voting":
            return weighted_voting(field("quota"), field("weights"), players)
        case "airport":
            return airport(field("costs"), players)
        case "glove":
            return glove_game(listed("left", field("left")), listed("right", field("right")), players)
        case "generic":
            return generic(roster().labels, document.get("name", "F"))
        case "indicator":
            return IndicatorGame(roster(), roster().mask(field("coalition")))
        case "sum" if not in_sum:
            parts = [
                (_game(part, players, in_sum=True), part.get("factor", 1)) for part in listed("parts", field("parts"))
            ]
            if not parts:
                raise InputError('"parts" is empty.')
            return Combination((form_at("factor", factor), game) for game, factor in parts)
    kinds = ", ".join(name for name in _FIELDS if name != "sum" or not in_sum)
    raise InputError(f'"kind" is {brief(kind)}, and must be one of {kinds}.')


def values_document(result: Interactions, digits: int | None = None, write: Writer = as_text) -> JsonObject:
    rows = []
    for coalition in result.masks():
        value = result.at(coalition)
        row: JsonObject = {"coalition": result.roster.members(coalition), "value": write(value)}
        if digits:
            row["decimal"] = decimal_text(export(value), digits)
        rows.append(row)
    body: JsonObject = {"index": result.index, "order": result.order, "players": list(result.players)}
    if result.is_partial:
        body["partial"] = True
    return stamped("values", {**body, "values": rows})


def read_values(document: JsonObject) -> Interactions:
    require_version(document, "values")
    if not isinstance(document.get("index"), str) or not isinstance(document.get("players"), list):
        raise InputError('a result needs an "index" and a list of "players".')
    roster = Roster(document["players"])
    order = roster.order(document.get("order"))
    values: dict[int, LinearForm] = {}
    for members, value in rows_of(document, "values"):
        if (coalition := roster.mask(members)) in values:
            raise InputError(f"{roster.text(coalition)} has two values.")
        values[coalition] = form_at(f"coalition {roster.text(coalition)}", value)
    if document.get("partial") is not True and len(values) < count_up_to(roster.n, order):
        missing = next(coalition for coalition in up_to(roster.n, order) if coalition not in values)
        raise InputError(f"there is no value for {roster.text(missing)}.")
    return Interactions(document["index"], order, roster, values.__getitem__, chosen=list(values))
