"""Whether running an iterator changes anything that a user's function could see afterwards.

`all` and `any` leave an iterator at the item that decides. To make one formula of all items, it has to be run to its
end. That is the same only if nothing else reads the iterator, and if the function's variables stay as they are.
"""

import functools
import gc
import inspect
import operator
import sys
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from numbers import Number
from pathlib import Path
from types import (
    BuiltinFunctionType,
    CellType,
    CodeType,
    FrameType,
    FunctionType,
    MethodType,
    ModuleType,
    NoneType,
    SimpleNamespace,
)
from typing import Any

import numpy as np
import sympy

from symbolic_st.tracing.trace import Trace, current_trace

CACHED = type(functools.cache(len))
KNOWN_LIBRARIES = sys.stdlib_module_names | {"symbolic_st", "sympy", "numpy"}
_TRANSPARENT = {
    object, tuple, list, set, frozenset, dict, Counter, defaultdict, deque, SimpleNamespace, CellType, MethodType,
    BuiltinFunctionType, functools.partial, property, staticmethod, classmethod,
}  # fmt: skip
"""The garbage collector lists all that these hold, apart from a dict's keys."""


class IteratorMatters(Exception):
    """The function has to be traced again, with each item tested in turn."""


def without_effects(items: Iterable[Any]) -> Iterator[Any]:
    """The same items. The trace ends if getting one changes something, or fails, as Python may not come so far."""
    try:
        surroundings = _Surroundings()
        for item in items:
            surroundings.require_unchanged()
            yield item
        surroundings.require_unchanged()
    except Exception as error:
        current_trace().fail(error)


class _Surroundings:
    """All that the user's running functions can reach."""

    def __init__(self) -> None:
        waiting: list[Any] = list(_running_frames())
        self._home = waiting[-1].f_globals.get("__name__", "") if waiting else ""
        self._watched: list[tuple[Any, list[Any]]] = []
        seen: dict[int, Any] = {}
        while waiting:
            if id(thing := waiting.pop()) in seen or _is_constant(thing):
                continue
            seen[id(thing)] = thing
            if (contents := self._contents(thing)) is not None:
                waiting += contents
                if type(thing) not in (tuple, frozenset):
                    self._watched.append((thing, contents))

    def require_unchanged(self) -> None:
        for thing, before in self._watched:
            now = self._contents(thing) or []
            if len(now) != len(before) or not all(map(operator.is_, now, before)):
                raise IteratorMatters()

    def _contents(self, thing: Any) -> list[Any] | None:
        """None for the code of a library."""
        kind = type(thing)
        if kind is FrameType:  # `.0` is the source of a generator expression, which no code can name.
            variables = [value for name, value in thing.f_locals.items() if name != ".0"]
            return variables + _named(thing.f_code, thing.f_globals)
        if kind is FunctionType:
            named = _named(thing.__code__, thing.__globals__) if self._is_users(thing) else []
            return [thing.__closure__, thing.__defaults__, thing.__kwdefaults__, vars(thing), *named]
        if kind is CACHED:
            return [thing.__wrapped__]
        if issubclass(kind, type | ModuleType):
            own = (value for name, value in vars(thing).items() if name == "__call__" or not name.startswith("__"))
            return list(own) if self._is_users(thing) else None
        if kind is np.ndarray:
            return list(thing.flat)
        if not all(base in _TRANSPARENT or self._is_users(base) for base in kind.__mro__):
            raise IteratorMatters()  # An iterator or a random generator moves on without showing it.
        return gc.get_referents(thing) + (list(dict.keys(thing)) if issubclass(kind, dict) else [])

    def _is_users(self, thing: Any) -> bool:
        return not is_a_library(package_of(thing), self._home)


def package_of(thing: Any) -> str:
    if type(thing) is FunctionType:
        name = thing.__globals__.get("__name__")
    else:
        name = thing.__name__ if type(thing) is ModuleType else inspect.getattr_static(thing, "__module__", None)
    return name.partition(".")[0] if isinstance(name, str) else "builtins"


def is_a_library(package: str, home: str) -> bool:
    """`home` is the module of the user's function, which may be installed too."""
    if package in KNOWN_LIBRARIES:
        return True
    folders = Path(getattr(sys.modules.get(package), "__file__", None) or "").parts
    return ("site-packages" in folders or "dist-packages" in folders) and package != home.partition(".")[0]


def _running_frames() -> Iterator[FrameType]:
    """Those within the trace, apart from ours."""
    frame = inspect.currentframe()
    while frame and frame.f_code is not Trace.run.__code__:
        if not frame.f_globals.get("__name__", "").startswith("symbolic_st."):
            yield frame
        frame = frame.f_back


def _is_constant(thing: object) -> bool:
    """The caches inside our games and results change nothing that a user sees."""
    kind = type(thing)
    return kind.__module__.startswith("symbolic_st.") or issubclass(kind, (NoneType, str, range, sympy.Basic, Number))


def _named(code: CodeType, scope: dict[str, Any]) -> list[Any]:
    return [scope.get(name) for name in _names(code)]


@functools.lru_cache(maxsize=256)
def _names(code: CodeType) -> tuple[str, ...]:
    inner = (name for constant in code.co_consts if inspect.iscode(constant) for name in _names(constant))
    return (*code.co_names, *inner)
