"""The values that a user's function gets in a trace, and the truth values that their comparisons give.

All that a function may do with them is defined here.
"""

from __future__ import annotations

import inspect
import math
import numbers
import operator
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import partial, partialmethod
from typing import Any, Literal, NoReturn

import numpy as np
import sympy

from symbolic_st.errors import InputError
from symbolic_st.exact import algebra
from symbolic_st.exact.convert import floats_in, meant_exactly
from symbolic_st.exact.form import ONE, ZERO, LinearForm, Term, total
from symbolic_st.exact.layers import object_array
from symbolic_st.exact.observer import Concealed, Label, Unknown, has_unknowns, running
from symbolic_st.exact.zero import Sign
from symbolic_st.tracing.formulas import (
    FALSE,
    TRUE,
    Compound,
    Expression,
    Formula,
    Operator,
    Relation,
    constant_truth,
    negation,
    relations,
)
from symbolic_st.tracing.trace import Trace, Traced, current_trace, is_traced

_MULTIPLIED_OUT = 300  # The most terms of a product of two linear values. Past this, each factor stays whole.
SHOWN_DEPTH = 12  # Of the operations in one side of a statement. Past this, the side is written out.
SHOWN_SIZE = 2**12  # The same, for the values in it.
Extreme = Literal["abs", "max", "min"]

_OPERATIONS: dict[Operator, Callable[[LinearForm, LinearForm], LinearForm]] = {
    "+": operator.add, "*": algebra.multiply, "/": algebra.divide, "^": algebra.power,
}  # fmt: skip
_ON_NUMBERS: dict[Operator, Callable[[Any, Any], Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "^": operator.pow,
}  # fmt: skip
FOR_PARAMETERS = {
    "sqrt", "cbrt", "root", "real_root", "S", "sympify", "prod", "subs", "diff", "integrate", "summation", "product",
    "simplify", "expand", "factor", "cancel", "together", "collect", "doit", "rewrite", "expand_func", "expand_log",
    "logcombine", "powsimp", "trigsimp", "combsimp", "gammasimp", "coeff",
}  # fmt: skip
"""SymPy's functions and methods that keep a parameter's meaning, or that name it as their variable. So do its classes
of expressions. Others go by how an expression is written, as gcd does, or hold only for most values, as limits do."""
_NUMBER_TYPES = (numbers.Complex, Decimal, np.bool_, sympy.Expr)


class Names:
    """The named values in all runs of a claim and its premises. No two of them have the same name."""

    def __init__(self) -> None:
        self.labelled: dict[Label, Expression] = {}
        self.extremes: dict[Term, Expression] = {}
        """Each abs, max and min under its unknown, in the sequence in which they were met. So is each long sum that is
        a factor of a product, with the operator +."""
        self._unknowns: dict[tuple[Extreme, tuple[Expression, ...]], Term] = {}
        self._factors: dict[LinearForm, Term] = {}

    def value(self, form: LinearForm, label: Label) -> Expression:
        while (known := self.labelled.setdefault(label, Expression(form, label, is_of_a_game=True))).form != form:
            label = label._replace(function=label.function + "′", is_built_in=False)
        return known

    def extreme(self, name: Extreme, operands: tuple[Expression, ...]) -> Expression:
        unknown = self._unknowns.setdefault((name, operands), Unknown(f"{name}{len(self._unknowns) + 1}", 0))
        self.extremes.setdefault(unknown, Expression(LinearForm({unknown: 1}), None, name, operands, is_of_a_game=True))
        return Expression(LinearForm({unknown: 1}), is_of_a_game=True)

    def inside_abs(self, form: LinearForm) -> Expression | None:
        """The x of a value that is just |x|. Its square is that of x, and needs no cases."""
        known = self.extremes.get(next(iter(form.coefficients), sympy.S.One))
        return known.operands[0] if known and known.operator == "abs" and known.form == form else None

    def is_linear(self, value: Expression) -> bool:
        """Whether it is a sum of several values of games, with rational coefficients."""
        terms = value.form.coefficients.keys() - {sympy.S.One}
        return len(terms) > 1 and all(type(term) is Unknown and term not in self.extremes for term in terms)

    def factor(self, value: Expression) -> LinearForm:
        """An unknown that stands for a long sum."""
        if value.form not in self._factors:
            self._factors[value.form] = unknown = Unknown(f"sum{len(self._factors) + 1}", 0)
            self.extremes[unknown] = Expression(LinearForm({unknown: 1}), None, "+", (value,), is_of_a_game=True)
        return LinearForm({self._factors[value.form]: 1})

    def multiplied_out(self, form: LinearForm) -> LinearForm:
        """Without those unknowns, which serve only up to the degree 2."""
        sums = {unknown: known.expression() for known, unknown in self._factors.items() if unknown in form.symbols}
        return algebra.from_expression(form.expression().xreplace(sums)) if sums else form


class ValueTrace(Trace):
    """`choose` answers each truth test. One that it answers with None ends the trace."""

    def __init__(
        self,
        names: Names | None = None,
        choose: Callable[[Formula], bool | None] = constant_truth,
        subject: str = "the function",
    ) -> None:
        super().__init__(subject)
        self.names, self._choose = names or Names(), choose
        self.joins_iterators = False
        """Whether `all` and `any` make one formula of an iterator. Otherwise they test each item in turn."""
        self.variables: set[Term] = set()
        """The symbols that a substitution or the like has taken out of a value."""
        self.truths: list[TracedTruth] = []
        self.divisors: list[LinearForm] = []
        """Those that hold parameters."""
        self.has_read_a_game = self.has_met_a_parameter = self.has_added_truths = False
        self.differs_from_sympy = False
        """SymPy rounds beside a float or a Decimal, holds 1.0 to differ from 1, compares symbols by their spelling,
        does not count with truth values, and gives a bool for ==, which ~ does not negate. Where the function met any
        of that, a plain run of it says nothing."""
        self.hashes = Counter[Term]()
        self.substitutions: dict[int, Mapping[Any, Any]] = {}
        """The dicts that were given to `subs`. Each accounts for one hash of each of its keys."""
        self._hashed_game: object = None

    def run(self, program: Callable[[], Any]) -> Any:
        result = super().run(program)
        keys = (for_sympy(key) for mapping in self.substitutions.values() for key in mapping if is_traced(key))
        if self.hashes - Counter(keys):
            self.refuse("hashes a parameter, as a set, a dict or a cache does")
        return result

    def hand_out(self, form: LinearForm, label: Label | None) -> TracedValue:
        self.has_read_a_game = True
        return TracedValue(self.names.value(form, label) if label else Expression(form, is_of_a_game=True))

    def exactly(self, value: object) -> LinearForm:
        return self.expression(value).form

    def expression(self, value: Any) -> Expression:
        """That of an operand. A float is taken exactly, unless it has been rounded."""
        if type(value) is TracedValue:
            return value._expression
        if type(value) is TracedTruth:
            self.differs_from_sympy = True
            return Expression(LinearForm.of(int(bool(value))))
        self.differs_from_sympy |= bool(floats_in(value)) or issubclass(type(value), Decimal)
        return Expression(self.checked(meant_exactly, value))

    def checked(self, function: Callable[..., LinearForm], *arguments: Any) -> LinearForm:
        try:
            return function(*arguments)
        except InputError as error:
            self.fail(error)

    def test(self, formula: Formula) -> bool:
        try:
            answer = self._choose(formula)
        except Exception as error:
            self.fail(error)
        if answer is None:
            sides = (side.form for each in relations(formula) for side in (each.left, each.right))
            self.refuse(f"branches on {'a value' if any(map(has_unknowns, sides)) else 'a parameter'}")
        self.has_branched = True
        return answer

    def note_divisor(self, divisor: LinearForm) -> None:
        if has_unknowns(divisor):
            self.refuse("divides by a value, which is zero in some games")
        if divisor.symbols and divisor not in self.divisors:
            self.divisors.append(divisor)

    def note_variables(self, before: Iterable[Any], after: Any) -> None:
        symbols = (each._form.symbols for each in before if type(each) is TracedValue)
        self.variables |= set().union(*symbols) - getattr(after, "free_symbols", set())

    def note_hashed(self, game: object) -> None:
        """A memo may have one game as its key. A set of two would be sorted by identity, and not by their values."""
        if self._hashed_game is not None and self._hashed_game is not game:
            self.refuse("hashes two games, as a set or a dict of them does")
        self._hashed_game = game

    def note_compared_games(self) -> NoReturn:
        self.fail(
            InputError(
                "The function compares two games with == or !=, which asks whether they are one object. "
                "To compare their values, write all(F[S] == G[S] for S in sst.subsets(F.players))."
            )
        )


def _operation(form: LinearForm, sign: Operator, operands: tuple[Expression, ...]) -> Expression:
    """Operations on constants are not kept, nor are those that would be too long to read."""
    depth, size = 1 + max(each.depth for each in operands), sum(each.size for each in operands)
    is_of_a_game = any(each.is_of_a_game for each in operands)
    if is_of_a_game and depth <= SHOWN_DEPTH and size <= SHOWN_SIZE:
        return Expression(form, None, sign, operands, is_of_a_game, depth, size)
    return Expression(form, is_of_a_game=is_of_a_game)


def _negative(value: Expression) -> Expression:
    return value.operands[0] if value.operator == "-" else _operation(-value.form, "-", (value,))


def _combined(trace: ValueTrace, left: Expression, sign: Operator, right: Expression) -> Expression:
    if sign == "-":
        sign, right = "+", _negative(right)
    neutral = ZERO if sign == "+" else ONE
    if right.form == neutral and not right.is_of_a_game:
        return left
    if left.form == neutral and not left.is_of_a_game and sign in "+*":
        return right
    operands = (*left.operands, right) if left.operator == sign and sign in "+*" else (left, right)
    first, second, names = left.form, right.form, trace.names
    factors = (left, right) if sign == "*" else (left, left) if sign == "^" and second.rational == 2 else ()
    if factors and first == factors[1].form and (inside := names.inside_abs(first)) is not None:
        return _combined(trace, inside, "^", trace.expression(2))
    if factors and len(first) * len(factors[1].form) > _MULTIPLIED_OUT and all(map(names.is_linear, factors)):
        first, second = names.factor(left), names.factor(right) if sign == "*" else second
    elif sign == "^" or (sign != "+" and first.rational is None and second.rational is None):
        first, second = (trace.checked(names.multiplied_out, each) for each in (first, second))
    return _operation(trace.checked(_OPERATIONS[sign], first, second), sign, operands)


def is_number(thing: object) -> bool:
    """The rationals of FLINT and of SymPy's domains are known only by their attributes."""
    kind = type(thing)
    return kind in (TracedValue, TracedTruth) or issubclass(kind, _NUMBER_TYPES) or hasattr(kind, "denominator")


def _arithmetic(sign: Operator, is_reflected: bool = False) -> Callable[[_TracedNumber, object], Any]:
    def method(self: _TracedNumber, other: object) -> Any:
        return self._calculated(sign, other, is_reflected) if is_number(other) else NotImplemented

    return method


def _comparison(sign: Sign) -> Callable[[Traced, object], Any]:
    def method(self: Traced, other: object) -> Any:
        if not is_number(other) and not is_truth_value(other):
            return NotImplemented
        trace = self._begin(other, may_be_on_the_right=True)
        if not is_traced(other) and other in (math.inf, -math.inf):
            return sign == "!=" or sign[0] == ("<" if other == math.inf else ">")
        if sign in ("=", "!=") and (same := _same_truth(self, other)):
            return TracedTruth(same if sign == "=" else negation(same))
        relation = Relation(trace.expression(self), sign, trace.expression(other))
        trace.differs_from_sympy |= None in (relation.left.form.rational, relation.right.form.rational)
        is_of_a_game = relation.left.is_of_a_game or relation.right.is_of_a_game
        answer = None if is_of_a_game else constant_truth(relation)
        return TracedTruth(relation) if answer is None else answer

    return method


def _same_truth(left: object, right: object) -> Formula | None:
    """That two truth values are equal, if that is what they are."""
    if type(left) is not TracedTruth or not is_truth_value(right):
        return None
    if type(right) is TracedTruth:
        return Compound("iff", (formula_of(left), formula_of(right)))
    return formula_of(left) if right else negation(formula_of(left))


class _TracedNumber(Traced):
    """Python counts with truth values too."""

    __add__, __radd__ = _arithmetic("+"), _arithmetic("+", True)
    __sub__, __rsub__ = _arithmetic("-"), _arithmetic("-", True)
    __mul__, __rmul__ = _arithmetic("*"), _arithmetic("*", True)
    __truediv__, __rtruediv__ = _arithmetic("/"), _arithmetic("/", True)
    __pow__, __rpow__ = _arithmetic("^"), _arithmetic("^", True)

    __eq__, __ne__ = _comparison("="), _comparison("!=")
    __lt__, __le__ = _comparison("<"), _comparison("<=")
    __gt__, __ge__ = _comparison(">"), _comparison(">=")
    __hash__ = Traced.__hash__

    def _calculated(self, sign: Operator, other: object, is_reflected: bool) -> Any:
        trace = self._begin(other, is_reflected)
        left, right = map(trace.expression, (other, self) if is_reflected else (self, other))
        return TracedValue(_combined(trace, left, sign, right))

    def __pos__(self) -> Any:
        return 0 + self

    def __neg__(self) -> Any:
        return 0 - self

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: object, **options: object) -> object:
        """NumPy would hand a float32 on as a double, in which its rounding no longer shows."""
        trace = self._begin(np.int64(0))
        inputs = tuple(np.asarray(operand) if type(operand) is TracedTruth else operand for operand in inputs)
        for operand in inputs:
            if not is_traced(operand):
                for number in floats_in(operand):
                    trace.exactly(number)
        held = [object_array([operand]).reshape(()) if is_traced(operand) else operand for operand in inputs]
        return getattr(ufunc, method)(*held, **options)


class TracedValue(_TracedNumber, Concealed):
    """A value of a game, a parameter, or what is computed from them. One that has no symbols is an exact number."""

    def __init__(self, expression: Expression) -> None:
        self._expression, self._form = expression, expression.form

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __abs__(self) -> Any:
        if (result := extreme("abs", [self])) is not None:
            return result
        if self._form.symbols and not has_unknowns(self._form):
            return traced(abs(self._form.expression()))
        return self if self >= 0 else -self

    def __hash__(self) -> int:
        """A symbol may be a key of what is given to `subs`."""
        if self._form.symbols and not has_unknowns(self._form):
            self._begin().hashes[self._form.expression()] += 1
            return hash(self._form)
        return int(super().__hash__())

    def conjugate(self) -> Any:
        """NumPy's variance asks for it. The values of games are real."""
        return self if all(type(symbol) is Unknown for symbol in self._form.symbols) else self._by_sympy("conjugate")

    def subs(self, *arguments: Any) -> Any:
        pairs: Any = [arguments] if len(arguments) == 2 else arguments[0]
        if issubclass(type(pairs), Mapping):
            current_trace().substitutions[id(pairs)], pairs = pairs, pairs.items()
        values = {_variable(variable): self._begin().exactly(value) for variable, value in pairs}
        if len(values) > 1 and any(value.symbols & values.keys() for value in values.values()):
            current_trace().refuse("makes substitutions that depend on each other, and not one at a time")
        current_trace().variables |= values.keys()
        if not any(map(has_unknowns, [self._form, *values.values()])):
            return self._by_sympy("subs", {variable: value.expression() for variable, value in values.items()})
        form = self._form
        for variable, value in values.items():
            form = _substituted(form, variable, value)
        return _written_out(form)

    def diff(self, *arguments: Any) -> Any:
        """Each variable may be followed by how often to take it."""
        if not has_unknowns(self._form):
            return self._by_sympy("diff", *arguments)
        form, items = self._form, [plain(argument) for argument in arguments or [None]]
        for item, after in zip(items, [*items[1:], None], strict=True):
            if not issubclass(type(item), numbers.Integral):
                for _ in range(after if issubclass(type(after), numbers.Integral) else 1):  # type: ignore[arg-type]
                    form = _derivative(form, _variable(item))
        return _written_out(form)

    def integrate(self, *ranges: Any) -> Any:
        if not has_unknowns(self._form):
            return self._by_sympy("integrate", *ranges)
        form, trace = self._form, self._begin()
        if not ranges or any(type(each) is not tuple or len(each) != 3 for each in ranges):
            trace.refuse("takes an integral without (variable, start, end)")
        for variable, start, end in ranges:
            form = _integral(form, _variable(variable), trace.exactly(start), trace.exactly(end))
        return _written_out(form)

    def _rewritten(self, method: str, *arguments: Any, **named: Any) -> Any:
        """SymPy's ways to rewrite a value of a game leave it the same value."""
        return self if has_unknowns(self._form) else self._by_sympy(method, *arguments, **named)

    expand, simplify = partialmethod(_rewritten, "expand"), partialmethod(_rewritten, "simplify")
    factor, cancel = partialmethod(_rewritten, "factor"), partialmethod(_rewritten, "cancel")
    together, doit = partialmethod(_rewritten, "together"), partialmethod(_rewritten, "doit")

    def _by_sympy(self, method: str, *arguments: Any, **named: Any) -> Any:
        if method not in FOR_PARAMETERS:
            self._begin().refuse(f"calls the method {method} of {self._noun}")
        result = getattr(self._form.expression(), method)(*for_sympy(arguments), **named)
        self._begin().note_variables([self], result)
        if not issubclass(type(result), sympy.Expr):
            self._begin().refuse(f"calls the method {method} of {self._noun}")
        return traced(result, self._expression.is_of_a_game)

    def _sympy_(self) -> Any:
        if self._form.symbols:
            return super()._sympy_()
        current_trace().excuse(self)
        return self._form.expression()

    def _unlisted(self, name: str, action: str, *arguments: Any) -> Any:
        """An exact number does all that SymPy's do, short of becoming a float. A parameter gives only other values."""
        if has_unknowns(self._form) or name in ("__float__", "__complex__", "evalf", "n", "_to_mpmath", "_as_mpf_val"):
            return super()._unlisted(name, action)
        if self._form.symbols:
            if name.startswith("_") or not inspect.ismethod(getattr(self._form.expression(), name)):
                return super()._unlisted(name, action)
            return partial(self._by_sympy, name)
        found = getattr(self._form.expression(), name)
        return traced(found(*map(plain, arguments)), self._expression.is_of_a_game) if name.startswith("__") else found

    @property
    def _noun(self) -> str:  # type: ignore[override]
        return "a parameter" if self._form.symbols and not has_unknowns(self._form) else "a value"


def _written_out(form: LinearForm) -> TracedValue:
    return TracedValue(Expression(form, is_of_a_game=True))


def _variable(thing: object) -> sympy.Symbol:
    if not issubclass(type(variable := for_sympy(thing)), sympy.Symbol):
        current_trace().refuse("takes something other than a symbol as a variable")
    return variable


def _by_powers(form: LinearForm, variable: sympy.Symbol, image: Callable[[int], LinearForm]) -> LinearForm:
    """The polynomial with each power of the variable replaced by its image."""
    coefficients: dict[int, list[LinearForm]] = {}
    for term, coefficient in form.coefficients.items():
        rest, exponent = term.as_coeff_exponent(variable)
        if rest.has(variable) or not exponent.is_Integer or exponent < 0:
            current_trace().refuse(f"does calculus on a value that is no polynomial in {variable}")
        coefficients.setdefault(int(exponent), []).append(LinearForm({rest: coefficient}))
    return total(algebra.multiply(total(parts), image(j)) for j, parts in coefficients.items())


def _substituted(form: LinearForm, variable: sympy.Symbol, value: LinearForm) -> LinearForm:
    return _by_powers(form, variable, lambda j: algebra.power(value, LinearForm.of(j)))


def _derivative(form: LinearForm, variable: sympy.Symbol) -> LinearForm:
    return _by_powers(form, variable, lambda j: LinearForm({variable ** (j - 1): j}) if j else ZERO)


def _integral(form: LinearForm, variable: sympy.Symbol, start: LinearForm, end: LinearForm) -> LinearForm:
    primitive = _by_powers(form, variable, lambda j: LinearForm({variable ** (j + 1): Fraction(1, j + 1)}))
    return _substituted(primitive, variable, end) - _substituted(primitive, variable, start)


def _connective(join: Callable[[Formula, Formula], Formula]) -> Callable[[TracedTruth, object], Any]:
    def method(self: TracedTruth, other: object) -> Any:
        self._begin(other, may_be_on_the_right=True)
        return TracedTruth(join(formula_of(self), formula_of(other))) if is_truth_value(other) else NotImplemented

    return method


class TracedTruth(_TracedNumber):
    """What a comparison gives. It becomes part of the statement when it is tested or returned."""

    _noun = "a truth value"

    def __init__(self, formula: Formula) -> None:
        self._formula, self._is_used = formula, False
        self._answer: bool | None = None
        self._trace = current_trace()
        self._trace.truths.append(self)

    def __bool__(self) -> bool:
        trace = self._begin()
        if self._answer is None or trace is not self._trace:
            self._answer, self._trace = trace.test(formula_of(self)), trace
        return bool(self._answer)

    def __int__(self) -> int:
        return int(self._begin().exactly(self).rational)

    def _calculated(self, sign: Operator, other: object, is_reflected: bool) -> Any:
        """Beside one of NumPy's truth values, the arithmetic is NumPy's."""
        if type(other) is np.bool_:
            return NotImplemented
        self._begin(other, is_reflected).has_added_truths |= is_truth_value(other)
        count = Count(int(self))
        return _ON_NUMBERS[sign](*((other, count) if is_reflected else (count, other)))

    def __array__(self, dtype: Any = None, copy: object = None) -> Any:
        """NumPy has an arithmetic of its own for truth values, in which True + True is True."""
        return np.array(bool(int(self)), dtype)

    __hash__ = __int__
    __and__ = __rand__ = _connective(lambda first, second: Compound("and", (first, second)))
    __or__ = __ror__ = _connective(lambda first, second: Compound("or", (first, second)))
    __xor__ = __rxor__ = _connective(lambda first, second: Compound("iff", (first, negation(second))))

    def __invert__(self) -> TracedTruth:
        self._begin().differs_from_sympy = True
        return TracedTruth(negation(formula_of(self)))


class Count(int):
    """A whole number that may depend on how the tests came out. It may not be divided into a rounded float."""

    def _calculated(self, method: str, *others: Any) -> Any:
        result = getattr(int, method)(self, *others)
        if type(result) is float and isinstance(trace := running.get(), ValueTrace):
            trace.checked(meant_exactly, result)
        return Count(result) if type(result) is int else result


for _name in ("add", "radd", "sub", "rsub", "mul", "rmul", "truediv", "rtruediv", "neg", "abs"):
    setattr(Count, f"__{_name}__", partialmethod(Count._calculated, f"__{_name}__"))


def is_truth_value(thing: object) -> bool:
    return type(thing) in (TracedTruth, bool, np.bool_, type(sympy.true), type(sympy.false))


def formula_of(thing: Any) -> Formula:
    """What a truth value says. One that was tested in this run is by now just true or false."""
    if type(thing) is not TracedTruth:
        return TRUE if thing else FALSE
    thing._is_used = True
    if thing._answer is None or thing._trace is not current_trace():
        return thing._formula
    return TRUE if thing._answer else FALSE


def all_equal(pairs: Mapping[str, tuple[object, object]]) -> TracedTruth:
    """One formula, where Python would make a case for each pair. Each equation keeps its key."""
    trace = current_trace()
    trace.differs_from_sympy = True
    equations = (Relation(trace.expression(a), "=", trace.expression(b), key) for key, (a, b) in pairs.items())
    return TracedTruth(Compound("and", tuple(equations)))


def extreme(name: Extreme, values: Iterable[Any]) -> TracedValue | None:
    """abs, max or min as an unknown of its own, so that it makes no cases until a proof needs them.

    None unless all the values are finite numbers without parameters, and some depend on the game.
    """
    values, trace = list(values), current_trace()
    if not any(type(value) is TracedValue and has_unknowns(value._form) for value in values):
        return None
    if not all(is_traced(value) or (is_number(value) and abs(value) != math.inf) for value in values):
        return None
    operands = tuple(map(trace.expression, values))
    if not all(type(symbol) is Unknown for operand in operands for symbol in operand.form.symbols):
        return None
    return TracedValue(trace.names.extreme(name, operands))


def traced(thing: Any, is_of_a_game: bool = False) -> Any:
    """A finite value of SymPy's as a traced one. Anything else stays as it is."""
    if not issubclass(type(thing), sympy.Expr) or thing.is_infinite:
        return thing
    return TracedValue(Expression(meant_exactly(thing), is_of_a_game=is_of_a_game))


def plain(thing: Any) -> Any:
    """A traced value without symbols as SymPy's number. Anything else stays as it is."""
    return thing._form.expression() if type(thing) is TracedValue and not thing._form.symbols else thing


def for_sympy(thing: Any) -> Any:
    """An argument with its parameters and numbers as SymPy's. Values of a game stay traced, and so unseen."""
    if type(thing) in (tuple, list):
        return type(thing)(map(for_sympy, thing))
    return thing._form.expression() if type(thing) is TracedValue and not has_unknowns(thing._form) else thing
