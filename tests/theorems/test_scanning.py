import contextlib
import functools
import logging
import operator
import types
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pytest
import sympy

import symbolic_st as sst
from symbolic_st.theorems.conjectures.scanning import unnoticed_look

kind_of = type
log = logging.getLogger(__name__)


def is_half(value):
    return value is sympy.S.Half


helpers = types.ModuleType("helpers")
helpers.is_half = is_half
helpers.double = lambda value: 2 * value
by_name = {"half": [is_half]}
cached = functools.cache(is_half)


class Checker:
    def __call__(self, value):
        return self.outer(value)

    def outer(self, value):
        return self.inner(value)

    @staticmethod
    def inner(value):
        return is_half(value)


@dataclass(frozen=True)
class Scaler:
    factor: int = 1

    def __call__(self, value):
        return self.factor * value

    def unused(self, value):
        return is_half(value)


def closing_over(helper):
    return lambda value: helper(value)


def catching(value):
    try:
        return Fraction(value)
    except TypeError:
        return value


def suppressing(value):
    with contextlib.suppress(TypeError):
        return Fraction(value)


def recursive(value, depth=None):
    return value if depth is None else recursive(value)


@pytest.mark.parametrize(
    ("function", "look"),
    [
        (is_half, "`is` in is_half"),
        (catching, "`try` or `with` in catching"),
        (suppressing, "`try` or `with` in suppressing"),
        (lambda v: v is not sympy.S.Half, "`is`"),
        (lambda v: [w for w in v if (lambda: w is v)()], "`is`"),
        (lambda v: type(v), "`type`"),
        (lambda v: kind_of(v), "`type`"),
        (lambda v: id(v), "`id`"),
        (lambda v: operator.is_(v, v), "`is_`"),
        (lambda v: operator.is_not(v, v), "`is_not`"),
        (lambda v: helpers.is_half(v), "is_half"),
        (lambda v: by_name["half"][0](v), "is_half"),
        (lambda v: cached(v), "is_half"),
        (lambda v, helper=is_half: helper(v), "is_half"),
        (lambda v, *, helper=is_half: helper(v), "is_half"),
        (closing_over(is_half), "is_half"),
        (functools.partial(lambda helper, v: helper(v), is_half), "is_half"),
        (Checker(), "is_half"),
        (Checker().outer, "is_half"),
        (types.MethodType(lambda self, v: self.is_half(v), helpers), "is_half"),
        (lambda v: Checker().outer(v), "is_half"),
    ],
)
def test_a_look_is_found_wherever_the_function_names_it(function, look):
    assert look in unnoticed_look(function)


@pytest.mark.parametrize(
    "function",
    [
        recursive,
        lambda v: [sum(x for x in w) for w in {y: y for y in v}],
        lambda v, flag=True: v if flag is True else 0,
        lambda v: helpers.double(v),
        lambda v: np.dtype(int).type(2) * v,
        lambda v: log.debug("called") or sympy.binomial(4, 2) * np.sum([v]),
        lambda F: sst.interactions(F, "SV"),
        closing_over(sst.delta),
        Scaler(),
    ],
)
def test_harmless_code_is_not_doubted(function):
    assert unnoticed_look(function) is None
