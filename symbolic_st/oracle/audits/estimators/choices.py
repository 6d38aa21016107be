"""A stand-in for NumPy's random generator, whose every draw is a choice with exact probabilities."""

from __future__ import annotations

import math
import numbers
from collections.abc import Callable, Sequence
from copy import copy
from fractions import Fraction
from functools import wraps
from typing import Any, NoReturn

import numpy as np

from symbolic_st import limits
from symbolic_st.exact.layers import Array, object_array
from symbolic_st.tracing.trace import Traced


class CannotFollow(BaseException):
    """The estimator's randomness cannot be listed. It is no `Exception`, so that the estimator does not catch it."""


class Choices:
    """One sequence of choices. It starts with the given ones, and then always takes the first option."""

    def __init__(self, start: Sequence[tuple[int, int]]) -> None:
        self.made: list[tuple[int, int]] = []
        """Each choice, and how many options it had."""
        self.probability = Fraction(1)
        self.obstacle: str | None = None
        self.was_asked = False
        self._start, self._sequences = start, 1

    def uniform(self, options: int) -> int:
        chosen = self._next(options)
        self.probability /= options
        return chosen

    def weighted(self, weights: Sequence[Fraction]) -> int:
        possible = [place for place, weight in enumerate(weights) if weight]
        chosen = possible[self._next(len(possible))]
        self.probability *= weights[chosen] / sum(weights)
        return chosen

    def following(self) -> list[tuple[int, int]] | None:
        """The start of the next sequence, or None after the last."""
        if len(self.made) < len(self._start):
            self.give_up(ANOTHER_SOURCE)
        for place, (chosen, options) in reversed(list(enumerate(self.made))):
            if chosen + 1 < options:
                return [*self.made[:place], (chosen + 1, options)]
        return None

    def give_up(self, obstacle: str) -> NoReturn:
        self.obstacle = obstacle
        raise CannotFollow(obstacle)

    def _next(self, options: int) -> int:
        self._sequences *= options
        if self._sequences > limits.CHOICE_SEQUENCES or len(self.made) > limits.CHOICE_SEQUENCES:
            self.give_up(TOO_MANY)
        chosen, expected = self._start[len(self.made)] if len(self.made) < len(self._start) else (0, options)
        if expected != options:
            self.give_up(ANOTHER_SOURCE)
        self.made.append((chosen, options))
        return chosen


TOO_MANY = (
    "its random choices do not end, or have too many possible outcomes to list; try a lower budget or max_players, "
    "and do not draw a seed from `rng`"
)
_REAL = np.random.default_rng(0)
ANOTHER_SOURCE = "it has a source of randomness other than `rng`, or keeps state between calls"


class UniformFloat(Traced):
    """A uniform number of which only an interval is known. Comparing it with a threshold is a choice of two parts."""

    def __init__(self, choices: Choices, low: Fraction, high: Fraction) -> None:
        self._choices, self._low, self._high = choices, low, high

    def __lt__(self, threshold: Any) -> Any:
        if isinstance(threshold, np.ndarray):
            return np.array([self < each for each in threshold.ravel().tolist()]).reshape(threshold.shape)
        if not isinstance(threshold, numbers.Real):
            self._unlisted()
        cut = _exactly(max(self._low, min(self._high, threshold)))
        is_below = self._choices.weighted([cut - self._low, self._high - cut]) == 0
        self._low, self._high = (self._low, cut) if is_below else (cut, self._high)
        return np.bool_(is_below)

    def __gt__(self, threshold: Any) -> Any:
        return ~(self < threshold)

    def _unlisted(self, *_: object) -> NoReturn:
        self._choices.give_up("it does more with a random float than compare it with a threshold")

    __le__, __ge__, __getattr__ = __lt__, __gt__, _unlisted
    __array_ufunc__ = None


def _like_numpys(method: Callable[..., Any]) -> Callable[..., Any]:
    """A real generator gets the call first. It refuses what NumPy refuses, and shows the type of the result."""

    @wraps(method)
    def draw(self: ChoosingGenerator, *arguments: Any, **named: Any) -> Any:
        real = getattr(_REAL, method.__name__)(*map(copy, arguments), **{k: copy(x) for k, x in named.items()})
        self._choices.was_asked = True
        try:
            chosen = method(self, *arguments, **named)
        except Exception:
            self._choices.give_up(f"it calls rng.{method.__name__} in a way whose outcomes cannot be listed")
        return type(real)(chosen) if type(real) in (int, bool) else chosen

    return draw


class ChoosingGenerator(np.random.Generator):
    """Its methods draw as NumPy's do. Any that is not written here ends the run."""

    def __init__(self, choices: Choices) -> None:
        super().__init__(np.random.PCG64(0))
        self._choices = choices

    def __getattribute__(self, name: str) -> Any:
        if not name.startswith("_") and name not in vars(ChoosingGenerator) and hasattr(np.random.Generator, name):
            self._choices.give_up(f"it uses rng.{name}, whose outcomes cannot be listed")
        return super().__getattribute__(name)

    def __reduce__(self) -> NoReturn:
        self._choices.give_up("it copies `rng`")

    @_like_numpys
    def integers(
        self, low: Any, high: Any = None, size: Any = None, dtype: Any = np.int64, endpoint: bool = False
    ) -> Any:
        low, high = (0, low) if high is None else (low, high)
        return _each(lambda a, b: int(a) + self._choices.uniform(int(b) - int(a) + endpoint), size, dtype, low, high)

    @_like_numpys
    def random(self, size: Any = None, dtype: Any = None) -> Any:
        return self.uniform(size=size)

    @_like_numpys
    def uniform(self, low: Any = 0, high: Any = 1, size: Any = None) -> Any:
        return _each(lambda a, b: UniformFloat(self._choices, _exactly(a), _exactly(b)), size, object, low, high)

    @_like_numpys
    def binomial(self, n: Any, p: Any, size: Any = None) -> Any:
        return _each(lambda trials, chance: self._successes(trials, _exactly(chance)), size, np.int64, n, p)

    @_like_numpys
    def multinomial(self, n: Any, pvals: Any, size: Any = None) -> Any:
        def draw() -> list[int]:
            counts, trials, rest = [], int(n), Fraction(1)
            for chance in map(_exactly, pvals[:-1]):
                counts.append(self._successes(trials, min(chance / rest, Fraction(1))) if rest > 0 else 0)
                trials, rest = trials - counts[-1], rest - chance
            return [*counts, trials]

        shape = _shape(size)
        return np.array([draw() for _ in range(math.prod(shape))], dtype=np.int64).reshape(*shape, len(pvals))

    @_like_numpys
    def choice(
        self, a: Any, size: Any = None, replace: bool = True, p: Any = None, axis: int = 0, shuffle: bool = True
    ) -> Any:
        if not shuffle and not replace:
            self._choices.give_up("it uses rng.choice with shuffle=False, whose order is not uniform")
        population = np.asarray(a)
        count = int(a) if population.ndim == 0 else population.shape[axis]
        left, weights = range(count), None if p is None else list(map(_exactly, p))
        places = self._drawn(left, weights, math.prod(_shape(size)), replace).reshape(_shape(size))
        return places[()] if population.ndim == 0 else population.take(places, axis=axis)

    @_like_numpys
    def permutation(self, x: Any, axis: int = 0) -> Any:
        items = np.arange(x) if np.ndim(x) == 0 else np.asarray(x)
        return items.take(self._drawn(range(items.shape[axis]), None, items.shape[axis], False), axis=axis)

    @_like_numpys
    def shuffle(self, x: Any, axis: int = 0) -> None:
        x[:] = self.permutation(x, axis) if isinstance(x, np.ndarray) else [x[i] for i in self.permutation(len(x))]

    @_like_numpys
    def permuted(self, x: Any, *, axis: int | None = None, out: Any = None) -> Any:
        items = np.asarray(x)
        if axis is None or not items.size:
            result = self.permutation(items.ravel()).reshape(items.shape)
        else:
            result = np.apply_along_axis(self.permutation, axis, items)
        if out is not None:
            out[...] = result
        return result if out is None else out

    def _drawn(self, items: Sequence[int], weights: list[Fraction] | None, count: int, replace: bool) -> Array:
        drawn = []
        for _ in range(count):
            place = self._choices.uniform(len(items)) if weights is None else self._choices.weighted(weights)
            drawn.append(items[place])
            if not replace:
                items = [*items[:place], *items[place + 1 :]]
                weights = weights and weights[:place] + weights[place + 1 :]
        return np.array(drawn, dtype=np.int64)

    def _successes(self, trials: int, chance: Fraction) -> int:
        if trials > limits.CHOICE_SEQUENCES:
            self._choices.give_up(TOO_MANY)
        trials = int(trials)
        ways = range(trials + 1)
        return self._choices.weighted([math.comb(trials, j) * chance**j * (1 - chance) ** (trials - j) for j in ways])


def _exactly(number: Any) -> Fraction:
    return Fraction(number.item() if isinstance(number, np.generic) else number)


def _shape(size: Any) -> tuple[int, ...]:
    return () if size is None else tuple(np.atleast_1d(size).tolist())


def _each(draw: Callable[..., Any], size: Any, dtype: Any, *parameters: Any) -> Any:
    """One draw for each place of the shape, which is that of the parameters if no size is given."""
    shape = np.broadcast_shapes(*map(np.shape, parameters)) if size is None else _shape(size)
    columns = (np.broadcast_to(np.asarray(each, dtype=object), shape).ravel() for each in parameters)
    return object_array(map(draw, *columns)).astype(dtype).reshape(shape)[()]
