"""Checking all that a backend said of a model, in one call: every row and every class."""

import heapq
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from symbolic_st import limits, progress
from symbolic_st.errors import InputError, brief, counted
from symbolic_st.exact.layers import Array
from symbolic_st.games.coalitions import Roster, count_up_to
from symbolic_st.indices.index import Index
from symbolic_st.models.inputs import Groups, read_rows
from symbolic_st.oracle.comparison import Measured, reference_for
from symbolic_st.oracle.diagnosis import TRYING
from symbolic_st.oracle.judgement import VERDICTS, Diagnosis, Entry, ModelJudgement
from symbolic_st.oracle.judging import (
    JUDGING,
    WORST_ENTRIES,
    Doubt,
    JudgedRow,
    badness,
    diagnosed,
    entry,
    judge_rows,
    summed_up,
)
from symbolic_st.oracle.model_games import ModelGames, RowGames
from symbolic_st.oracle.options import CheckOptions, check_options
from symbolic_st.oracle.reading.names import OnDemand, OutputRow
from symbolic_st.oracle.reading.results import read_all, remarks, reported_by_class, stated_index, stated_order
from symbolic_st.oracle.screening import (
    FINDINGS,
    INCONCLUSIVE,
    ROUNDING,
    UNSETTLED,
    WRONG,
    Screened,
    screened,
    shared_by,
)

_DIAGNOSED_IN_FULL, _DIAGNOSED_SAMPLE = 40, 3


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
    offset: Any = None,
) -> ModelJudgement:
    """Compare a backend's explanations of a model with the exact values, for every row of X and every class.

    Each row of X has a game of its own. For a tree model that is the game of `from_trees`. For any other model, or a
    function such as `model.predict_proba`, it is the game of `from_model`, which needs a `background`.

    `result` is anything that `check` reads. It is refused unless it covers all rows and classes; to judge one class
    alone, name it with `output`. `precision`, `tolerance` and `conventions` are as in `check`. `weights`, `link` and
    `groups` are as in `from_model`, and a link needs a function that returns probabilities. `offset` has a
    number for each row, as in `from_trees`. Many rows of a tree model are judged in floats with a proven bound on their
    error, and exactly where that does not settle the verdict. An `executor` does the exact work in parallel.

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
    classes = len(of_model.judged)
    games = RowGames(of_model, table, range(len(table) * classes), of_model.offsets(offset, table))
    roster, setup, notes = of_model.described(table.row(0))
    order = options.index.order_for(roster, stated_order(source, order))
    limits.require(count_up_to(roster.n, order), limits.OUTPUT_TERMS, "coalitions to compare")

    def by_class(order: int, conventions: frozenset[str]) -> list[Sequence[OutputRow]]:
        columns = None if setup is None else setup.grouped_columns
        return read_all(
            source, table, roster, of_model.outputs, replace(options, conventions=conventions), order, columns
        )

    with progress.progress_bars({JUDGING, TRYING}):
        outcome = _Outcome(games, by_class(order, options.conventions), options, order, executor)
        diagnoses = outcome.diagnoses(by_class)
    whole = summed_up(outcome.judged_rows(), options, order, outcome.worst(roster), diagnoses)
    left_out = [f"the classes other than {options.output}"] if classes < of_model.outputs else []
    verdicts = outcome.findings["verdict"].reshape(-1, classes).max(axis=1)
    if of_model.trees and len(table) > WORST_ENTRIES and 0 < np.count_nonzero(verdicts == WRONG) < len(table):
        notes[:0] = filter(None, [shared_by(of_model.trees[of_model.judged[0]], table, verdicts == WRONG)])
    whole = replace(
        whole,
        not_compared=(*left_out, *whole.not_compared),
        notes=(*notes, *whole.notes, *remarks(source, options.index, order)),
    )
    return ModelJudgement(
        **vars(whole),
        rows=len(table),
        outputs=tuple(output for output in of_model.judged if output is not None),
        failed_rows=tuple(np.flatnonzero(verdicts == WRONG).tolist()),
        inconclusive_rows=tuple(np.flatnonzero(verdicts == INCONCLUSIVE).tolist()),
    )


def _chosen(by_class: list[Sequence[OutputRow]], numbers: Sequence[int]) -> Sequence[OutputRow]:
    """The rows of some games, by the numbers of `RowGames`."""
    return OnDemand(len(numbers), lambda key: by_class[numbers[key] % len(by_class)][numbers[key] // len(by_class)])


class _Outcome:
    """What was found of each game: by floats where they settle it, and otherwise exactly."""

    def __init__(
        self,
        games: RowGames,
        by_class: list[Sequence[OutputRow]],
        options: CheckOptions,
        order: int,
        executor: Executor | None,
    ) -> None:
        self._games, self._by_class, self._options, self._order, self._executor = (
            games,
            by_class,
            options,
            order,
            executor,
        )
        self._exactly: dict[int, JudgedRow] = {}
        self.findings = np.zeros(len(games), FINDINGS)
        self.findings["verdict"] = UNSETTLED
        # Floats take about as long as the backend did, so only the exact work is under the clock.
        self._screens = self._screened() if len(games.table) > WORST_ENTRIES else []
        with progress.job(f"Judging {counted(len(games.table), 'row')}", "Give fewer rows."):
            self._judge(np.flatnonzero(self.findings["verdict"] == UNSETTLED))
            self._worst_settled = self._measure_the_worst()
            is_exact = all(row.verdict == "exact" for row in self._exactly.values())
            if is_exact and not any(m.error for m in self._worst_settled.values()):  # Floats cannot show that all are.
                self._judge(np.flatnonzero(self.findings["verdict"] == ROUNDING))

    def _measure_the_worst(self) -> dict[int, Measured]:
        """The worst cell of each of the worst rows that floats have settled."""
        by_row = self.findings["badness"].copy()
        by_row[list(self._exactly)] = -1
        by_row, measured = by_row.reshape(len(self._games.table), -1), {}
        for row in np.argsort(-by_row.max(axis=1), kind="stable")[:WORST_ENTRIES].tolist():
            if (number := row * by_row.shape[1] + int(by_row[row].argmax())) not in self._exactly:
                cell = _chosen(self._by_class, [number])[0].cells[self.findings["worst"][number]]
                game = self._games.game(number, about=cell.coalition.bit_length() - 1 if cell.coalition else None)
                reference = reference_for(game, self._options, self._order)
                reference.known_spread = Fraction(self.findings["spread"][number])
                measured[number] = reference.measure(cell, self._options.index, self._order)
        return measured

    def _screened(self) -> list[Screened]:
        games, screens = self._games, []
        for position, trees in enumerate(games.model.trees.values()):
            offsets = None if games.offsets is None else games.offsets[:, position]
            screen = screened(trees, games.table, self._by_class[position], offsets, self._options, self._order)
            if screen is None:
                return []
            screens.append(screen)
        for position, screen in enumerate(screens):
            self.findings[position :: len(screens)] = screen.findings
        games.model.is_routing_checked = bool(screens)
        return screens

    def _judge(self, numbers: Array) -> None:
        games = replace(self._games, numbers=numbers.tolist())
        judged = judge_rows(games, _chosen(self._by_class, games.numbers), self._options, self._order, self._executor)
        self._exactly.update(zip(games.numbers, judged, strict=True))
        self.findings["verdict"][numbers] = [VERDICTS.index(row.verdict) for row in judged]

    def judged_rows(self) -> list[JudgedRow]:
        """Those that were judged exactly, and for each class one that sums the others up."""
        rows, is_left = [row for _, row in sorted(self._exactly.items())], np.ones(len(self._games), bool)
        is_left[list(self._exactly)] = False
        for position, (_, template) in enumerate(self._screens):
            own = slice(position, None, len(self._screens))
            if len(found := self.findings[own][is_left[own]]):
                in_doubt, untested = found[found["verdict"] == INCONCLUSIVE], int(found["untested"].sum())
                doubt = Doubt(Fraction(in_doubt["doubt"].max(initial=0)), bool(in_doubt["is_unusual"].any()), False)
                summary = JudgedRow(
                    verdict=VERDICTS[found["verdict"].max()],
                    compared=len(found) * len(template.cells) - untested,
                    untested=untested,
                    failed=int(found["failed"].sum()),
                    doubt=doubt if len(in_doubt) else None,
                    worst=[],
                    all_zero=False,
                    problems=[],
                    not_compared=template.not_compared,
                    notes=template.notes,
                )
                rows.append(summary)
        return rows

    def worst(self, roster: Roster) -> list[Entry]:
        """The worst value, in any class, of each of the worst rows."""
        by_row: dict[int, list[tuple[int, Measured, int | None]]] = {}
        of_games = self._worst_settled | {number: row.worst[0] for number, row in self._exactly.items() if row.worst}
        for number, m in sorted(of_games.items()):
            row, output = self._games.place(number)
            by_row.setdefault(row, []).append((row, m, output))
        candidates = [max(found, key=lambda each: badness(each[1])) for found in by_row.values()]
        worst = heapq.nlargest(WORST_ENTRIES, candidates, key=lambda each: badness(each[1]))
        return [entry(roster, *found) for found in worst]

    def diagnoses(self, by_class: Callable[[int, frozenset[str]], list[Sequence[OutputRow]]]) -> list[Diagnosis]:
        """Each is tested on exact values. Of many rows that floats have judged, it is tested on a few, and says so."""
        verdicts, numbers = self.findings["verdict"], self._games.numbers
        if (worst := verdicts.max()) < INCONCLUSIVE:
            return []
        if self._screens and len(numbers) > _DIAGNOSED_IN_FULL:
            failing = (verdicts >= INCONCLUSIVE).reshape(len(self._games.table), -1).any(axis=1)
            if 2 * np.count_nonzero(failing) < failing.size:  # Then the fault lies in those rows, and not in the whole.
                return []
            kinds = np.flatnonzero(verdicts == worst), np.flatnonzero(verdicts != worst)
            numbers = sorted(number for each in kinds for number in each[:_DIAGNOSED_SAMPLE].tolist())
        self._judge(np.array([number for number in numbers if number not in self._exactly], dtype=int))
        games, judged = replace(self._games, numbers=numbers), [self._exactly[number] for number in numbers]
        key, found = diagnosed(
            games, lambda *how: _chosen(by_class(*how), numbers), judged, self._options, self._order, games.table
        )
        row, output = games.place(key)
        where = f"Row {row}" if output is None else f"Row {row}, class {output}"
        if len(numbers) < len(self._games):
            where += f", and {len(numbers) - 1} more that were tried"
        return [replace(diagnosis, text=f"{where}: {diagnosis.text}") for diagnosis in found]
