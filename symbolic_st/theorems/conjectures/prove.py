"""A user's own identity, for every game with n players."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import chain
from typing import Any

from symbolic_st import limits, progress
from symbolic_st.errors import InputError, brief
from symbolic_st.exact.convert import one_or_many
from symbolic_st.exact.form import Form
from symbolic_st.games.compact.dividends import DividendGame
from symbolic_st.games.game import Game
from symbolic_st.games.generic_game import generic
from symbolic_st.theorems import runner
from symbolic_st.theorems.claim import Case, Claim, Route
from symbolic_st.theorems.conjectures.counterexamples import search, trial_games
from symbolic_st.theorems.conjectures.replay import DOES_NOT_REPEAT, Traced
from symbolic_st.theorems.tally import Dividends, Equations, Tally, equal
from symbolic_st.theorems.verdict import Report

_SHAPES = "The identity must return a pair (left, right) of values or of mappings, or a list of such pairs"


def prove(identity: Callable[[Game], Any], n: int | Iterable[int], *, name: str = "identity") -> Report:
    """Decide whether two expressions in a game F are equal for every game with n players, or with each n of a range.

    `identity(F)` returns `(left, right)`, or a list of such pairs. It is run once on opaque values, which take
    + - * / ** but raise if they are compared, tested, hashed or turned into floats. It is then replayed on games of
    numbers. A function that looks at a value can be refuted, but never proved. One that gives other answers when it is
    called again is neither.

    >>> from symbolic_st import delta
    >>> prove(lambda F: (delta(F, {1, 2}, at={3}) - delta(F, {1, 2}), delta(F, {1, 2, 3})), n=4).verdict
    'proved'
    >>> prove(lambda F: (F[1, 2], F[1] + F[2] - F[()]), n=3).witness.description
    'the unanimity game of {1, 2}'
    """
    if not callable(identity):
        raise InputError(f"identity={brief(identity)} must be a function of a game.")
    route = Route("opaque values", partial(_check, identity), unit="pairs")
    claim = Claim(str(name), ("left", "right"), (route,), uses_order=False)
    jobs = []
    for players in one_or_many(n):
        game = generic(players)
        limits.require(game.n, limits.CONJECTURE_PLAYERS, "players for a user's identity")
        jobs.append(runner.plan(claim, Case(game, 1)))
    if not jobs:
        raise InputError("n= holds no number of players.")
    return Report(runner.run(jobs))


def _check(identity: Callable[[Game], Any], case: Case, tally: Tally) -> None:
    roster = case.game.roster
    traced = Traced(lambda game: _sides(identity(game)), roster, identity)
    on_symbols = [equal(left, right) for left, right in _pairs(traced.outputs or [])]
    tally.compared += len(on_symbols)
    doubts = [traced.doubt]
    replayed = 0

    def equations_on(game: Dividends) -> list[Equations]:
        nonlocal replayed
        outputs, doubt = traced.replay(game)
        doubts.append(doubt)
        pairs = _pairs(outputs or [])
        if pairs:
            replayed += 1
        return [
            Equations(game, f"pair {number}" if len(pairs) > 1 else "the value", [0], [left], [right])
            for number, (left, right) in enumerate(pairs, 1)
        ]

    looks_true = bool(on_symbols) and all(on_symbols) and not traced.doubt
    games = list(trial_games(roster.n, not looks_true or roster.n <= limits.Effort.PLAYERS_REPLAYED_IN_FULL))
    search(tally, progress.track(games, len(games), "replays"), equations_on)
    if not traced.repeats(tally.failing_game):
        tally.withdraw(DOES_NOT_REPEAT)
        return
    if tally.witness:
        return
    if traced.outputs is None and not replayed:
        traced.program(DividendGame(roster, games[-1]))  # If it fails on every game, the user needs to see how.
    if not on_symbols:
        doubts.append("the function returned nothing to compare")
    elif not all(on_symbols):
        doubts.append("the sides cannot be shown to be equal")
    if doubt := next(filter(None, doubts), None):
        tally.doubt = f"{doubt}; no counterexample among {replayed} games"
    tally.note = f"replayed on {replayed} games"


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
