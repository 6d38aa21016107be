"""Indices that users define."""

import inspect
from collections.abc import Callable
from functools import cached_property
from math import comb
from typing import Any

import sympy

from symbolic_st import limits
from symbolic_st.errors import InputError, brief, placed
from symbolic_st.exact.constants import RoundedFloatError, meant_exactly
from symbolic_st.exact.form import Form, combine
from symbolic_st.exact.observer import Untraceable, running
from symbolic_st.games.game import Game
from symbolic_st.indices.index import Caveats, Index, IndexFunction, WeightedIndex, WeightSource
from symbolic_st.tracing.rebinding import Rebound, rebound_call
from symbolic_st.tracing.trace import Trace
from symbolic_st.tracing.values import ValueTrace, traced

_MEANINGS = {"n": "the number of players", "k": "the order", "s": "|S|", "r": "|R|", "t": "|T|"}


def from_moebius_weights(weight: Callable[..., object], name: str = "my index", *, baseline: bool = False) -> Index:
    """Make the index I(S) = Σ_{R ⊇ S} weight · δ_R F(∅), a weighted sum of the dividends of the supersets of S.

    `weight` is a function whose arguments are named from n (the number of players), k (the order), s = |S| and r = |R|.
    It need not take them all. They are passed as SymPy integers, so `1 / r` is exact, and the weight may contain SymPy
    symbols as parameters. With `baseline=True`, I(∅) is F(∅), and `weight` is never called with s = 0.

    >>> import symbolic_st as sst
    >>> chaining = from_moebius_weights(lambda s, r: s / r, baseline=True)
    >>> sst.interactions(sst.games.from_dividends({(1, 2, 3): 1}), chaining, order=2)[1, 2]
    2/3
    """
    return WeightedIndex(str(name), (), UsersWeight(weight, "nksr"), baseline=baseline)


def from_derivative_weights(weight: Callable[..., object], name: str = "my index", *, baseline: bool = False) -> Index:
    """Make the index I(S) = Σ_{T ⊆ N - S} weight · δ_S F(T), a weighted sum of the discrete derivatives in S.

    `weight` takes any of n, k, s = |S| and t = |T|. Otherwise this works like `from_moebius_weights`.
    """
    return WeightedIndex(str(name), (), _OnDividends(UsersWeight(weight, "nkst")), baseline=baseline)


def from_function(function: IndexFunction, name: str = "my index") -> Index:
    """Make the index I(S) = function(game, S, k), where S is a frozenset of at most k players, and may be empty.

    A built-in axiom can be proved for it only if it is linear, and so does not branch on the game's values.
    """
    try:
        inspect.signature(function).bind("game", "coalition", "order")
    except (TypeError, ValueError):
        raise InputError(f"function={brief(function)} must take a game, a coalition and the order.") from None
    return FunctionIndex(str(name), function)


class FunctionIndex(Index):
    function: IndexFunction

    def __init__(self, name: str, function: IndexFunction) -> None:
        self.name, self.function = name, function

    def on(self, game: Game, order: int, *, all_at_once: bool = True) -> Callable[[int], Form]:
        limits.require(game.n, limits.TABLE_PLAYERS, "players for an index that is a function", "Give it by weights.")

        def value(coalition: int) -> Form:
            arguments = game, frozenset(game.roster.members(coalition)), order
            returned = rebound_call(self.function, *arguments) if running.get() else self.function(*arguments)
            return _placed(f"{self.name} at {game.roster.text(coalition)}", returned)

        return value


class _OnDividends:
    """The Moebius weights, from those on derivatives."""

    def __init__(self, weight: "UsersWeight") -> None:
        self._weight, self.caveats = weight, weight.caveats

    def __call__(self, n: int, k: int, s: int, r: int) -> Form:
        """δ_S F(T) holds the dividend of R if T holds R - S."""
        return combine((comb(n - r, t - (r - s)), self._weight(n, k, s, t)) for t in range(r - s, n - s + 1))


def _baseline_advice(sizes: dict[str, int]) -> str:
    return (
        " If the formula is not meant for S = ∅, pass baseline=True, which makes I(∅) = F(∅)."
        if sizes["s"] == 0
        else ""
    )


class UsersWeight:
    """Calls a user's weight with the arguments that it names, once for each. It pickles if the function does."""

    def __init__(
        self,
        function: Callable[..., Any],
        letters: str,
        role: str = "weight",
        advice: Callable[[dict[str, int]], str] = _baseline_advice,
    ) -> None:
        try:
            parameters = inspect.signature(function).parameters
        except (TypeError, ValueError):
            raise InputError(f"{role}={brief(function)} must be a function of some of {', '.join(letters)}.") from None
        for name, parameter in parameters.items():
            if name not in set(letters) and parameter.default is parameter.empty:
                meanings = _MEANINGS | ({"s": "the same as t"} if role == "kernel" else {})
                listed = ", ".join(f"{letter} ({meanings[letter]})" for letter in letters)
                raise InputError(f"The {role} has an argument {name!r}. Name its arguments from {listed}.")
        self._function, self._letters, self._named = function, letters, set(parameters)
        self._role, self._advice = role, advice
        self._known: dict[tuple[int, ...], Form] = {}
        self.source, self.caveats = WeightSource(function, frozenset(parameters)), Caveats()

    def __call__(self, *numbers: int) -> Form:
        if numbers not in self._known:
            self._known[numbers] = self._compute(dict(zip(self._letters, numbers, strict=True)))
        if isinstance(trace := running.get(), Trace):  # A claim uses this weight.
            trace.blind_spot = trace.blind_spot or self.caveats.doubt
            for divisor in self.caveats.divisors.get(numbers[0], ()):
                trace.note_divisor(divisor)
        return self._known[numbers]

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_copy"}

    @cached_property
    def _copy(self) -> Rebound:
        return Rebound(self._function, subject=f"the {self._role}")

    def _compute(self, sizes: dict[str, int]) -> Form:
        arguments = {name: sympy.Integer(size) for name, size in sizes.items() if name in self._named}
        place = f"the {self._role} at " + ", ".join(f"{name}={size}" for name, size in sizes.items())
        try:
            try:
                returned = self._function(**arguments)
            except ZeroDivisionError:
                returned = sympy.zoo
            with placed(place):
                exact = self._traced(sizes["n"], arguments)
            return _placed(place, returned) if exact is None else exact
        except InputError as error:
            raise InputError(f"{str(error).rstrip('.')}.{self._advice(sizes)}") from None

    def _traced(self, n: int, arguments: dict[str, sympy.Integer]) -> Form | None:
        """A second call, which notices what SymPy does not. It gives the value only if the first has met a float."""
        trace, copy = ValueTrace(subject=f"the {self._role}"), self._copy
        try:
            value: Form = trace.run(
                lambda: trace.exactly(copy.function(**{k: traced(x) for k, x in arguments.items()}))
            )
        except RoundedFloatError:
            raise
        except Exception as error:
            if copy.has_parameters or trace.has_met_a_parameter:
                reason = error if isinstance(error, Untraceable) else f"{trace.subject} cannot be traced ({error})"
                self.caveats.doubt = self.caveats.doubt or str(reason)
            return None
        if copy.has_parameters or trace.has_met_a_parameter:
            self.caveats.doubt = self.caveats.doubt or copy.blind_spot
        self.caveats.divisors.setdefault(n, set()).update(trace.divisors)
        return value if trace.differs_from_sympy else None


def _placed(place: str, value: object) -> Form:
    with placed(place):
        return meant_exactly(value)
