"""One run of a user's function, and the stand-in for a number that allows only what its class lists."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any, NoReturn, TypeVar

import numpy as np
import sympy

from symbolic_st import progress
from symbolic_st.exact.observer import Untraceable, running

T = TypeVar("T")

_SPECIAL_METHODS = {
    "computes with {}": "add radd sub rsub mul rmul truediv rtruediv pow rpow neg pos abs",
    "compares {}": "eq ne lt le gt ge bool",
    "divides {} with remainder": "mod rmod floordiv rfloordiv divmod rdivmod",
    "works on the bits of {}": "and rand or ror xor rxor invert lshift rlshift rshift rrshift",
    "rounds {}": "round floor ceil trunc",
    "turns {} into a float": "float complex",
    "turns {} into an int": "int index",
    "turns {} into text": "str repr format",
    "hashes {}, as a set, a dict, a cache or a function such as sympy.sqrt does": "hash",
    "serialises {}": "reduce_ex",
}
"""All that Python can ask of a number, with the words for it."""


class Trace:
    """What went wrong in a run stays on record, even if the function catches the error."""

    def __init__(self, subject: str) -> None:
        self.subject = subject
        self.error: Exception | None = None
        self.has_branched = False
        self.blind_spot: str | None = None
        """What the code that was run does, and no traced value would notice."""
        self.copies: dict[int, Any] = {}
        """Those that `rebound_call` has made."""
        self._question: tuple[Traced, str, str] | None = None

    def run(self, program: Callable[[], T]) -> T:
        """Raises `Untraceable` if the run does not speak for all the numbers that the unknowns stand for."""
        token = running.set(self)  # type: ignore[arg-type]
        try:
            result = program()
            self.require_no_question()
        except Exception:
            if self.error is None and self._question:
                self.require_no_question()
            if self.error is None:
                raise
        finally:
            running.reset(token)
        if self.error:
            raise self.error from None
        return result

    def refuse(self, action: str) -> NoReturn:
        self.fail(Untraceable(f"{self.subject} {action}"))

    def fail(self, error: Exception) -> NoReturn:
        self.error = self.error or error
        raise error

    def note_question(self, value: Traced, action: str) -> None:
        """In `Fraction(1, 2) * value`, the fraction asks what the value is, and then leaves the product to it.

        Such a question is harmless only if it is followed at once by that operation, which calls `excuse`.
        """
        if self._question and self._question[0] is not value:
            self.require_no_question()
        self._question = value, action, _package_that_asks()

    def excuse(self, value: Traced, asker: str | None = None) -> None:
        if self._question and self._question[0] is value and asker in (None, self._question[2]):
            self._question = None

    def require_no_question(self) -> None:
        if self._question:
            self.refuse(self._question[1])


def _package_that_asks() -> str:
    """`isinstance` asks by way of `abc`."""
    frame = sys._getframe()
    while (package := frame.f_globals.get("__name__", "").partition(".")[0]) in ("symbolic_st", "abc") and frame.f_back:
        frame = frame.f_back
    return str(package)


def current_trace() -> Any:
    if trace := running.get():
        return trace
    raise Untraceable("the function uses a value outside the call that got it, as a memo or another thread does")


class Traced:
    """Stands for a number that is not known. What a subclass defines is allowed, and all else ends the trace."""

    _noun = "a value"
    _op_priority = 100.0  # SymPy then leaves arithmetic to this class.

    def _unlisted(self, name: str, action: str, *arguments: Any) -> Any:
        """Every special method and attribute that is not allowed comes here."""
        current_trace().refuse(action.format(self._noun))

    def _asked(self, action: str) -> None:
        if trace := running.get():
            trace.note_question(self, action.format(self._noun))  # type: ignore[attr-defined]

    def _begin(self, other: object = None, may_be_on_the_right: bool = False) -> Any:
        """Start an operation that is allowed, and return the trace."""
        progress.tick()
        trace = current_trace()
        package = type(other).__module__.partition(".")[0]
        if issubclass(type(other), np.generic):
            trace.excuse(self)
        elif may_be_on_the_right and package in ("sympy", "fractions"):
            trace.excuse(self, package)
        trace.require_no_question()
        return trace

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        self._asked("asks for the type of {}, or calls code that does")
        return type(self)

    def _sympy_(self) -> Any:
        self._asked("passes {} to a function of SymPy that cannot be traced")
        raise sympy.SympifyError("an opaque value")

    def __getattr__(self, name: str) -> Any:
        """An attribute that numbers lack is missing here too."""
        if name != "__sympy__" and hasattr(sympy.S.One, name):
            return self._unlisted(name, f"reads the attribute {name} of {{}}")
        raise AttributeError(f"{self._noun} has no attribute {name!r}")

    def __deepcopy__(self, memo: object = None) -> Traced:
        return self

    __copy__ = __deepcopy__


def _not_allowed(name: str, action: str) -> Callable[..., Any]:
    return lambda self, *arguments: self._unlisted(name, action, *arguments)


for _action, _names in _SPECIAL_METHODS.items():
    for _name in _names.split():
        setattr(Traced, f"__{_name}__", _not_allowed(f"__{_name}__", _action))


def is_traced(thing: object) -> bool:
    """`isinstance` would ask the thing for its type."""
    return issubclass(type(thing), Traced)
