"""A user's own identity, for every game with n players."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

from symbolic_st import limits, progress
from symbolic_st.errors import InputError, brief
from symbolic_st.exact.convert import export, one_or_many
from symbolic_st.exact.form import Form
from symbolic_st.exact.intervals import nonzero_at
from symbolic_st.exact.zero import is_zero
from symbolic_st.games.compact.dividends import DividendGame, describe
from symbolic_st.games.game import Game
from symbolic_st.games.roster import Roster
from symbolic_st.theorems.laws import Dividends
from symbolic_st.theorems.replay import Traced, shrunk, trace_program, trial_games
from symbolic_st.theorems.verdict import Check, Report, Witness, every_game

_SHAPES = "The identity must return a pair (left, right) of values or of mappings, or a list of such pairs"
_EVERY_UNANIMITY_GAME_UP_TO = 4


def prove(identity: Callable[[Game], Any], n: int | Iterable[int], *, name: str = "identity") -> Report:
    """Decide whether two expressions in a game F are equal for every game with n players, or with each n of a range.

    `identity(F)` returns `(left, right)`, or a list of such pairs. It is run once on opaque values, which take
    + - * / ** but raise if they are compared, tested, hashed or turned into floats. It is then replayed on games of
    numbers. A function that looks at a value can be refuted, but never proved.

    >>> from symbolic_st import delta
    >>> prove(lambda F: (delta(F, {1, 2}, at={3}) - delta(F, {1, 2}), delta(F, {1, 2, 3})), n=4).verdict
    'proved'
    >>> prove(lambda F: (F[1, 2], F[1] + F[2] - F[()]), n=3).witness.description
    'the unanimity game of {1, 2}'
    """
    if not callable(identity):
        raise InputError(f"identity={brief(identity)} must be a function of a game.")
    rosters = []
    for count in one_or_many(n):
        rosters.append(Roster(count))
        limits.require(rosters[-1].n, limits.CONJECTURE_PLAYERS, "players for a user's identity")
    if not rosters:
        raise InputError("n= holds no number of players.")
    return Report(tuple(_check(identity, roster, str(name)) for roster in rosters))


def _check(identity: Callable[[Game], Any], roster: Roster, name: str) -> Check:
    traced = trace_program(lambda game: _sides(identity(game)), roster, identity)
    answers = [is_zero(left - right) for left, right in _pairs(traced.outputs or [])]
    holds = all(answers) and bool(answers) and not traced.doubt
    check = Check(name, "undecided", roster.labels, None, every_game(roster.n), method="opaque values", unit="pairs")
    games = list(trial_games(roster.n, not holds or roster.n <= _EVERY_UNANIMITY_GAME_UP_TO))
    doubt, compared, replayed = traced.doubt, len(answers), 0
    for dividends in progress.track(games, len(games), "replays"):
        outputs, new_doubt = traced.replay(dividends)
        doubt, compared, replayed = doubt or new_doubt, compared + len(outputs or []) // 2, replayed + bool(outputs)
        if _witness(roster, dividends, outputs):
            return replace(check, verdict="refuted", compared=compared, witness=_smallest(traced, dividends))
    if traced.outputs is None and not replayed:
        traced.program(DividendGame(roster, games[-1]))  # If it fails on every game, the user needs to see how.
    if holds and not doubt:
        return replace(check, verdict="proved", compared=compared, note=f"replayed on {replayed} games")
    doubt = doubt or (
        "the sides cannot be shown to be equal" if answers else "the function returned nothing to compare"
    )
    return replace(check, compared=compared, note=f"{doubt}; no counterexample among {replayed} games")


def _smallest(traced: Traced, dividends: Dividends) -> Witness | None:
    def witness(game: Dividends) -> Witness | None:
        return _witness(traced.game.roster, game, traced.replay(game)[0])

    return witness(shrunk(dividends, lambda game: witness(game) is not None))


def _witness(roster: Roster, dividends: Dividends, outputs: list[Form] | None) -> Witness | None:
    pairs = _pairs(outputs or [])
    for number, (left, right) in enumerate(pairs, 1):
        if is_zero(left - right) is False:
            game, subject = DividendGame(roster, dividends), f"pair {number}" if len(pairs) > 1 else "the value"
            point = nonzero_at(left - right) or {}
            return Witness(game, describe(game), subject, export(left), export(right), point=point)
    return None


def _pairs(outputs: list[Form]) -> list[tuple[Form, Form]]:
    return list(zip(outputs[::2], outputs[1::2], strict=True))


def _sides(returned: Any) -> list[object]:
    """Left, right, left, right, ..."""
    if not _is_many(returned) or isinstance(returned, Mapping | set):
        raise InputError(f"{_SHAPES}; it returned a {type(returned).__name__}.")
    items = list(returned)
    if len(items) == 2 and not any(map(_is_many, items)):
        return items
    if len(items) == 2 and all(isinstance(item, Mapping) for item in items):
        if items[0].keys() != items[1].keys():
            raise InputError("The two sides are mappings with different keys.")
        return [side[key] for key in items[0] for side in items]
    if isinstance(returned, tuple) or not all(isinstance(item, tuple) and len(item) == 2 for item in items):
        raise InputError(f"{_SHAPES}. To compare two lists, return list(zip(lefts, rights)).")
    return list(chain.from_iterable(map(_sides, items)))


def _is_many(thing: object) -> bool:
    return isinstance(thing, Iterable) and not isinstance(thing, str)
