"""An estimator's exact mean, over every sequence of its random choices."""

import math
import random
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from symbolic_st import limits
from symbolic_st.errors import InputError, brief
from symbolic_st.exact.convert import to_form, whole_number
from symbolic_st.exact.layers import Array, object_array
from symbolic_st.formats.results import Reported, reported
from symbolic_st.games.data import plain
from symbolic_st.oracle.audits.estimators.choices import (
    ANOTHER_SOURCE,
    TOO_MANY,
    CannotFollow,
    Choices,
    ChoosingGenerator,
)
from symbolic_st.oracle.audits.isolation import NoVerdict
from symbolic_st.oracle.audits.runner import WrappedBackend, definition_of

_RERUNS = 12  # Of an estimator's first sequence of choices, and fewer of the next, to see that it repeats itself.
_REAL_RUNS = 32  # Of an estimator with NumPy's own generator, against which the stand-in is checked.
Estimator = Callable[[Callable[[Any], Array], int, int, int, np.random.Generator], Any]
Numbers = dict[tuple[str, Any], Any]

_IMPLAUSIBLE = Fraction(1, 10**12)
_ACTS_OTHERWISE = "with NumPy's own generator it has other outcomes than with the stand-in that lists them"
_NO_DRAWS = (
    "The estimator drew nothing from `rng`, so this is one outcome and may not be its mean. If it has a generator of "
    "its own with a fixed seed, let it use `rng`. If it does not sample, pass it to `audit` by itself."
)


def expectation(estimator: Estimator, budget: int) -> Callable[..., Any]:
    """A backend whose values are the estimator's exact mean at this budget. `audit` then decides if it is unbiased.

    `estimator(value_function, n, order, budget, rng)` is run once for every possible sequence of its draws from
    `rng`, and the results are weighted by their exact probabilities. There are many such sequences, so keep the games
    and the budget small. If the sequences cannot be listed, the audit is inconclusive and says why.

    >>> import numpy as np
    >>> from symbolic_st.oracle import audit
    >>> def one_order(value_function, n, order, budget, rng):
    ...     places = rng.permutation(n)
    ...     return np.diff(value_function(places < np.arange(n + 1)[:, None]))[places]
    >>> bool(audit(expectation(one_order, budget=4), "SV", max_players=3))
    True
    """
    require_estimator(estimator)
    return Expectation(estimator, whole_number("budget", budget, 1))


def require_estimator(estimator: object) -> None:
    if not callable(estimator):
        raise InputError(
            f"estimator={brief(estimator)} is not a function. It is called as "
            "estimator(value_function, n, order, budget, rng)."
        )


class Expectation(WrappedBackend):
    def __init__(self, estimator: Estimator, budget: int) -> None:
        self.estimator, self.budget = estimator, budget
        self._has_drawn = False
        self._too_large: set[tuple[int, int]] = set()

    def __call__(self, value_function: Callable[[Any], Array], n: int, order: int) -> Reported:
        try:
            if (n, order) in self._too_large:
                raise CannotFollow(TOO_MANY)
            outcomes = self._outcomes(value_function, n, order)
            self._confirm(outcomes, value_function, n, order)
            return replace(_mean(outcomes), excuse="" if self._has_drawn else _NO_DRAWS)
        except CannotFollow as obstacle:
            if str(obstacle) == TOO_MANY:
                self._too_large.add((n, order))
            raise NoVerdict(f"the estimator's exact mean cannot be computed: {obstacle}") from None

    def definition(self) -> list[str]:
        return [*definition_of(self.estimator), f"backend = sst.oracle.expectation(backend, {self.budget})"]

    def _outcomes(self, *question: Any) -> list[tuple[Fraction, Reported]]:
        """Some runs are made twice, since a generator of the estimator's own shows only in the results."""
        deadline = time.monotonic() + limits.EXPECTATION_SECONDS
        start: list[tuple[int, int]] | None = []
        outcomes = []
        shared_state = _shared_generators()
        for number in range(limits.CHOICE_SEQUENCES):
            assert start is not None
            choices, result = self._run(question, start)
            for _ in range(_RERUNS // (1 + number)):
                if _key(self._run(question, start)[1]) != _key(result):
                    raise CannotFollow(ANOTHER_SOURCE)
            outcomes.append((choices.probability, result))
            if (start := choices.following()) is None or time.monotonic() > deadline:
                break
        if _shared_generators() != shared_state:
            raise CannotFollow(ANOTHER_SOURCE)
        if start is not None:
            raise CannotFollow(TOO_MANY)
        return outcomes

    def _confirm(self, outcomes: list[tuple[Fraction, Reported]], *question: Any) -> None:
        """Each run with a real generator must have one of the listed outcomes, and about as often as it is listed."""
        chances: dict[object, Fraction] = defaultdict(Fraction)
        for probability, result in outcomes:
            chances[_key(result)] += probability
        runs = _REAL_RUNS
        seen = Counter(_key(self._real_run(question, seed)) for seed in range(runs))
        if any(math.comb(runs, times) * chances[key] ** times < _IMPLAUSIBLE for key, times in seen.items()):
            raise CannotFollow(_ACTS_OTHERWISE)

    def _real_run(self, question: tuple[Any, ...], seed: int) -> Reported:
        value_function, n, order = question
        return reported(self.estimator(value_function, n, order, self.budget, np.random.default_rng(seed)))

    def _run(self, question: tuple[Any, ...], start: list[tuple[int, int]]) -> tuple[Choices, Reported]:
        value_function, n, order = question
        choices = Choices(start)
        generator = ChoosingGenerator(choices)
        bits = np.random.Generator.bit_generator.__get__(generator)
        unused = bits.state
        try:
            result = reported(self.estimator(value_function, n, order, self.budget, generator))
        except Exception as error:
            if choices.obstacle:
                raise CannotFollow(choices.obstacle) from None
            for seed in range(_REAL_RUNS):  # The error is the estimator's only if one of these has it.
                self._real_run(question, seed)
            raise CannotFollow(
                f"it raises {type(error).__name__} on the stand-in for `rng`, but not on NumPy's"
            ) from None
        if choices.obstacle or bits.state != unused:
            raise CannotFollow(choices.obstacle or ANOTHER_SOURCE)
        self._has_drawn = choices.was_asked
        return choices, result


def _shared_generators() -> object:
    _, key, *rest = np.random.get_state()
    return random.getstate(), np.asarray(key).tobytes(), rest


def _numbers(result: Reported) -> Numbers:
    """Each number of a result, under its place."""
    if result.parts or (result.table is not None and result.table.container in ("frame", "series")):
        raise NoVerdict(
            "the estimator returns a frame or a list of results; to be averaged, it must return a mapping, an array "
            "or shapiq's InteractionValues"
        )
    numbers: Numbers = {("entry", key): value for key, value in result.entries or ()}
    for name, array in (("array", None if result.table is None else result.table.cells), ("base", result.base_values)):
        if array is not None:
            numbers |= {(name, place): value for place, value in enumerate(array.ravel().tolist())}
    if result.baseline_value is not None:
        numbers["baseline", 0] = result.baseline_value
    return numbers


def _key(result: Reported) -> object:
    """Equal results have one key, even if they hold NaN."""
    return frozenset(
        (place, "nan" if value != value else repr(plain(value))) for place, value in _numbers(result).items()
    )


def _mean(outcomes: list[tuple[Fraction, Reported]]) -> Reported:
    """A coalition that a run leaves out counts as 0 in it. A value that is no number stays, for the audit to find."""
    sums: Numbers = {}
    keys: dict[object, Any] = {}
    for probability, result in outcomes:
        for (name, key), value in _numbers(result).items():
            place = name, keys.setdefault(frozenset(key), key) if isinstance(key, tuple) else key
            try:
                number = to_form(value).rational
            except InputError:
                number = None
            sums[place] = sums.get(place, 0) + (float("nan") if number is None else probability * number)

    def like(name: str, array: Array | None) -> Array | None:
        return None if array is None else object_array(sums[name, i] for i in range(array.size)).reshape(array.shape)

    return replace(
        result,
        entries=None if result.entries is None else [(key, x) for (name, key), x in sums.items() if name == "entry"],
        table=None if result.table is None else replace(result.table, source=like("array", result.table.cells)),
        base_values=like("base", result.base_values),
        baseline_value=sums.get(("baseline", 0)),
        estimated=False,
    )
