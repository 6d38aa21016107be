"""Checking one result, as users ask for it: read it, compare it, diagnose it, report."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from symbolic_st.errors import InputError
from symbolic_st.formats.results import reported
from symbolic_st.games.game import Game, require_game
from symbolic_st.indices.index import Index
from symbolic_st.oracle.judgement import Judgement
from symbolic_st.oracle.judging import (
    excused,
    judge,
)
from symbolic_st.oracle.near_games import setup_of
from symbolic_st.oracle.options import check_options
from symbolic_st.oracle.reading.results import (
    read_result,
    remarks,
    stated_index,
    stated_order,
)


def check(
    game: Game | Sequence[Game],
    result: Any,
    index: str | Index | None = None,
    order: int | None = None,
    *,
    precision: str = "float64",
    tolerance: float | str | None = None,
    conventions: str | Iterable[str] = (),
    output: int | None = None,
) -> Judgement:
    """Compare a backend's result with the exact values. The verdict is exact, rounding, inconclusive or wrong.

    `result` is a mapping from coalitions to values, an array, a data frame, a backend's own object, or the name of a
    file. If it names its players, they are matched by name, and otherwise by position. If it has many rows, give a
    list with one game for each. `index` and `order` may be left out if the result says what they are.

    `precision` is that in which the backend computes: "float64", "float32" or "exact". It sets the error that is
    put down to rounding, and a larger one that is wrong. `tolerance` is one relative error in place of both.
    `conventions` names the ways in which the backend's layout differs from the usual one, and `output` chooses a
    class. docs/maintainers.md explains these options.

    >>> from symbolic_st.games import from_dividends
    >>> judgement = check(from_dividends({(1, 2, 3): 1}), {(0, 1): 0.5, (0, 2): 0.5, (1, 2): 0.5}, "STII", 2)
    >>> judgement.verdict, judgement.worst[0].exact, judgement.diagnoses[0].text
    ('wrong', 1/3, 'Every value is 3/2 times the right one.')
    """
    games: list[Any] = list(game) if isinstance(game, list | tuple) and game else [game]
    for each in games:
        require_game(each)
    if len({game.n for game in games}) > 1:
        raise InputError("The games of one result must all have the same number of players.")
    source = reported(result)
    options = check_options(stated_index(source, index), precision, tolerance, conventions, output)
    order = options.index.order_for(games[0].roster, stated_order(source, order))
    grouped = [setup.grouped_columns if (setup := setup_of(each)) else None for each in games]
    columns = grouped[0] if all(each == grouped[0] for each in grouped) else None
    rosters = [each.roster for each in games]
    read = partial(read_result, source, rosters, output=options.output, columns=columns)
    judgement = excused(judge(games, read, options, order), source.excuse)
    of_games = dict.fromkeys(note for each in games for note in each.notes)
    return replace(judgement, notes=(*of_games, *judgement.notes, *remarks(source, options.index, order)))


def assert_matches(
    game: Game | Sequence[Game],
    result: Any,
    index: str | Index | None = None,
    order: int | None = None,
    *,
    precision: str = "float64",
    tolerance: float | str | None = None,
    conventions: str | Iterable[str] = (),
    output: int | None = None,
) -> None:
    """Run `check`, and raise AssertionError with its report unless the verdict is exact or rounding."""
    __tracebackhide__ = True
    judgement = check(
        game, result, index, order, precision=precision, tolerance=tolerance, conventions=conventions, output=output
    )
    if not judgement:
        raise AssertionError(str(judgement))
