"""Indices that users define."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from itertools import pairwise, product
from math import comb
from typing import Any

import sympy
from sympy.polys.matrices import DomainMatrix

from symbolic_st import limits, progress
from symbolic_st.errors import InputError, brief, placed
from symbolic_st.exact.algebra import multiply
from symbolic_st.exact.convert import RoundedFloatError, export, meant_exactly, whole_number
from symbolic_st.exact.form import LinearForm, Scalar, combine, scalar, total
from symbolic_st.exact.layers import entries, layered, over_common_denominator
from symbolic_st.exact.observer import Untraceable, running
from symbolic_st.exact.text import exact_text
from symbolic_st.games.coalitions import Player, Roster, is_subset, up_to
from symbolic_st.games.game import Game
from symbolic_st.indices import definitions
from symbolic_st.indices.index import Caveats, Definition, Index, IndexFunction, Rows, WeightedIndex, WeightSource
from symbolic_st.indices.known import find
from symbolic_st.indices.shared import ByOverlap, Division, SharedIndex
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


def from_index(index: str | Index, order: int, weight: Callable[..., object], name: str = "my index") -> Index:
    """Make the index J(S) = Σ_{T ⊇ S} weight · I(T), where I is `index` at this order. J(∅) is I(∅).

    `weight` takes any of n, k, s = |S| and t = |T|, as in `from_moebius_weights`. The order of J need not be that of I.

    >>> import symbolic_st as sst
    >>> shared_out = from_index("STII", 3, lambda t: 1 / t)
    >>> sst.verify("all", order=1, index=shared_out, claim="shapley-value").verdict
    'proved'
    """
    base, order = find(index), whole_number("order", order, 1)
    if not base.takes(order):
        raise InputError(f"{base.name} is a value of single players, so its order is 1, not {order}.")
    summed = SummedWeights(base, order, UsersWeight(weight, "nkst"))
    return WeightedIndex(str(name), (), summed) if base.has_weights else _SummedIndex(str(name), summed)


@dataclass(frozen=True)
class SummedWeights:
    """Those of an index that is made from another."""

    base: Index
    order: int
    factor: "UsersWeight"

    @property
    def caveats(self) -> Caveats:
        both = self.base.caveats, self.factor.caveats
        sizes = {n for each in both for n in each.divisors}
        divisors = {n: set().union(*(each.divisors.get(n, ()) for each in both)) for n in sizes}
        return Caveats(both[0].doubt or both[1].doubt, divisors)

    def __call__(self, n: int, k: int, s: int, r: int) -> LinearForm:
        """R has C(r - s, t - s) subsets T of size t that hold S."""
        assert isinstance(self.base, WeightedIndex)
        of_base = partial(self.base.weight_at, max(n, self.order), self.order)
        if not s:
            return of_base(0, r)
        sizes = range(s, min(r, self.order) + 1)
        return combine((comb(r - s, t - s), multiply(self.factor(n, k, s, t), of_base(t, r))) for t in sizes)


class _SummedIndex(Index):
    """From the values of an index that has no weights. Its order is lowered to the number of players."""

    def __init__(self, name: str, summed: SummedWeights) -> None:
        self.name, self._summed, base = name, summed, summed.base
        self.is_linear, self.is_symmetric, self.players = base.is_linear, base.is_symmetric, base.players
        self.function = None if base.function is None else self._value

    @property
    def caveats(self) -> Caveats:
        return self._summed.caveats

    def on(self, game: Game, order: int, *, all_at_once: bool = True) -> Callable[[int], LinearForm]:
        own = min(self._summed.order, game.n)
        base = cache(self._summed.base.on(game, own))

        def value(coalition: int) -> LinearForm:
            supersets = (each for each in up_to(game.n, own) if is_subset(coalition, each))
            factor = partial(self._summed.factor, game.n, order, coalition.bit_count())
            return total(multiply(factor(each.bit_count()), base(each)) for each in supersets) if coalition else base(0)

        return value

    def _value(self, game: Game, coalition: frozenset[Player], order: int) -> object:
        return export(self.on(game, order)(game.roster.mask(coalition)))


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

    def on(self, game: Game, order: int, *, all_at_once: bool = True) -> Callable[[int], LinearForm]:
        limits.require(game.n, limits.TABLE_PLAYERS, "players for an index that is a function", "Give it by weights.")

        def value(coalition: int) -> LinearForm:
            arguments = game, frozenset(game.roster.members(coalition)), order
            returned = rebound_call(self.function, *arguments) if running.get() else self.function(*arguments)
            return _placed(f"{self.name} at {game.roster.text(coalition)}", returned)

        return value


class _OnDividends:
    """The Moebius weights, from those on derivatives."""

    def __init__(self, weight: "UsersWeight") -> None:
        self._weight, self.caveats = weight, weight.caveats
        self.source = replace(weight.source, is_on_derivatives=True)
        self._known: dict[tuple[int, int, int], list[LinearForm]] = {}

    def __call__(self, n: int, k: int, s: int, r: int) -> LinearForm:
        """δ_S F(T) holds the dividend of R if T holds R - S. The sums over those T follow Pascal's rule."""
        if r == s or (n, k, s) not in self._known:  # A claim must see the user's weight being asked.
            sizes = progress.track(range(n - s + 1), n - s + 1, "weights")
            layers = layered([self._weight(n, k, s, t) for t in sizes])
            self._known[n, k, s] = entries([(unit, _pascal_sums(row)) for unit, row in layers], n - s + 1)
        return self._known[n, k, s][r - s]


def _pascal_sums(row: Sequence[int]) -> list[int]:
    """Entry j is Σ_t C(m - j, t - j) row[t], where m is the last t."""
    sums = []
    while row:
        progress.tick()
        sums.append(row[-1])
        row = [first + second for first, second in pairwise(row)]
    return sums[::-1]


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
        self._known: dict[tuple[int, ...], LinearForm] = {}
        self.source, self.caveats = WeightSource(function, frozenset(parameters)), Caveats()

    def __call__(self, *numbers: int) -> LinearForm:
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

    def _compute(self, sizes: dict[str, int]) -> LinearForm:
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

    def _traced(self, n: int, arguments: dict[str, sympy.Integer]) -> LinearForm | None:
        """A second call, which notices what SymPy does not. It gives the value only if the first has met a float."""
        trace, copy = ValueTrace(subject=f"the {self._role}"), self._copy
        try:
            value: LinearForm = trace.run(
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


def _placed(place: str, value: object) -> LinearForm:
    with placed(place):
        return meant_exactly(value)


def from_regression(kernel: Callable[..., object], name: str = "my index", *, exact_ends: bool = False) -> Index:
    """Make the index that minimises Σ_T kernel · (F(T) - Σ_{S ⊆ T} I(S))², where S has at most k players.

    `kernel` is a function whose arguments are named from n, k and t = |T|; the last may also be called s. It returns a
    rational number that is not negative. With `exact_ends=True` the fit is constrained to be exact at T = ∅ and T = N,
    and `kernel` is never called for those two.

    >>> import symbolic_st as sst
    >>> from math import comb
    >>> kernel_shap = from_regression(lambda n, t: 1 / (comb(n, t) * t * (n - t)), exact_ends=True)
    >>> sst.interactions(sst.games.from_dividends({(1, 2, 3): 1}, players=4), kernel_shap, order=1)[1]
    1/3
    """
    if not isinstance(exact_ends, bool):
        raise InputError(f"exact_ends={brief(exact_ends)} must be True or False.")
    fit = _Fit(kernel, exact_ends)
    return SharedIndex(str(name), (), fit, (Definition("least squares", fit.rows, solves_a_system=True),))


class _Fit(ByOverlap):
    """With most kernels a null player gets something, so S has a share in the dividends of more than its supersets."""

    def __init__(self, kernel: Callable[..., object], exact_ends: bool) -> None:
        self._kernel, self._exact_ends = UsersWeight(kernel, "nkst", "kernel", _advice), exact_ends
        self.caveats = self._kernel.caveats
        self._fits: dict[tuple[int, int, int], dict[tuple[int, int], Scalar]] = {}

    def split(self, roster: Roster, order: int) -> Division:
        self._require_one_solution(roster.n, order)
        return super().split(roster, order)

    def share(self, n: int, order: int, size: int, inside: int, outside: int) -> Scalar:
        carrier = inside + outside
        if carrier <= order:  # The unanimity game is itself a term of the fit.
            return int(inside == size == carrier)
        if (n, order, carrier) not in self._fits:
            self._fits[n, order, carrier] = self._fit_unanimity(n, order, carrier)
        return self._fits[n, order, carrier][inside, size - inside]

    def rows(self, n: int, order: int) -> Rows:
        self._require_one_solution(n, order)
        return definitions.fit(partial(self._weight, order), n, order)

    def _weight(self, order: int, n: int, size: int) -> Scalar | None:
        """None where the fit is exact."""
        if self._exact_ends and size in (0, n):
            return None
        weight = self._kernel(n, order, size, size)
        if weight.rational is None or weight.rational < 0:
            raise InputError(
                f"The kernel at n={n}, k={order} and the size {size} is {exact_text(weight.expression())}. "
                "It must be a rational number that is not negative."
            )
        return weight.rational

    def _require_one_solution(self, n: int, order: int) -> None:
        """The part of a fit that is harmonic of degree j lives on the sizes j..n-j, and has degree k-j in the size."""
        seen = [size for size in range(n + 1) if self._weight(order, n, size) != 0]
        for j in range(min(order, n // 2) + 1):
            if sum(j <= size <= n - j for size in seen) <= min(order - j, n - 2 * j):
                raise InputError(
                    f"At n={n}, k={order} the kernel is 0 for so many sizes that the best fit is not unique."
                )

    def _fit_unanimity(self, n: int, order: int, r: int) -> dict[tuple[int, int], Scalar]:
        """The fit is as symmetric as the game, so coalitions count only by their members in R and outside it."""
        unknowns = [(a, b) for a in range(min(r, order) + 1) for b in range(min(n - r, order - a) + 1)]
        kernel = [self._weight(order, n, size) for size in range(n + 1)]
        whole_numbers = over_common_denominator(weight or 0 for weight in kernel)[0].tolist()
        observations, weighted, exact = [], [], []
        for p, q in product(range(r + 1), range(n - r + 1)):
            progress.tick()
            terms, value = [comb(p, a) * comb(q, b) for a, b in unknowns], int(p == r)
            if kernel[p + q] is None:
                exact.append([*terms, value])
            observations.append([*terms, value])
            weighted.append([term * comb(r, p) * comb(n - r, q) * whole_numbers[p + q] for term in terms])
        normal = DomainMatrix.from_list(weighted, sympy.ZZ).transpose() * DomainMatrix.from_list(observations, sympy.ZZ)
        system = [[*row[:-1], *(each[i] for each in exact), row[-1]] for i, row in enumerate(normal.to_list())]
        system += [[*each[:-1], *[0] * len(exact), each[-1]] for each in exact]
        solved = DomainMatrix.from_list([list(map(int, row)) for row in system], sympy.QQ).rref()[0].to_list()
        return {unknown: scalar(row[-1]) for unknown, row in zip(unknowns, solved, strict=False)}


def _advice(sizes: dict[str, int]) -> str:
    return " If the fit is to be exact at ∅ and N, pass exact_ends=True." if sizes["t"] in (0, sizes["n"]) else ""
