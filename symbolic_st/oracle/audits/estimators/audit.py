"""Whether an estimator converges to the right values.

A first pass over rising budgets only picks suspects. Each is then tested on fresh seeds, so that picking it does not
count as evidence.
"""

import math
import random
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from numbers import Real

import numpy as np

from symbolic_st import limits
from symbolic_st.errors import InputError, brief
from symbolic_st.exact.convert import whole_number
from symbolic_st.exact.layers import Array
from symbolic_st.games.coalitions import everyone, mask_of
from symbolic_st.indices.index import Index
from symbolic_st.oracle.audits.estimators import runs
from symbolic_st.oracle.audits.estimators.expectation import Estimator, require_estimator
from symbolic_st.oracle.audits.estimators.runs import Errors, Experiment, NoEstimate, SampledGame
from symbolic_st.oracle.audits.games.probes import dividends_of
from symbolic_st.oracle.audits.isolation import printing_to_stderr
from symbolic_st.oracle.audits.probe import checked_orders
from symbolic_st.oracle.judgement import BudgetRow, EstimatorAudit, EstimatorVerdict
from symbolic_st.oracle.options import check_options

_GROWTH = 16  # Over this growth of the budget, sampling error falls to a quarter. An error stays if half is left.
_ROUNDS = 3  # In which a suspect is tested, each with twice the seeds of the last.
_SUSPICIOUS = 0.005  # How unlikely a mean error must be to get a test.
_WORTH_SAYING = 0.1  # A larger bound on the bias says too little for `consistent`.
_RUNS_FOR_A_BOUND = 8  # At most, as a multiple of `seeds`.
_USUAL_BUDGET = 4096
_LARGE_SIZES = (12, 20)
_ONE_OUTCOME = (
    "The result is the same for every seed, as from a generator of the estimator's own with a fixed seed. One outcome "
    "cannot tell bias from chance: let the estimator draw from `rng`."
)


def audit_estimator(
    estimator: Estimator,
    index: str | Index,
    *,
    order: int | Iterable[int] | None = None,
    min_players: int = 1,
    max_players: int = 20,
    max_budget: int | None = None,
    seeds: int = 32,
    seed: int = 0,
    false_alarm_rate: float = 0.001,
    tolerance: float = 1e-4,
    conventions: str | Iterable[str] = (),
    timeout: float = 30,
) -> EstimatorAudit:
    """Run `estimator(value_function, n, order, budget, rng)` at rising budgets, with many seeds, on a few games.

    The budget is the number of coalitions that the estimator may evaluate, and `rng` is a NumPy `Generator`. The
    verdict is `wrong` if an error does not shrink as the budget grows to `max_budget`, and `consistent` if the errors
    shrink and any remaining bias is small. Otherwise it is `inconclusive`. The tests are statistical, at the level
    `false_alarm_rate`; docs/estimators.md has the rates that were measured.

    Errors are measured as fractions of the range of the game's values, and those below `tolerance` are ignored.
    `order` is 2 by default, or 1 for an index of single players. The games have from `min_players` to `max_players`
    players. `max_budget` is 4,096 up to order 2 and four times larger with each further order, or up to four times
    that on a large game. `seeds` is the number of runs for each game and budget, and `seed` fixes them all.
    """
    require_estimator(estimator)
    for name, number, most in (
        ("false_alarm_rate", false_alarm_rate, 0.5),
        ("tolerance", tolerance, 1),
        ("timeout", timeout, 10**6),
    ):
        if not isinstance(number, Real) or not 0 < number < most:
            raise InputError(f"{name}={brief(number)} must be a number above 0 and below {most}.")
    options = check_options(index, "float64", None, conventions)
    if options.index.players:
        raise InputError(
            f"This {options.index.name} is defined for one fixed set of players, and audit_estimator plays games of "
            "several sizes. To test the estimator for bias, use audit(expectation(estimator, budget), index)."
        )
    most = whole_number("max_players", max_players, 1, limits.ESTIMATOR_PLAYERS)
    least = whole_number("min_players", min_players, 1, most, "max_players")
    if order is None:
        order = 2 if options.index.takes(2) and most > 1 else 1
    orders = checked_orders(options.index, order, min(limits.ESTIMATOR_ORDER, most))
    stated = None if max_budget is None else whole_number("max_budget", max_budget, _GROWTH)
    seeds, seed = whole_number("seeds", seeds, 8), whole_number("seed", seed, 0)
    experiments, left_out = [], []
    for k, game in [(each, game) for each in orders for game in _games(each, least, most)]:
        usual, needed = _USUAL_BUDGET * 4 ** max(max(orders) - 2, 0), _GROWTH * _one_sample(game.n, k)
        top = stated or min(max(usual, 1 << (needed - 1).bit_length()), 4 * usual)
        if top >= needed:
            experiments.append(Experiment(estimator, game, k, top, options, seed, timeout))
        else:
            left_out.append(f"the game '{game.name}' at order {k}, which needs a max_budget of {needed:,}")
    study = _Study(seeds, tolerance, false_alarm_rate, experiments, left_out)
    with printing_to_stderr():
        study.run()
    not_compared = ["∅", *study.left_out, *(text for experiment in experiments for text in experiment.not_compared)]
    return EstimatorAudit(
        verdict=study.verdict,
        index=options.index.name,
        reasons=tuple(study.faults or study.doubts),
        bias_bound=study.bound if study.verdict == "consistent" else None,
        false_alarm_rate=false_alarm_rate,
        rows=tuple(study.rows),
        not_compared=tuple(dict.fromkeys(not_compared)),
    )


def _one_sample(n: int, order: int) -> int:
    """A budget with which each value can be sampled once. Below it, a right estimator's error need not fall."""
    return n + 1 if order == 1 else math.comb(n, order) << order


def _games(order: int, least: int, most: int) -> Iterator[SampledGame]:
    """A high degree shows a wrong weight, a nearly additive game has little noise, and a dense one has no symmetry.

    The large games have no null player, and interactions among their first players and among their last.
    """
    n, chance = min(max(3, order + 1), most), random.Random(0)
    slopes = {1 << player: 4 * (player + 1) for player in range(n)}
    dense = dividends_of([chance.randint(-9, 9) for _ in range(4 << n)])
    small = [
        SampledGame(f"AND of {n}", n, {everyone(n): 1}),
        SampledGame(f"nearly additive, {n + 1} players", n + 1, {0: 5, **slopes, everyone(order) | 1 << n - 1: 3}),
        SampledGame(f"dense, {n + 2} players", n + 2, dense),
    ]
    yield from (game for game in small if least <= game.n <= most)
    for size in sorted({min(max(size, least), most) for size in (*_LARGE_SIZES, most)} - set(range(n + 3))):
        dividends = {1 << player: 1 + player % 3 for player in range(size)}
        dividends |= {mask_of([player, player + 1]): 2 for player in range(0, size - 1, 3)}
        dividends |= {mask_of([0, size // 2, size - 1]): 6, everyone(order + 1) << size - order - 1: 4}
        yield SampledGame(f"sparse, {size} players", size, dividends, is_large=True)


@dataclass
class _Study:
    seeds: int
    floor: float
    rate: float
    experiments: list[Experiment]
    left_out: list[str]
    rows: list[BudgetRow] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    bound: float = 0
    _passes: dict[Experiment, dict[int, Errors]] = field(default_factory=dict)
    """The first runs at each budget, on the games on which none that counts has failed."""

    @property
    def verdict(self) -> EstimatorVerdict:
        if self.faults:
            return "wrong"
        return "inconclusive" if self.doubts else "consistent"

    def run(self) -> None:
        """The small games come first, so that a fault on one spares the work of the others."""
        if not self.experiments:
            self.doubts.append("max_budget is too small to show an error falling on any of the games.")
        waiting = []
        for experiment in self.experiments:
            with self._noting_a_failure(experiment):
                self._passes[experiment] = self._first_pass(experiment)
                waiting.append(experiment)
            while waiting and not self.faults and not self._ignores_the_seed():
                with self._noting_a_failure(waiting[0]):
                    self._judge(waiting.pop(0))
            if self.faults:
                return
        if waiting:
            self._judge_one_outcome()
        if self.verdict == "consistent":
            self._bound_the_bias()

    @contextmanager
    def _noting_a_failure(self, experiment: Experiment) -> Iterator[None]:
        try:
            yield
        except NoEstimate as error:
            self.doubts.append(f"On the game '{experiment.name}', a run failed: {error}")

    def _first_pass(self, experiment: Experiment) -> dict[int, Errors]:
        """A budget that is far too small for the estimator may fail. The two that are compared may not."""
        passes = {}
        for budget in (experiment.top >> shift for shift in (8, 6, 4, 2, 0)):
            try:
                if budget > experiment.game.n:
                    passes[budget] = errors = experiment.errors(budget, self.seeds)
                    error, bias = np.sqrt((errors.table**2).mean()), np.abs(errors.table.mean(axis=0)).max()
                    measures = self.seeds, float(error), float(bias), errors.most_calls
                    self.rows.append(BudgetRow(experiment.name, experiment.order, budget, *measures))
            except NoEstimate as failure:
                if budget >= experiment.top // _GROWTH:
                    raise
                self.left_out.append(f"the budget {budget}, at which a run failed: {failure}")
        return passes

    def _ignores_the_seed(self) -> bool:
        return all(_are_alike(errors.table) for passes in self._passes.values() for errors in passes.values())

    def _judge_one_outcome(self) -> None:
        """Runs that are all alike are one sample. That shows a fault only if no budget changes it."""
        for experiment, passes in self._passes.items():
            compared = np.vstack(
                [errors.table for budget, errors in passes.items() if budget >= experiment.top // _GROWTH]
            )
            if (error := np.abs(compared[-1]).max()) <= self.floor:
                continue
            if _are_alike(compared):
                return self._accuse(
                    experiment,
                    f"On the game '{experiment.name}', at order {experiment.order}, a value is off by {error:.3g} of "
                    f"the game's range, with every seed and every budget up to {experiment.top:,}.",
                )
            self.doubts.append(
                f"On the game '{experiment.name}' a value is off by {error:.3g} of its range. {_ONE_OUTCOME}"
            )
            return None
        return None

    def _accuse(self, experiment: Experiment, fault: str) -> None:
        """An estimator that lists the coalitions of a small game becomes exact on any game in the end."""
        covered = (passes[each.top] for each, passes in self._passes.items() if not each.game.is_large)
        errors, low = [errors.sizes.max() for errors in covered], experiment.top // _GROWTH
        if experiment.top < 1 << experiment.game.n and errors and max(errors) <= self.floor:
            self.doubts.append(
                "The estimator is exact where its budget covers every coalition, so it converges in the end. But while "
                f"it samples, an error stays. {fault}"
            )
        elif experiment.top < _USUAL_BUDGET and self._passes[experiment][low].most_calls > low:
            self.doubts.append(f"{fault} But the budget {low:,} is less than the estimator needs. Raise max_budget.")
        else:
            self.faults.append(fault)

    def _judge(self, experiment: Experiment) -> None:
        low, high = (self._passes[experiment][budget] for budget in (experiment.top // _GROWTH, experiment.top))
        columns = list(high.table.T)
        excess = [abs(c.mean()) - self.floor - runs.margin(_SUSPICIOUS, [c]) for c in columns]
        place = int(np.argmax(excess))
        sign = np.sign(columns[place].mean())
        if excess[place] > 0:
            value = f"I({experiment.roster.text(experiment.coalitions[place])})"
            wording = f"{value} is too {'high' if sign > 0 else 'low'} by"
            if self._stays(experiment, wording, lambda errors: sign * errors.table[:, place], is_one_value=True):
                return
        if high.sizes.mean() > max(self.floor, low.sizes.mean() / 2):
            self._stays(experiment, "the values are off by", lambda errors: errors.sizes, is_one_value=False)

    def _stays(
        self, experiment: Experiment, wording: str, measure: Callable[[Errors], Array], is_one_value: bool
    ) -> bool:
        """Test a suspect on fresh seeds. The rate is shared among the games, the two suspects and the rounds.

        On a large game, an unbiased estimator can owe much of its mean to coalitions that hardly any run draws. So
        there a fault needs a value that every single run misses on the same side.
        """
        earlier, later, top = np.zeros(0), np.zeros(0), experiment.top
        for seeds in (self.seeds << doubling for doubling in range(1, _ROUNDS + 1)):
            earlier = np.append(earlier, measure(experiment.errors(top // _GROWTH, 8 * seeds)))
            later = np.append(later, measure(experiment.errors(top, seeds)))
            if runs.stays(earlier, later, self.floor, self.rate / len(self.experiments) / 2 / _ROUNDS):
                fault = (
                    f"On the game '{experiment.name}', at order {experiment.order}, {wording} {later.mean():.3g} "
                    f"of the game's range at the budget {top:,}, "
                    f"and by {earlier.mean():.3g} at the budget {top // _GROWTH:,}."
                )
                has_fallen = earlier.mean() - later.mean() > runs.margin(_SUSPICIOUS, [later, earlier])
                if top < _USUAL_BUDGET and has_fallen:
                    self.doubts.append(f"{fault} That error falls, but slowly at these budgets. Raise max_budget.")
                elif not experiment.game.is_large or (is_one_value and later.min() > self.floor):
                    self._accuse(experiment, fault)
                else:
                    self.doubts.append(
                        f"{fault} Rare runs with a large weight could make up for that. Raise max_budget."
                    )
                return True
            is_gone = later.mean() - runs.margin(0.05, [later]) <= self.floor
            falls = earlier.mean() / 2 - later.mean() > runs.margin(0.05, [later, earlier / 2])
            if is_gone or falls:
                return False
        self.doubts.append(
            f"On the game '{experiment.name}', {wording} {later.mean():.3g} of the game's range. The runs do not show "
            "whether that error shrinks as the budget grows. Raise max_budget or seeds."
        )
        return False

    def _bound_the_bias(self) -> None:
        """The mean error, its margin, and what failures that are too rare to have been seen could add.

        Such a failure is taken to be no worse than a result of zeros, or than the worst error in any run. The bound is
        too small only if it is so for the value with the largest bias, so the rate is not shared among the values.
        """
        tables = {experiment: passes[experiment.top].table for experiment, passes in self._passes.items()}
        for experiment, table in tables.items():
            more = min(math.ceil(2 * _RUNS_FOR_A_BOUND * experiment.largest_value), _RUNS_FOR_A_BOUND) - 1
            with self._noting_a_failure(experiment):
                if more > 0:
                    tables[experiment] = np.vstack([table, experiment.errors(experiment.top, more * self.seeds).table])
        worst = max(float(np.abs(table).max()) for table in tables.values())
        for experiment, table in tables.items():
            seen = max(abs(float(column.mean())) + runs.margin(self.rate, [column]) for column in table.T)
            unseen = max(worst, experiment.largest_value) * -math.log(self.rate) / len(table)
            self.bound = max(self.bound, self.floor, seen + unseen)
            if seen + unseen > max(_WORTH_SAYING, self.floor):
                self.doubts.append(
                    f"On the game '{experiment.name}', there is too much noise to bound the bias. "
                    "Raise max_budget or seeds."
                )


def _are_alike(errors: Array) -> bool:
    return bool(np.ptp(errors, axis=0).max() <= 1e-12 * max(1, np.abs(errors).max()))
