"""The Moebius weights of an index for every n: one formula for the large r, and the small r one by one."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial, reduce
from itertools import product
from typing import Any

import sympy

from symbolic_st.errors import InputError
from symbolic_st.exact.convert import to_form
from symbolic_st.exact.form import LinearForm
from symbolic_st.exact.observer import Untraceable
from symbolic_st.indices.custom import SummedWeights
from symbolic_st.indices.index import Index, WeightedIndex, WeightSource
from symbolic_st.theorems.verdict import Claimed
from symbolic_st.tracing.factorials import FACTORIAL_RULES, RegionTrace, Size, as_ratio, formula_in_sizes
from symbolic_st.tracing.ratios import R, Ratio
from symbolic_st.tracing.rebinding import Rebound
from symbolic_st.tracing.sizes import SIZE_RULES, Large, NumberType, SizeTrace, TracedPlayers, formula_in_r
from symbolic_st.tracing.trace import Trace
from symbolic_st.tracing.values import traced

WeightColumn = list[Ratio]
"""m(s, r) for s = 0..k, at one r or with r as a symbol. It is 0 if s > r."""

CARRIER, INSIDE, OUTSIDE = sympy.Dummy("r"), sympy.Dummy("t"), sympy.Dummy("u")
"""The sizes of R, of T, and of the rest: u = n - s - t."""
SIZES_CHECKED = 8
"""Further r at which a formula is held against the weights that the values use."""
FORMULA_DIFFERS = "the formula in r differs from the weights from which the values are computed"
_RAISES = 6
"""How often the bound is raised, from which on a derivative weight must have one formula."""


class FollowedWeights:
    """Weights that are shown not to depend on n. Where that fails, `Untraceable` is raised.

    With a `shift`, those at r - shift stand for r.
    """

    def __init__(self, index: Index, order: int, shift: int = 0) -> None:
        self.index, self.order, self.shift = index, order, shift
        self.meanings: dict[sympy.Symbol, sympy.Expr] = {}
        """Of the symbols in the formulas that stand for factorials and powers."""
        self._small: dict[int, WeightColumn] = {}
        self._base: FollowedWeights | None = None
        self._functions: list[tuple[Callable[..., object], WeightSource]] = []
        if isinstance(summed := getattr(index, "weight", None), SummedWeights):
            if "n" in (summed.factor.source.named or ()):
                raise Untraceable("the weight takes n as an argument")
            self._base, self._factor = FollowedWeights(summed.base, summed.order, shift), summed.factor
            self.meanings = self._base.meanings
        else:
            self._functions = [_rebound(index.weight_source(size)) for size in range(order + 1)]

    @cached_property
    def large(self) -> tuple[WeightColumn, int]:
        """The formulas, and the r from which they are the weights. From there on no denominator vanishes."""
        r, least = R - Ratio.of(self.shift), self.order + 1 + self.shift
        if self._base is not None:
            return self._summed(r, self._base.large[0]), max(least, self._base.large[1])
        column, trace = [], SizeTrace(least)
        for size, (_, source) in enumerate(self._functions):
            if source.is_on_derivatives:
                formula, bound = self._from_derivatives(size)
                trace.threshold = max(trace.threshold, bound)
            else:
                formula = self._on_dividends(size, None, trace)
            column.append(formula)
        return column, trace.threshold

    def at(self, shifted: int) -> WeightColumn:
        if (r := shifted - self.shift) not in self._small:
            if self._base is not None:
                self._small[r] = self._summed(Ratio.of(r), self._base.at(shifted), r)
            else:
                self._small[r] = [self._one(size, r) if size <= r else Ratio.of(0) for size in range(self.order + 1)]
        return self._small[r]

    def written(self, formula: Ratio, r: sympy.Expr) -> sympy.Expr:
        meanings = {symbol: meaning.xreplace({CARRIER: r}) for symbol, meaning in self.meanings.items()}
        return sympy.factor(formula.expression(r)).xreplace(meanings)

    def cross_checks(self, n: int) -> Iterator[tuple[LinearForm, Claimed, LinearForm]]:
        """What was followed, against the weights from which the values for n players are computed."""
        formulas, threshold = self.large
        for size in range(self.order + 1):
            for r, weight in enumerate(self.index.weights(n, self.order, size), size + self.shift):
                if not self.meanings:
                    yield weight, "=", (formulas if r >= threshold else self.at(r))[size].at(r)
                elif r >= threshold:  # With their parameters, these long quotients would take minutes to compare.
                    pair = weight.expression(), self.written(formulas[size], sympy.Integer(r))
                    parameters = sorted(pair[0].free_symbols | pair[1].free_symbols, key=str)
                    point = {each: sympy.Rational(401 + place**2, 1009) for place, each in enumerate(parameters)}
                    yield to_form(pair[0].xreplace(point)), "=", to_form(pair[1].xreplace(point))

    def on_derivatives(self, size: int, t: Any, u: Any, trace: RegionTrace) -> sympy.Expr:
        """The derivative weight, where T has t players and u others are outside S and T."""
        function, source = self._functions[size]

        def call() -> sympy.Expr:
            k, s = (traced(sympy.Integer(number)) for number in (self.order, size))
            sizes = {"n": Size(sympy.S.Zero + size + t + u), "k": k, "s": s, "t": Size(sympy.S.Zero + t)}
            return formula_in_sizes(function(**{name: sizes[name] for name in sizes.keys() & (source.named or ())}))

        return _run(trace, call, f"s={size}")

    def has_derivative_weights(self, size: int) -> bool:
        return bool(self._functions) and self._functions[size][1].is_on_derivatives

    def _summed(self, r: Ratio, base: WeightColumn, most: int | None = None) -> WeightColumn:
        def term(s: int, t: int) -> Ratio:
            factor = self._factor(max(self.order, t), self.order, s, t)
            return (r - Ratio.of(s)).choose(t - s) * Ratio.of(factor) * base[t]

        top = len(base) if most is None else min(len(base), most + 1)
        sums = ((term(s, t) for t in range(s, top)) for s in range(1, self.order + 1))
        try:
            return [base[0], *(reduce(Ratio.__add__, terms, Ratio.of(0)) for terms in sums)]
        except InputError as error:
            raise Untraceable(str(error).rstrip(".")) from None

    def _one(self, size: int, r: int) -> Ratio:
        if self.has_derivative_weights(size):
            assert isinstance(self.index, WeightedIndex)
            return Ratio.of(self.index.weight_at(max(r, self.order), self.order, size, r))
        return self._on_dividends(size, r, SizeTrace(r))

    def _on_dividends(self, size: int, r: int | None, trace: SizeTrace) -> Ratio:
        """From a run in which n cannot be seen."""
        function, source = self._functions[size]
        named = source.named

        def number(value: int) -> object:
            return value if named is None else traced(sympy.Integer(value))

        def call() -> Ratio:
            kind = NumberType.INT if named is None else NumberType.SYMPY
            carrier = Large(R - Ratio.of(self.shift), kind) if r is None else number(r)
            sizes = {"n": TracedPlayers(), "k": number(self.order), "s": number(size), "r": carrier}
            if named is None:
                return formula_in_r(function(*sizes.values()))
            return formula_in_r(function(**{name: value for name, value in sizes.items() if name in named}))

        formula: Ratio = _run(trace, call, f"s={size} and large r" if r is None else f"s={size}, r={r}")
        return formula

    def _from_derivatives(self, size: int) -> tuple[Ratio, int]:
        """If adding a null player changes nothing, then m(s, r) = p(r, s, r - s). That holds from the r returned on."""
        bound = first = max(self.order - size, 1)
        while True:
            try:
                for t, u in product([*range(bound), INSIDE], [*range(bound), OUTSIDE]):
                    trace = RegionTrace({each: bound for each in (t, u) if isinstance(each, sympy.Symbol)}, {})
                    weight = partial(self.on_derivatives, size, trace=trace)
                    is_used = trace.bounds or size + t + u >= self.order
                    if is_used and sympy.cancel(weight(t, u) - weight(t, u + 1) - weight(t + 1, u)) != 0:
                        raise Untraceable("the index is not seen to stay the same when a null player is added")
                trace = RegionTrace({CARRIER: size + bound + self.shift}, self.meanings)
                formula = sympy.factor(self.on_derivatives(size, CARRIER - size - self.shift, 0, trace))
                return as_ratio(formula, CARRIER, self.meanings), trace.bounds[CARRIER]
            except Untraceable:
                bound += 1
                if not trace.needs_higher_bounds or bound > first + _RAISES:
                    raise


def _rebound(source: WeightSource | None) -> tuple[Callable[..., object], WeightSource]:
    if source is None:
        raise Untraceable("the index is not given by weights on sizes")
    rules = FACTORIAL_RULES if source.is_on_derivatives else SIZE_RULES
    copy = Rebound(source.function, rules, traces_fractions=True, subject="the weight")
    if copy.blind_spot:
        raise Untraceable(copy.blind_spot)
    return copy.function, source


def _run(trace: Trace, call: Callable[[], Any], place: str) -> Any:
    try:
        return trace.run(call)
    except Untraceable:
        raise
    except Exception as error:
        cause = str(error).rstrip(".") if isinstance(error, InputError) else type(error).__name__
        raise Untraceable(f"the weight gave no value at {place} ({cause})") from None
