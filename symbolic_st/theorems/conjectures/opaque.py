"""Values that stand for any number, and that a user's function can compute with but cannot look at."""

from __future__ import annotations

import numbers
import operator
import sys
from collections.abc import Callable
from traceback import walk_stack
from typing import NoReturn

import numpy as np
import sympy

from symbolic_st.exact import algebra
from symbolic_st.exact.constants import meant_exactly
from symbolic_st.exact.form import Form
from symbolic_st.exact.layers import object_array
from symbolic_st.exact.secret import Concealed, Record, Secret

_ARITHMETIC_MODULES = {"symbolic_st", "sympy", "mpmath", "numpy", "fractions"}
_GO_BETWEENS = {"abc", "typing", "functools"}


class Branching(TypeError):
    """A function asked something of a value that has different answers in different games."""


class Unknown(Secret):
    """A symbol that stands for any real number."""

    def conceal(self, form: Form) -> Concealed:
        return Opaque(form, self.record)


def _arithmetic(operation: Callable[[Form, Form], Form], swap: bool) -> Callable[[Opaque, object], Opaque]:
    def method(self: Opaque, other: object) -> Opaque:
        if isinstance(other, str | list | tuple | np.ndarray):
            return NotImplemented  # type: ignore[no-any-return]
        if isinstance(other, sympy.Expr) and swap and self._record.sympy_requests:
            self._record.sympy_requests -= 1
        pair = (self._form, meant_exactly(other))
        return Opaque(operation(*(pair[::-1] if swap else pair)), self._record)

    return method


def _refusal(action: str) -> Callable[..., NoReturn]:
    def method(self: Opaque, *_: object) -> NoReturn:
        self._record.doubt = f"the function {action}, so one run cannot speak for every game"
        raise Branching(self._record.doubt)

    return method


class Opaque(Concealed):
    """Takes + - * / and **. Anything that would reveal which number it is raises `Branching`."""

    def __init__(self, form: Form, record: Record) -> None:
        self._form, self._record = form, record

    __add__, __radd__ = (_arithmetic(operator.add, swap) for swap in (False, True))
    __sub__, __rsub__ = (_arithmetic(operator.sub, swap) for swap in (False, True))
    __mul__, __rmul__ = (_arithmetic(algebra.multiply, swap) for swap in (False, True))
    __truediv__, __rtruediv__ = (_arithmetic(algebra.divide, swap) for swap in (False, True))
    __pow__, __rpow__ = (_arithmetic(algebra.power, swap) for swap in (False, True))

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: object, **options: object) -> object:
        """NumPy would hand a float32 on as a double, in which its rounding no longer shows."""
        for operand in inputs:
            if isinstance(operand, np.ndarray | np.generic) and operand.dtype.kind == "f":
                for number in np.ravel(operand):
                    meant_exactly(number)
        held = [object_array([operand]).reshape(()) if type(operand) is Opaque else operand for operand in inputs]
        return getattr(ufunc, method)(*held, **options)

    def __neg__(self) -> Opaque:
        return Opaque(-self._form, self._record)

    def __pos__(self) -> Opaque:
        return self

    def __deepcopy__(self, memo: object = None) -> Opaque:
        return self

    __copy__ = __deepcopy__

    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = _refusal("compares a value")
    __bool__ = _refusal("tests whether a value is true")
    __hash__ = _refusal("hashes a value")
    __float__ = __int__ = __index__ = __complex__ = _refusal("turns a value into a machine number")
    __abs__ = __round__ = __floor__ = __ceil__ = __trunc__ = _refusal("rounds a value or takes its size")
    __mod__ = __rmod__ = __floordiv__ = __rfloordiv__ = _refusal("divides a value with remainder")
    __str__ = __repr__ = __format__ = _refusal("turns a value into text")

    def _sympy_(self) -> NoReturn:
        """SymPy asks this in `Rational(1, 2) * value`, and on this answer leaves the product to us."""
        self._record.sympy_requests += 1
        raise sympy.SympifyError("an opaque value")

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """`isinstance` asks this before it says no. A user's function may well branch on numbers of that type."""
        callers = (frame.f_globals.get("__name__", "").partition(".")[0] for frame, _ in walk_stack(sys._getframe(1)))
        if next((name for name in callers if name not in _GO_BETWEENS), None) not in _ARITHMETIC_MODULES:
            self._record.doubt = "the function asks for the type of a value"
        return Opaque

    def __getattr__(self, name: str) -> NoReturn:
        if not name.startswith("_") and name not in ("is_sympy", "dtype"):
            self._record.doubt = f"the function reads the attribute {name} of a value"
        raise AttributeError(name)


numbers.Real.register(Opaque)  # So that code which asks goes down its path for numbers, and is seen to branch there.
