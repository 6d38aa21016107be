"""Our own JSON, for games and for results. docs/formats.md describes it."""

import re
from collections.abc import Callable
from typing import Any

from symbolic_st import limits
from symbolic_st.errors import InputError, brief
from symbolic_st.exact.convert import export, form_at
from symbolic_st.exact.form import Form
from symbolic_st.exact.parse import parse
from symbolic_st.exact.text import decimal_text, exact_text, rational_text
from symbolic_st.formats.files import JsonObject, require_version, rows_of, stamped
from symbolic_st.games.coalitions import count_up_to, up_to
from symbolic_st.games.combination import Combination
from symbolic_st.games.compact.airport import AirportGame, airport
from symbolic_st.games.compact.base import listed
from symbolic_st.games.compact.by_counts import CountGame, glove_game, symmetric
from symbolic_st.games.compact.dividends import DividendGame, dividends_from_rows
from symbolic_st.games.compact.indicator import IndicatorGame
from symbolic_st.games.compact.voting import VotingGame, weighted_voting
from symbolic_st.games.game import Game
from symbolic_st.games.generic_game import GenericGame, generic
from symbolic_st.games.roster import Roster
from symbolic_st.games.table import Row, from_rows
from symbolic_st.indices.result import Interactions

Writer = Callable[[Form], str]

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


def as_text(form: Form) -> str:
    return exact_text(export(form))


def as_lasting_text(form: Form, in_decimals: bool = False) -> str:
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
        return {"kind": "airport", "costs": [write(Form.of(cost)) for cost in game.costs]}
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
    values: dict[int, Form] = {}
    for members, value in rows_of(document, "values"):
        if (coalition := roster.mask(members)) in values:
            raise InputError(f"{roster.text(coalition)} has two values.")
        values[coalition] = form_at(f"coalition {roster.text(coalition)}", value)
    if document.get("partial") is not True and len(values) < count_up_to(roster.n, order):
        missing = next(coalition for coalition in up_to(roster.n, order) if coalition not in values)
        raise InputError(f"there is no value for {roster.text(missing)}.")
    return Interactions(document["index"], order, roster, values.__getitem__, chosen=list(values))
