"""Checking all that a backend said of a model, in one call."""

import heapq
import math
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

from symbolic_st import forecast, limits, progress
from symbolic_st.bars import progress_bars
from symbolic_st.errors import InputError, brief, counted
from symbolic_st.games.coalitions import count_up_to
from symbolic_st.games.data import Table
from symbolic_st.games.game import Game
from symbolic_st.games.roster import Roster
from symbolic_st.indices.index import Index
from symbolic_st.models.inputs import Groups, read_rows
from symbolic_st.oracle.judging.comparison import reference_for
from symbolic_st.oracle.judging.diagnosis import diagnose
from symbolic_st.oracle.judging.near_games import setup_of
from symbolic_st.oracle.judging.row_verdict import measure_row
from symbolic_st.oracle.judging.terms import Terms, terms_of
from symbolic_st.oracle.judging.trial import TRYING, Trial, WrongRow
from symbolic_st.oracle.judging.verdict import JudgedRow, badness, entry, summed_up
from symbolic_st.oracle.models.batches import RowBatch, judge_batch
from symbolic_st.oracle.models.covering import read_all, reported_by_class
from symbolic_st.oracle.models.games import ModelGames
from symbolic_st.oracle.reading.rows import OutputRow
from symbolic_st.oracle.reading.statements import remarks, stated_index, stated_order
from symbolic_st.oracle.results import Diagnosis, Entry, ModelJudgement, worst_of

_JUDGING = "judging rows"
_SECONDS_PER_VALUE = 2e-4  # To read it and compare it. A matrix holds each pair twice.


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
    terms = terms_of(stated_index(source, index), precision, tolerance, conventions, output)
    games = ModelGames(model, background, table.row(0), terms.output, weights, link, groups)
    first = games.game(table.row(0), 0, games.judged[0])
    roster, notes = first.roster, [games.description(first), *first.notes]
    order = terms.index.order_for(roster, stated_order(source, order))
    _require_time(games, first, len(table), order)
    columns = setup.grouped_columns if (setup := setup_of(first)) else None
    del first
    rows = read_all(source, table, roster, games.outputs, terms, order, columns)
    with progress_bars({_JUDGING, TRYING}):
        batches = _batches(games, table, rows, terms, order, is_shared=executor is not None)
        by_row = [row for batch in progress.mapped(judge_batch, batches, executor, _JUDGING) for row in batch]
        judged = [each for row in by_row for each in row]
        diagnoses = _diagnoses(games, table, [each for row in rows for each in row], judged, terms, order)
    whole = summed_up(judged, terms, order, _worst_rows(by_row, roster, games.judged), diagnoses)
    left_out = [f"the classes other than {terms.output}"] if len(games.judged) < games.outputs else []
    whole = replace(
        whole,
        not_compared=(*left_out, *whole.not_compared),
        notes=(*notes, *whole.notes, *remarks(source, terms.index, order)),
    )
    verdicts = [worst_of(each.verdict for each in row) for row in by_row]
    return ModelJudgement(
        **vars(whole),
        rows=len(by_row),
        outputs=tuple(output for output in games.judged if output is not None),
        failed_rows=tuple(number for number, verdict in enumerate(verdicts) if verdict == "wrong"),
        inconclusive_rows=tuple(number for number, verdict in enumerate(verdicts) if verdict == "inconclusive"),
    )


def _require_time(games: ModelGames, first: Game, rows: int, order: int) -> None:
    count = count_up_to(first.n, order)
    limits.require(count, limits.OUTPUT_TERMS, "coalitions to compare")
    each = games.building_seconds(first) + first.seconds(order, count) + count * _SECONDS_PER_VALUE
    job = f"Judging {counted(rows, 'row')} with {counted(len(games.judged), 'output')}"
    forecast.require_time(rows * len(games.judged) * each, job, "Give fewer rows.")


def _batches(
    games: ModelGames,
    table: Table,
    rows: list[tuple[OutputRow, ...]],
    terms: Terms,
    order: int,
    *,
    is_shared: bool,
) -> list[RowBatch]:
    """Another process has to read the model for each batch, so an executor gets few."""
    step = math.ceil(len(rows) / limits.Default.ROW_BATCHES) if is_shared else 1
    plain = [[replace(each, read_again=None) for each in row] for row in rows]  # A closure cannot be pickled.
    seconds = forecast.allowed_seconds()
    return [
        RowBatch(games, start, table.rows(start, start + step), plain[start : start + step], terms, order, seconds)
        for start in range(0, len(rows), step)
    ]


def _worst_rows(by_row: list[list[JudgedRow]], roster: Roster, outputs: Sequence[int | None]) -> list[Entry]:
    """The worst value, in any class, of each of the worst rows."""
    candidates = []
    for number, row in enumerate(by_row):
        of_row = [(number, m, output) for output, judged in zip(outputs, row, strict=True) for m in judged.worst]
        candidates += heapq.nlargest(1, of_row, key=lambda found: badness(found[1]))
    worst = heapq.nlargest(limits.Shown.WORST_ENTRIES, candidates, key=lambda found: badness(found[1]))
    return [entry(roster, *found) for found in worst]


def _diagnoses(
    games: ModelGames, table: Table, rows: list[OutputRow], judged: list[JudgedRow], terms: Terms, order: int
) -> list[Diagnosis]:
    """`rows` and `judged` run through the classes of one row of X, then through those of the next."""

    def place(number: int) -> tuple[int, int | None]:
        row, position = divmod(number, len(games.judged))
        return row, games.judged[position]

    def game(number: int) -> Game:
        row, output = place(number)
        return games.game(table.row(row), row, output)

    verdicts = [each.verdict for each in judged]
    in_doubt = (number for number, each in enumerate(judged) if each.doubt)
    if (number := verdicts.index("wrong") if "wrong" in verdicts else next(in_doubt, -1)) < 0:
        return []
    reference = reference_for(game(number), terms, order)
    first = WrongRow(number, reference, measure_row(reference, OutputRow(rows[number].cells), terms, order))
    row, output = place(number)
    where = f"Row {row}" if output is None else f"Row {row}, class {output}"
    found = diagnose(Trial(game, rows, verdicts, terms, order, first, table))
    return [replace(diagnosis, text=f"{where}: {diagnosis.text}") for diagnosis in found]
