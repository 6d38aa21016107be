import functools
import logging
import operator
import types
from dataclasses import dataclass

import numpy as np
import pytest
import sympy

import symbolic_st as sst
from symbolic_st.tracing.rebinding import Rebound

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


def by_inner_functions(value):
    return [(lambda: value is sympy.S.Half)(), (lambda: 0)()]


class Parameters:
    q = sympy.Symbol("q")


def recursive(value, depth=None):
    return value if depth is None else recursive(value)


@pytest.mark.parametrize(
    ("function", "look"),
    [
        (is_half, "`is` in is_half"),
        (lambda v: v is is_half, "`is`"),
        (by_inner_functions, "`is`"),
        (lambda v: Parameters.q == 1, "keeps a parameter in a class"),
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
    assert look in Rebound(function).blind_spot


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
    assert Rebound(function).blind_spot is None


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_a_test_of_identity_with_a_whole_number_is_found():
    code = compile("lambda value: value is 0", "<claim>", "eval").co_consts[0]
    assert Rebound(types.FunctionType(code, {"__name__": "mine"})).blind_spot


q = sympy.Symbol("q")
helpers.q = q


class Holder:
    def __init__(self):
        self.parameter = q

    def __call__(self, F):
        return F[1] == F[1] + int(self.parameter == 1)


@pytest.mark.parametrize(
    "claim",
    [
        lambda F: F[1] == F[1] + int(q == 1),
        lambda F, p=q: F[1] == F[1] + int(p == 1),
        lambda F, ps=({"p": [q]},): F[1] == F[1] + int(ps[0]["p"][0] == 1),
        lambda F: F[1] == F[1] + int(helpers.q == 1),
        lambda F: F[1] == F[1] + int(sympy.Symbol("p") == 1),
        lambda F: F[1] == F[1] + int(sympy.symbols("a b")[1] == 1),
        lambda F: F[1] == F[1] + int(Parameters.q == 1),
        lambda F: F[1] == F[1] + {1: 1}.get(q, 0),
        lambda F: F[1] == F[1] + int(bool(q.is_zero)),
        lambda F: F[1] == F[1] + (0 if q else 1),
        lambda F: F[1] == F[1] + int(q.equals(1)),
        closing_over(lambda F: F[1] == F[1] + int(q in (1, 2))),
        functools.partial(lambda p, F: F[1] == F[1] + int(p == 1), q),
        Holder(),
    ],
)
def test_a_branch_on_a_parameter_is_seen_wherever_that_is_kept(claim):
    assert sst.prove(claim, 1).verdict == "undecided"


def test_the_users_own_function_and_data_are_not_changed():
    holder = Holder()
    sst.prove(holder, 1)
    assert holder.parameter is q and helpers.q is q and globals()["q"] is q
