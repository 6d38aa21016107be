"""Running an estimator on one game, with many seeds, and taking its errors."""

import math
import random
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from typing import Any

import mpmath
import numpy as np

from symbolic_st import progress
from symbolic_st.errors import InputError
from symbolic_st.exact.convert import to_form
from symbolic_st.exact.form import LinearForm, Scalar
from symbolic_st.exact.layers import Array
from symbolic_st.formats.results import reported
from symbolic_st.games.coalitions import Roster
from symbolic_st.games.compact.dividends import DividendGame
from symbolic_st.oracle.audits.estimators.expectation import Estimator
from symbolic_st.oracle.audits.games.probes import coalition_rows
from symbolic_st.oracle.audits.isolation import within
from symbolic_st.oracle.comparison import Reference
from symbolic_st.oracle.options import CheckOptions
from symbolic_st.oracle.reading.results import read_result

_RANGE = 24


class NoEstimate(Exception):
    """A run failed, or gave something other than a number for each coalition."""


@dataclass(frozen=True)
class Errors:
    """One row for each seed, and one column for each coalition. The unit is the range of the game's values."""

    table: Array
    most_calls: int
    """The most coalitions that one run asked the value function about."""

    @property
    def sizes(self) -> Array:
        """The root mean square of each run's errors."""
        sizes: Array = np.sqrt((self.table**2).mean(axis=1))
        return sizes


@dataclass(frozen=True)
class SampledGame:
    name: str
    n: int
    dividends: Mapping[int, Scalar]
    is_large: bool = False
    """Then no dividend is negative."""

    def scaled(self) -> DividendGame:
        """All games get one range, so that a failure is as large on one as on another."""
        game = DividendGame(Roster(range(self.n)), {carrier: LinearForm.of(d) for carrier, d in self.dividends.items()})
        factor = Fraction(_RANGE, sum(self.dividends.values()) if self.is_large else game.spread or 1)
        return DividendGame(game.roster, {carrier: d * factor for carrier, d in game.dividends.items()})


class Experiment:
    """Every run has a seed of its own, so runs are independent of each other and the whole can be repeated."""

    def __init__(
        self,
        estimator: Estimator,
        game: SampledGame,
        order: int,
        top: int,
        options: CheckOptions,
        seed: int,
        timeout: float,
    ) -> None:
        self.game, self.name, self.order, self.top = game, game.name, order, top
        self.coalitions: list[int] = []
        self.not_compared: list[str] = []
        self._estimator, self._options, self._timeout = estimator, options, timeout
        self._seeds = np.random.SeedSequence([seed, game.n, order, *game.name.encode()])
        scaled = game.scaled()
        self.roster, self._reference = scaled.roster, Reference(scaled, order, options.precision)
        self._carriers = np.array(list(scaled.dividends), dtype=np.uint64)
        self._dividends = np.array([float(dividend.rational or 0) for dividend in scaled.dividends.values()])
        self._bits = np.uint64(1) << np.arange(game.n, dtype=np.uint64)
        self._exact: dict[tuple[int, int, bool], float] = {}
        self._calls = 0

    @property
    def largest_value(self) -> float:
        """The error of a result of zeros."""
        return max(map(abs, self._exact.values())) / _RANGE

    def errors(self, budget: int, seeds: int) -> Errors:
        rows, most_calls = [], 0
        for seed in progress.track(self._seeds.spawn(seeds), seeds, f"budget {budget}"):
            self._calls = 0
            try:
                with _shared_generators_seeded(int(seed.generate_state(1)[0])):
                    arguments = self._values, self.game.n, self.order, budget, np.random.default_rng(seed)
                    result = within(self._timeout, partial(self._estimator, *arguments))
            except TimeoutError:
                raise NoEstimate(f"no answer within {self._timeout:g} seconds") from None
            except (Exception, SystemExit) as error:
                raise NoEstimate(f"{type(error).__name__}: {str(error)[:200]}") from None
            rows.append(self._row(result))
            most_calls = max(most_calls, self._calls)
        shares = np.array(rows) / _RANGE
        return Errors(shares.clip(-1e100, 1e100), most_calls)  # So that their squares are finite.

    def _values(self, coalitions: Any) -> Array:
        rows = coalition_rows(coalitions, self.game.n)
        self._calls += len(rows)
        values: Array = ((rows @ self._bits)[:, None] & self._carriers == self._carriers) @ self._dividends
        return values

    def _row(self, result: Any) -> list[float]:
        try:
            (row,) = read_result(reported(result), [self.roster], self.order, self._options.conventions, None)
            cells = sorted((cell for cell in row.cells if cell.coalition), key=lambda cell: cell.coalition)
            got = [_as_float(cell.value) for cell in cells]
        except (InputError, TypeError) as error:
            raise NoEstimate(f"its result cannot be read: {error}") from None
        if not self.coalitions:
            self.coalitions, self.not_compared = [cell.coalition for cell in cells], row.not_compared
        if row.problems or not cells or self.coalitions != [cell.coalition for cell in cells]:
            problem = " ".join(row.problems) or "it has no coalitions, or not the same ones as in an earlier run"
            raise NoEstimate(f"its result cannot be read: {problem}")
        keys = [(cell.coalition, cell.divisor, cell.on_diagonal) for cell in cells]
        for key, cell in zip(keys, cells, strict=True):
            if key not in self._exact:
                self._exact[key] = float(
                    self._reference.measure(cell, self._options.index, self.order).exact.expression()
                )
        return [value - self._exact[key] for value, key in zip(got, keys, strict=True)]


def _as_float(value: Any) -> float:
    return value if isinstance(value, float) and math.isfinite(value) else float(to_form(value).expression())


@contextmanager
def _shared_generators_seeded(seed: int) -> Iterator[None]:
    """Some libraries draw from these, and not from `rng`."""
    of_numpy, of_python = np.random.get_state(), random.getstate()
    np.random.seed(seed)
    random.seed(seed)
    try:
        yield
    finally:
        np.random.set_state(of_numpy)
        random.setstate(of_python)


def margin(rate: float, samples: Sequence[Array]) -> float:
    """How far a sum of these samples' means may lie above its expectation, with no more than this probability.

    The smallest sample gives the degrees of freedom, which errs on the safe side.
    """
    variance = sum(float(sample.var(ddof=1)) / len(sample) for sample in samples)
    return _quantile(rate, min(map(len, samples)) - 1) * math.sqrt(variance)


def stays(earlier: Array, later: Array, floor: float, rate: float) -> bool:
    """Whether the later mean is above the floor, and above half of the earlier one.

    Both must be shown, so the rate of false alarms is no more than that of either test.
    """
    is_there = later.mean() - margin(rate, [later]) > floor
    return bool(is_there and later.mean() - earlier.mean() / 2 > margin(rate, [later, earlier / 2]))


@cache
def _quantile(rate: float, freedom: int) -> float:
    low, high = 0.0, 1e12
    for _ in range(60):
        middle = (low + high) / 2
        tail = mpmath.betainc(freedom / 2, 0.5, 0, freedom / (freedom + middle**2), regularized=True) / 2
        low, high = (middle, high) if tail > rate else (low, middle)
    return high
