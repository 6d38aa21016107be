"""Checking a result, as users ask for it: read it, compare it, diagnose it, report."""

import heapq
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from typing import Any

from symbolic_st import limits, progress
from symbolic_st.errors import InputError, brief, counted
from symbolic_st.formats.results import reported
from symbolic_st.games.coalitions import Roster, count_up_to
from symbolic_st.games.game import Game, require_game
from symbolic_st.indices.index import Index
from symbolic_st.models.inputs import Groups, read_rows
from symbolic_st.oracle.diagnosis import TRYING
from symbolic_st.oracle.judgement import Entry, Judgement, ModelJudgement, worst_of
from symbolic_st.oracle.judging import (
    JUDGING,
    WORST_ENTRIES,
    JudgedRow,
    badness,
    diagnosed,
    entry,
    excused,
    judge,
    judge_rows,
    summed_up,
)
from symbolic_st.oracle.model_games import ModelGames, RowGames
from symbolic_st.oracle.near_games import setup_of
from symbolic_st.oracle.options import check_options
from symbolic_st.oracle.reading.names import OnDemand, OutputRow
from symbolic_st.oracle.reading.results import (
    read_all,
    read_result,
    remarks,
    reported_by_class,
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


def check_model(
    model: Any,
    X: Any,
    result: Any,
    index: str | Index | None = None,
    order: int | None = None,
    background: Any = None,
    precision: str = "float64",
    *,
    tolerance: float | str | None = None,
    conventions: str | Iterable[str] = (),
    output: int | None = None,
    weights: Any = None,
    link: str | None = None,
    groups: Groups | None = None,
    executor: Executor | None = None,
) -> ModelJudgement:
    """Compare a backend's explanations of a model with the exact values, for every row of X and every class.

    Each row of X has a game of its own. For a tree model that is the game of `from_trees`. For any other model, or a
    function such as `model.predict_proba`, it is the game of `from_model`, which needs a `background`.

    `result` is anything that `check` reads. It is refused unless it covers all rows and classes; to judge one class
    alone, name it with `output`. `precision`, `tolerance` and `conventions` are as in `check`. `weights`, `link` and
    `groups` are as in `from_model`, and a link needs a function that returns probabilities. With an `executor`, such
    as a process pool, the rows are judged in parallel.

    >>> def product(rows):
    ...     return rows[:, 0] * rows[:, 1]
    >>> judgement = check_model(product, [[1, 2], [3, 4]], [[1, 1], [6, 7]], "SV", 1, background=[[0, 0]])
    >>> judgement.verdict, judgement.failed_rows, judgement.worst[0].exact
    ('wrong', (1,), 6)
    """
    if executor is not None and not hasattr(executor, "submit"):
        raise InputError(f"executor={brief(executor)} must have a `submit` method, like a pool of concurrent.futures.")
    table, source = read_rows("X", X), reported_by_class(result)
    if 0 in table.shape:
        raise InputError("X has no rows, so there is nothing to judge.")
    options = check_options(stated_index(source, index), precision, tolerance, conventions, output)
    of_model = ModelGames(model, background, table.row(0), options.output, weights, link, groups)
    outputs = of_model.judged
    games = RowGames(of_model, table, range(len(table) * len(outputs)))
    first = games[0]
    roster, notes = first.roster, [of_model.description(first), *first.notes]
    columns = setup.grouped_columns if (setup := setup_of(first)) else None
    del first
    order = options.index.order_for(roster, stated_order(source, order))
    limits.require(count_up_to(roster.n, order), limits.OUTPUT_TERMS, "coalitions to compare")

    def read(order: int, conventions: frozenset[str]) -> Sequence[OutputRow]:
        stated = replace(options, conventions=conventions)
        by_class = read_all(source, table, roster, of_model.outputs, stated, order, columns)
        return OnDemand(len(games), lambda number: by_class[number % len(outputs)][number // len(outputs)])

    rows = read(order, options.conventions)
    with progress.progress_bars({JUDGING, TRYING}):
        with progress.job(f"Judging {counted(len(table), 'row')}", "Give fewer rows."):
            judged = judge_rows(games, rows, options, order, executor)
        number, diagnoses = diagnosed(games, read, judged, options, order, table)
    row, output = games.place(number)
    where = f"Row {row}" if output is None else f"Row {row}, class {output}"
    diagnoses = [replace(diagnosis, text=f"{where}: {diagnosis.text}") for diagnosis in diagnoses]
    by_row = [judged[start : start + len(outputs)] for start in range(0, len(judged), len(outputs))]
    whole = summed_up(judged, options, order, _worst_rows(by_row, roster, outputs), diagnoses)
    left_out = [f"the classes other than {options.output}"] if len(outputs) < of_model.outputs else []
    whole = replace(
        whole,
        not_compared=(*left_out, *whole.not_compared),
        notes=(*notes, *whole.notes, *remarks(source, options.index, order)),
    )
    verdicts = [worst_of(each.verdict for each in row) for row in by_row]
    return ModelJudgement(
        **vars(whole),
        rows=len(by_row),
        outputs=tuple(output for output in outputs if output is not None),
        failed_rows=tuple(number for number, verdict in enumerate(verdicts) if verdict == "wrong"),
        inconclusive_rows=tuple(number for number, verdict in enumerate(verdicts) if verdict == "inconclusive"),
    )


def _worst_rows(by_row: list[list[JudgedRow]], roster: Roster, outputs: Sequence[int | None]) -> list[Entry]:
    """The worst value, in any class, of each of the worst rows."""
    candidates = []
    for number, row in enumerate(by_row):
        of_row = [(number, m, output) for output, judged in zip(outputs, row, strict=True) for m in judged.worst]
        candidates += heapq.nlargest(1, of_row, key=lambda found: badness(found[1]))
    worst = heapq.nlargest(WORST_ENTRIES, candidates, key=lambda found: badness(found[1]))
    return [entry(roster, *found) for found in worst]
