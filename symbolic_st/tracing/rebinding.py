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
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from numbers import Number
from types import CellType, CodeType, FunctionType, MethodType, ModuleType, NoneType, SimpleNamespace
from typing import Any, Literal

import sympy

from symbolic_st.errors import InputError
from symbolic_st.games.game import Game
from symbolic_st.tracing.formulas import FALSE, TRUE, Compound, Formula
from symbolic_st.tracing.trace import current_trace, is_traced
from symbolic_st.tracing.values import (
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

_LIBRARIES = sys.stdlib_module_names | {"symbolic_st", "sympy", "mpmath", "numpy", "networkx"}
_UNNOTICED = (type, id, operator.is_, operator.is_not)
_MUST_BE_REBOUND = (isinstance, sympy.Symbol, sympy.symbols, sympy.Dummy)
_REBOUND_IN = {"builtins", "fractions", "math", "operator", "sympy"}
_CACHED = type(functools.cache(len))


def _joining(word: Literal["and", "or"], items: Iterable[Any]) -> Any:
    """`all` or `any` as one formula. Python's own would make a case for each item."""
    parts: list[Formula] = []
    has_items, decisive = False, word == "or"
    for item in items:
        has_items = True
        if type(item) in (tuple, list) and any(map(is_traced, item)):
            current_trace().fail(InputError(_PAIRS_IN_ALL.format("any" if decisive else "all")))
        part = formula_of(item != 0 if type(item) is TracedValue else item)
        if part == (TRUE if decisive else FALSE):
            return TracedTruth(Compound(word, (*parts, part))) if parts else decisive
        if part not in (TRUE, FALSE):
            parts.append(part)
    return TracedTruth(Compound(word, tuple(parts))) if parts or not has_items else not decisive


_PAIRS_IN_ALL = (
    "The function gives {}() a pair or a list, and so compares nothing: to Python, each is true if it is not empty. "
    "Write `left == right`."
)


def _extreme(name: Extreme, *arguments: Any) -> Any:
    values = list(arguments[0]) if len(arguments) == 1 else arguments
    result = extreme(name, values)
    return getattr(builtins, name)(values) if result is None else result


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
        lambda value, *rest: value if type(value) is TracedValue and not rest else None,
    ),
}


class _StandIn:
    """A function or a class with a rule for traced values. SymPy's own get parameters and numbers, but no more."""

    def __init__(self, original: Any, rule: Rule | None) -> None:
        self._original, self._rule = original, rule

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        if self._rule and not named and (result := self._rule(*arguments)) is not None:
            return result
        if _package(self._original) != "sympy":
            return self._original(*arguments, **named)
        result = self._original(*for_sympy(arguments), **{name: for_sympy(value) for name, value in named.items()})
        return _from_sympy(result, any(map(is_traced, arguments)))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._original, name)

    def __instancecheck__(self, thing: object) -> bool:
        return isinstance(thing, self._original)


def _from_sympy(result: Any, had_traced_arguments: bool) -> Any:
    if type(result) in (tuple, list):
        return type(result)(_from_sympy(each, had_traced_arguments) for each in result)
    if issubclass(type(result), sympy.Expr) and (had_traced_arguments or not result.is_Number):
        current_trace().has_met_a_parameter |= bool(result.free_symbols)
        with suppress(InputError):
            return traced(result)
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
        self.blind_spot: str | None = None
        """What the code does that no traced value would notice."""
        self.has_parameters = False
        self._rules, self._traces_fractions = {id(key): rule for key, rule in rules.items()}, traces_fractions
        self._home = getattr(function, "__globals__", None)
        self._copies: dict[tuple[int, frozenset[str], bool], tuple[Any, Any]] = {}
        call = inspect.getattr_static(type(function), "__call__", None)
        bound = MethodType(call, function) if type(call) is FunctionType else function
        self.function = self._rebound(bound, frozenset(), is_replaced=True)

    def _rebound(self, thing: Any, names: frozenset[str], is_replaced: bool) -> Any:
        """`names` are those that may be asked of the thing. What is not replaced, such as a class, is only read."""
        if is_traced(thing) or isinstance(thing, NoneType | str | bytes | int | float | Game):
            return thing
        key = id(thing), frozenset() if type(thing) is FunctionType else names, is_replaced
        if key not in self._copies:
            self._copies[key] = thing, thing  # Kept, so that its id is not used again.
            self._copies[key] = thing, self._replacement(thing, names, is_replaced)
        return self._copies[key][1]

    def _replacement(self, thing: Any, names: frozenset[str], is_replaced: bool) -> Any:
        def each(parts: Iterable[Any], names: frozenset[str] = names, is_replaced: bool = is_replaced) -> list[Any]:
            return [self._rebound(part, names, is_replaced) for part in parts]

        if any(thing is look for look in (_UNNOTICED if is_replaced else _UNNOTICED + _MUST_BE_REBOUND)):
            self._note(f"uses `{thing.__name__}`")
        if isinstance(thing, Number | sympy.Basic | sympy.MatrixBase):
            return self._value(thing, is_replaced)
        if id(thing) in self._rules or (callable(thing) and _package(thing) == "sympy"):
            return _StandIn(thing, self._rules.get(id(thing)))
        if type(thing) is FunctionType:
            is_users = _package(thing) not in _LIBRARIES or thing.__globals__ is self._home
            return self._function(thing, is_replaced) if is_users else thing
        if type(thing) is _CACHED:
            (inner,) = each([thing.__wrapped__])
            return thing if inner is thing.__wrapped__ else _cached_for_numbers(inner)
        if type(thing) is MethodType:
            owner = self._with_attributes(thing.__self__, names | _names(thing.__func__), is_replaced, thing.__func__)
            return MethodType(each([thing.__func__])[0], owner)
        if type(thing) is functools.partial:
            function, arguments, named = each([thing.func, thing.args, thing.keywords], names | _names(thing.func))
            return functools.partial(function, *arguments, **named)
        if type(thing) in (tuple, list):
            return type(thing)(parts) if _differ(parts := each(thing), thing) else thing
        if type(thing) is dict:
            each(thing, is_replaced=False)
            parts = each(thing.values())
            return dict(zip(thing, parts, strict=True)) if _differ(parts, thing.values()) else thing
        if isinstance(thing, tuple | list | dict | set | frozenset | staticmethod | classmethod | property):
            each(gc.get_referents(thing), is_replaced=False)
        return self._with_attributes(thing, names, is_replaced)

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
        for last, step in pairwise(_steps(function.__code__)):
            is_harmless = last.opname == "LOAD_CONST" and type(last.argval) is not int  # No value is None or True.
            if step.opname == "IS_OP" and not is_harmless:
                self._note(f"uses `is` in {function.__name__}")
        names = _names(function)

        def rebound(thing: Any) -> Any:
            return self._rebound(thing, names, is_replaced)

        scope = {**function.__globals__, "__builtins__": dict(vars(builtins))}
        scope["__builtins__"]["__import__"] = lambda *arguments: rebound(__import__(*arguments))
        cells = tuple(CellType() for _ in function.__closure__ or ())
        copy = FunctionType(function.__code__, scope, function.__name__, None, cells)
        self._copies[id(function), frozenset(), is_replaced] = function, copy  # It may call itself.
        copy.__defaults__, copy.__kwdefaults__ = rebound(function.__defaults__), rebound(function.__kwdefaults__)
        for name in {step.argval for step in _steps(function.__code__) if step.opname == "LOAD_GLOBAL"}:
            if name in scope or hasattr(builtins, name):
                scope[name] = rebound(scope[name] if name in scope else getattr(builtins, name))
        for cell, original in zip(cells, function.__closure__ or (), strict=True):
            with suppress(ValueError):  # The cell is empty.
                cell.cell_contents = rebound(original.cell_contents)
        return copy

    def _with_attributes(self, thing: Any, names: frozenset[str], is_replaced: bool, method: Any = None) -> Any:
        """A module or an object is copied if one of its own attributes is. Those of its class are only read.

        `method` is one that the caller replaces.
        """
        is_module = type(thing) is ModuleType
        package = _package(thing if is_module or isinstance(thing, type) else type(thing))
        if package in _LIBRARIES and type(thing) is not SimpleNamespace and not (is_module and package in _REBOUND_IN):
            return thing
        found: dict[str, Any] = {}
        names |= {"__call__", "__getitem__", *(["__init__"] if isinstance(thing, type) else [])}
        while more := names - found.keys():  # Methods ask more of `self`.
            found |= {name: inspect.getattr_static(thing, name, None) for name in more}
            names = names if is_module else names.union(*(_names(found[name]) for name in more))
        own = {} if isinstance(thing, type) else getattr(thing, "__dict__", {})
        found = {name: part for name, part in found.items() if part is not method}
        parts = {name: self._rebound(part, names, is_replaced and name in own) for name, part in found.items()}
        changed = {name: part for name, part in parts.items() if name in own and part is not own[name]}
        if not changed:
            return thing
        copy = ModuleType(thing.__name__) if is_module else thing.__new__(type(thing))
        vars(copy).update(own | changed)
        return copy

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
    trace.blind_spot = trace.blind_spot or copy.blind_spot
    return result


def _cached_for_numbers(function: Callable[..., Any]) -> Callable[..., Any]:
    """A cache changes no result, so it is left out where a game or an unknown would be its key."""
    cached = functools.cache(function)

    def call(*arguments: Any, **named: Any) -> Any:
        keys = [*arguments, *named.values()]
        is_unknown = any(is_traced(plain(key)) or issubclass(type(key), Game) for key in keys)
        return (function if is_unknown else cached)(*arguments, **named)

    return call


def _package(thing: Any) -> str:
    if type(thing) is FunctionType:
        name = thing.__globals__.get("__name__")
    else:
        name = thing.__name__ if type(thing) is ModuleType else inspect.getattr_static(thing, "__module__", None)
    return name.partition(".")[0] if isinstance(name, str) else "builtins"


def _differ(copies: Iterable[Any], originals: Iterable[Any]) -> bool:
    return any(map(operator.is_not, copies, originals))


def _names(function: object) -> frozenset[str]:
    function = getattr(function, "__func__", function) if isinstance(function, staticmethod | classmethod) else function
    function = function.fget if type(function) is property else function
    steps = _steps(function.__code__) if type(function) is FunctionType else ()
    return frozenset(step.argval for step in steps if step.opcode in dis.hasname)


@functools.lru_cache(maxsize=256)
def _steps(code: CodeType) -> tuple[dis.Instruction, ...]:
    inner = (step for constant in code.co_consts if inspect.iscode(constant) for step in _steps(constant))
    return (*dis.get_instructions(code), *inner)
