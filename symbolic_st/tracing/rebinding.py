"""A copy of a user's function in which some names mean something else: those that a traced value cannot answer for.

A value is not told that `all` or `sympy.Eq` is called on it, and a plain SymPy symbol does not notice that it is
compared. So the copy gets stand-ins for such functions, and traced values for the user's symbols. The original is not
changed.
"""

import builtins
import dis
import functools
import gc
import inspect
import operator
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from numbers import Number
from types import CellType, CodeType, FunctionType, MethodType, ModuleType, NoneType, SimpleNamespace
from typing import Any, Literal

import sympy

from symbolic_st.errors import InputError
from symbolic_st.exact.observer import has_unknowns
from symbolic_st.games.game import Game
from symbolic_st.tracing.formulas import FALSE, TRUE, Compound, Formula
from symbolic_st.tracing.surroundings import CACHED, KNOWN_LIBRARIES, is_a_library, package_of, without_effects
from symbolic_st.tracing.trace import current_trace, is_traced
from symbolic_st.tracing.values import (
    FOR_PARAMETERS,
    Count,
    Extreme,
    TracedTruth,
    TracedValue,
    extreme,
    for_sympy,
    formula_of,
    is_truth_value,
    plain,
    traced,
)

Rule = Callable[..., Any]
"""From the arguments of a call to its result, or to None if the function itself is to be called."""

_UNNOTICED = (type, id, operator.is_, operator.is_not)
_MUST_BE_REBOUND = (isinstance, sympy.Symbol, sympy.symbols, sympy.Dummy)
_REBOUND_IN = {"builtins", "fractions", "math", "operator", "sympy"}


def _joining(word: Literal["and", "or"], items: Iterable[Any]) -> Any:
    """`all` or `any` as one formula. Python's own would make a case for each item."""
    trace, decisive = current_trace(), word == "or"
    is_lazy = type(items) not in (tuple, list)
    is_joined = trace.joins_iterators or not is_lazy
    parts: list[Formula] = []
    has_items = False
    for item in without_effects(items) if is_lazy and is_joined else items:
        has_items = True
        if type(item) in (tuple, list) and any(map(is_traced, item)):
            trace.fail(InputError(_PAIRS_IN_ALL.format("any" if decisive else "all")))
        part = formula_of((item != 0 if type(item) is TracedValue else item) if is_joined else bool(item))
        if part == (FALSE if decisive else TRUE):
            continue
        if not parts and part == (TRUE if decisive else FALSE):
            return decisive
        parts.append(part)
        if part in (TRUE, FALSE):
            break
    if not parts:
        return not decisive if has_items else TracedTruth(Compound(word))
    return TracedTruth(Compound(word, tuple(parts)))


_PAIRS_IN_ALL = (
    "The function gives {}() a pair or a list, and so compares nothing: to Python, each is true if it is not empty. "
    "Write `left == right`."
)


def _extreme(name: Extreme, *arguments: Any, **default: Any) -> Any:
    if default.keys() - {"default"}:
        return None
    values = list(arguments[0]) if len(arguments) == 1 else arguments
    result = extreme(name, values)
    return getattr(builtins, name)(values, **default) if result is None else result


def _sum(*arguments: Any, **start: Any) -> Any:
    result = sum(*arguments, **start)
    return Count(result) if type(result) is int and current_trace().has_branched else result


def _length(items: Any) -> int:
    """A test may have chosen the items of a list or a set. Coalitions come as tuples."""
    return Count(len(items)) if type(items) in (list, set) and current_trace().has_branched else len(items)


def _is_instance(thing: Any, kinds: Any) -> bool:
    if type(thing) is TracedTruth or is_traced(thing := plain(thing)):
        current_trace().refuse(f"asks for the type of {thing._noun}")
    return isinstance(thing, kinds)


def _fraction(*arguments: Any) -> Any:
    if len(arguments) == 2 and any(map(is_traced, map(plain, arguments))):
        return arguments[0] / arguments[1]
    return traced(sympy.Rational(Fraction(*map(plain, arguments)))) if any(map(is_traced, arguments)) else None


def _on_traced(rule: Rule) -> Rule:
    return lambda *arguments: rule(*arguments) if any(map(is_traced, arguments)) else None


def _on_truths(rule: Rule) -> Rule:
    return _on_traced(lambda *truths: rule(*truths) if all(map(is_truth_value, truths)) else None)


RULES: dict[Any, Rule] = {
    all: functools.partial(_joining, "and"),
    any: functools.partial(_joining, "or"),
    max: functools.partial(_extreme, "max"),
    min: functools.partial(_extreme, "min"),
    len: _length,
    sum: _sum,
    isinstance: _is_instance,
    Fraction: _fraction,
    sympy.Eq: _on_traced(operator.eq),
    sympy.Ne: _on_traced(operator.ne),
    sympy.Lt: _on_traced(operator.lt),
    sympy.Le: _on_traced(operator.le),
    sympy.Gt: _on_traced(operator.gt),
    sympy.Ge: _on_traced(operator.ge),
    sympy.And: _on_truths(lambda *truths: _joining("and", truths)),
    sympy.Or: _on_truths(lambda *truths: _joining("or", truths)),
    sympy.Not: _on_truths(operator.invert),
    sympy.Implies: _on_truths(lambda first, second: operator.eq(first, False) | second),
    sympy.Equivalent: _on_truths(lambda first, *others: _joining("and", [first == other for other in others])),
    sympy.Abs: _on_traced(abs),
    sympy.Max: _on_traced(lambda *values: extreme("max", values)),
    sympy.Min: _on_traced(lambda *values: extreme("min", values)),
    sympy.diff: _on_traced(lambda value, *rest: value.diff(*rest) if type(value) is TracedValue else None),
    sympy.integrate: _on_traced(lambda value, *rest: value.integrate(*rest) if type(value) is TracedValue else None),
    **dict.fromkeys(
        (sympy.S, sympy.expand, sympy.simplify, sympy.factor, sympy.cancel),  # noqa: TID251
        lambda value, *rest: value if type(value) is TracedValue and has_unknowns(value._form) and not rest else None,
    ),
}


class _StandIn:
    """A function or a class with a rule for traced values. SymPy's own get parameters and numbers, but no more."""

    def __init__(self, original: Any, rule: Rule | None) -> None:
        self._original, self._rule = original, rule

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        takes_them = not named or self._original in (max, min, sum)
        if self._rule and takes_them and (result := self._rule(*arguments, **named)) is not None:
            return result
        if package_of(self._original) != "sympy":
            return self._original(*arguments, **named)
        given, by_name = for_sympy(arguments), {name: for_sympy(value) for name, value in named.items()}
        name = getattr(self._original, "__name__", "S")  # Only `sympy.S` has none.
        is_listed = (isinstance(self._original, type) and name != "Limit") or name in FOR_PARAMETERS
        if not is_listed and _has_parameters([*given, *by_name.values()]):
            current_trace().refuse(f"passes a parameter to sympy.{name}, which cannot be traced")
        result = self._original(*given, **by_name)
        current_trace().note_variables(arguments, result)
        return _from_sympy(result, list(filter(is_traced, arguments)))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._original, name)

    def __eq__(self, other: object) -> bool:
        return bool(self._original == getattr(other, "_original", other))

    def __hash__(self) -> int:
        return hash(self._original)

    def __instancecheck__(self, thing: object) -> bool:
        return isinstance(thing, self._original)

    def __or__(self, kind: Any) -> Any:
        return self._original | getattr(kind, "_original", kind)

    __ror__ = __or__


def _has_parameters(thing: Any) -> bool:
    if type(thing) in (tuple, list):
        return any(map(_has_parameters, thing))
    return issubclass(type(thing), sympy.Basic) and bool(thing.free_symbols)


def _from_sympy(result: Any, traced_arguments: list[Any]) -> Any:
    if type(result) in (tuple, list):
        return type(result)(_from_sympy(each, traced_arguments) for each in result)
    if issubclass(type(result), sympy.Expr) and (traced_arguments or not result.is_Number):
        current_trace().has_met_a_parameter |= bool(result.free_symbols)
        with suppress(InputError):
            values = (each for each in traced_arguments if type(each) is TracedValue)
            return traced(result, any(value._expression.is_of_a_game for value in values))
    if issubclass(type(result), sympy.Basic | sympy.MatrixBase) and result.free_symbols:
        current_trace().refuse(f"puts a parameter in SymPy's {type(result).__name__}, which cannot be traced")
    return result


class Rebound:
    """The copy of a function, and with it of all the user's code and data that it names."""

    def __init__(
        self,
        function: Any,
        rules: Mapping[Any, Rule] = RULES,
        traces_fractions: bool = False,
        subject: str = "the function",
    ) -> None:
        self._subject = subject
        self._rules, self._traces_fractions = {id(key): rule for key, rule in rules.items()}, traces_fractions
        self._home = getattr(function, "__globals__", None)
        self._names = {"__call__", "__getitem__"}
        """All that the code may ask of a module or an object. Each that is found can lead to more code."""
        call = inspect.getattr_static(type(function), "__call__", None)
        count = 0
        while count < len(self._names):
            count = len(self._names)
            self._copy(MethodType(call, function) if type(call) is FunctionType else function)

    def _copy(self, function: Any) -> None:
        """Each thing has one copy, so what the functions share stays shared."""
        self.blind_spot: str | None = None
        """What the code does that no traced value would notice."""
        self.has_parameters = self.tests_for_true = False
        self._unknown_library = ""
        self._copies: dict[tuple[int, bool], tuple[Any, Any]] = {}
        self._globals: dict[tuple[str, bool], set[tuple[int, str]]] = defaultdict(set)
        self.function = self._rebound(function, is_replaced=True)
        for is_replaced in (True, False):
            if shared := self._globals["STORE_GLOBAL", is_replaced] & self._globals["LOAD_GLOBAL", not is_replaced]:
                self._note(f"shares the global {min(shared)[1]} with a class")

    def _rebound(self, thing: Any, is_replaced: bool) -> Any:
        """What is not replaced, such as a class, is only read."""
        if is_traced(thing) or isinstance(thing, NoneType | str | bytes | int | float | Game):
            return thing
        return self._once(thing, is_replaced, lambda: self._replacement(thing, is_replaced))

    def _once(self, thing: Any, is_replaced: bool, make: Callable[[], Any]) -> Any:
        key = id(thing), is_replaced
        if key not in self._copies:
            self._copies[key] = thing, thing  # Kept, so that its id is not used again.
            self._copies[key] = thing, make()
        return self._copies[key][1]

    def _replacement(self, thing: Any, is_replaced: bool) -> Any:
        def each(parts: Iterable[Any], is_replaced: bool = is_replaced) -> list[Any]:
            return [self._rebound(part, is_replaced) for part in parts]

        if any(thing is look for look in (_UNNOTICED if is_replaced else _UNNOTICED + _MUST_BE_REBOUND)):
            self._note(f"uses `{thing.__name__}`")
        if isinstance(thing, Number | sympy.Basic | sympy.MatrixBase):
            return self._value(thing, is_replaced)
        if id(thing) in self._rules or (callable(thing) and package_of(thing) == "sympy"):
            return _StandIn(thing, self._rules.get(id(thing)))
        if type(thing) is FunctionType:
            is_users = not self._is_a_library(package_of(thing)) or thing.__globals__ is self._home
            return self._function(thing, is_replaced) if is_users else thing
        if type(thing) is CACHED:
            (inner,) = each([thing.__wrapped__])
            return thing if inner is thing.__wrapped__ else _cached(inner)
        if type(thing) is MethodType:
            (function,), own = each([thing.__func__]), thing.__self__
            owner = self._once(own, is_replaced, lambda: self._with_attributes(own, is_replaced, thing.__func__))
            return MethodType(function, owner)
        if type(thing) is functools.partial:
            function, arguments, named = each([thing.func, thing.args, thing.keywords])
            return functools.partial(function, *arguments, **named)
        if type(thing) in (tuple, list):
            return type(thing)(parts) if _differ(parts := each(thing), thing) else thing
        if type(thing) is dict:
            each(thing, is_replaced=False)
            parts = each(thing.values())
            return dict(zip(thing, parts, strict=True)) if _differ(parts, thing.values()) else thing
        if isinstance(thing, tuple | list | dict | set | frozenset | staticmethod | classmethod | property):
            each(gc.get_referents(thing), is_replaced=False)
        return self._with_attributes(thing, is_replaced)

    def _value(self, value: Any, is_replaced: bool) -> Any:
        if type(value) is Fraction and self._traces_fractions:
            return traced(sympy.Rational(value))
        has_symbols = bool(getattr(value, "free_symbols", None))
        self.has_parameters |= has_symbols
        result = value
        if isinstance(value, sympy.Expr) and not value.is_Number:
            with suppress(InputError):
                result = traced(value)
        if has_symbols and not (is_replaced and is_traced(result)):
            self._note("keeps a parameter in a class, a set or the like")
        return result

    def _function(self, function: FunctionType, is_replaced: bool) -> FunctionType:
        steps, home = _steps(function.__code__), function.__globals__
        for last, step in pairwise(steps):
            if step.opname == "IS_OP" and (last.opname != "LOAD_CONST" or type(last.argval) is int):
                self._note(f"uses `is` in {function.__name__}")
            self.tests_for_true |= step.opname == "IS_OP" and type(last.argval) is bool
        self._names.update(step.argval for step in steps if step.opcode in dis.hasname)

        def rebound(thing: Any) -> Any:
            return self._rebound(thing, is_replaced)

        def new_scope() -> dict[str, Any]:
            def load(*arguments: Any) -> Any:
                return rebound(__import__(*arguments))

            return {**home, "__builtins__": vars(builtins) | {"__import__": load}}

        scope = self._once(home, is_replaced, new_scope)
        cells = tuple(self._once(cell, is_replaced, CellType) for cell in function.__closure__ or ())
        copy = FunctionType(function.__code__, scope, function.__name__, None, cells)
        self._copies[id(function), is_replaced] = function, copy  # It may call itself.
        copy.__defaults__, copy.__kwdefaults__ = rebound(function.__defaults__), rebound(function.__kwdefaults__)
        for step in (step for step in steps if step.opname in ("LOAD_GLOBAL", "STORE_GLOBAL")):
            self._globals[step.opname, is_replaced].add((id(home), name := step.argval))
            if step.opname == "LOAD_GLOBAL" and (name in home or hasattr(builtins, name)):
                scope[name] = rebound(home[name] if name in home else getattr(builtins, name))
        for cell, original in zip(cells, function.__closure__ or (), strict=True):
            with suppress(ValueError):  # The cell is empty.
                cell.cell_contents = rebound(original.cell_contents)
        return copy

    def _with_attributes(self, thing: Any, is_replaced: bool, method: Any = None) -> Any:
        """A module or an object is copied if one of its own attributes is. Those of its class are only read.

        `method` is one that the caller replaces.
        """
        is_module, is_class = type(thing) is ModuleType, isinstance(thing, type)
        package = package_of(thing if is_module or is_class else type(thing))
        is_read = type(thing) is SimpleNamespace or (is_module and package in _REBOUND_IN)
        if self._is_a_library(package) and not is_read:
            return thing
        names = self._names - {"__setattr__"} | ({"__init__"} if is_class else set())  # A dataclass's has an `is`.
        found = {name: inspect.getattr_static(thing, name, None) for name in sorted(names)}
        own = {} if is_class else getattr(thing, "__dict__", {})
        found = {name: part for name, part in found.items() if part is not method}
        parts = {name: self._rebound(part, is_replaced and name in own) for name, part in found.items()}
        changed = {name: part for name, part in parts.items() if name in own and part is not own[name]}
        if not changed:
            return thing
        copy = ModuleType(thing.__name__) if is_module else thing.__new__(type(thing))
        vars(copy).update(own | changed)
        return copy

    def _is_a_library(self, package: str) -> bool:
        """Its code is not read. It meets the traced values as they are."""
        is_library = is_a_library(package, (self._home or {}).get("__name__", ""))
        if is_library and package not in KNOWN_LIBRARIES:
            self._unknown_library = package
        return is_library

    def may_miscount(self, trace: Any) -> bool:
        """A library such as pandas keeps real truth values in arrays in which True + True is True."""
        return bool(self._unknown_library and trace.has_added_truths)

    def blind_spot_in(self, traces: Sequence[Any]) -> str | None:
        """No value is True or False, but a comparison stands for one of them."""
        if self.tests_for_true and any(trace.truths for trace in traces):
            self._note("uses `is True` or `is False`")
        if any(map(self.may_miscount, traces)):
            self._note(f"adds truth values and uses {self._unknown_library}")
        return self.blind_spot

    def _note(self, action: str) -> None:
        if self.blind_spot is None:
            self.blind_spot = f"{self._subject} {action}, with which it could branch without that being noticed"


def rebound_call(function: Any, *arguments: Any, **named: Any) -> Any:
    """Call more of a user's code in the trace that is running, such as an index that a claim uses."""
    trace = current_trace()
    if id(function) not in trace.copies:
        trace.copies[id(function)] = function, Rebound(function)
    _, copy = trace.copies[id(function)]
    result = copy.function(*arguments, **named)
    trace.blind_spot = trace.blind_spot or copy.blind_spot_in([trace])
    return result


def _cached(function: Callable[..., Any]) -> Callable[..., Any]:
    """A cache that hashes no game and no unknown. What it holds for a game serves only the run that asked for it."""
    results: dict[object, tuple[object, Any]] = {}

    def call(*arguments: Any, **named: Any) -> Any:
        given = [*arguments, *named.values()]
        if any(is_traced(plain(each)) for each in given):
            return function(*arguments, **named)
        key = tuple(named), *((current_trace(), id(each)) if issubclass(type(each), Game) else each for each in given)
        if key not in results:
            results[key] = given, function(*arguments, **named)  # A game is kept, so that its id is not used again.
        return results[key][1]

    return call


def _differ(copies: Iterable[Any], originals: Iterable[Any]) -> bool:
    return any(map(operator.is_not, copies, originals))


@functools.lru_cache(maxsize=256)
def _steps(code: CodeType) -> tuple[dis.Instruction, ...]:
    inner = (step for constant in code.co_consts if inspect.iscode(constant) for step in _steps(constant))
    return (*dis.get_instructions(code), *inner)
