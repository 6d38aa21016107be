import contextlib
import copy
import functools
import math
import numbers
import pickle
from fractions import Fraction

import numpy as np
import pytest
import sympy

import symbolic_st as sst

c = sympy.Symbol("c")


def shared_out(F, index="STII"):
    values, shapley = sst.interactions(F, index, 2), sst.interactions(F, "SV")
    return [(sum(v / len(S) for S, v in values.items() if i in S), shapley[i]) for i in F.players]


@pytest.mark.parametrize(
    "identity",
    [
        shared_out,
        lambda F: (sst.interactions(F, "k-SII", 2), sst.interactions(F, "FSII", 2)),
        lambda F: (sst.permutation_average(F, {1, 2}), sst.integral_remainder(F, {1, 2})),
        lambda F: (sympy.Rational(1, 3) * F[1] + Fraction(2, 3) * F({1}), np.int64(1) * F[1]),
        lambda F: (0.5 * F[1] / 3 + c * F[2], F[1] / 6 + F[2] * c),
        lambda F: ((F[1] + F[2]) ** 2, F[1] * F[1] + 2 * F[1] * F[2] - -(F[2] ** 2)),
        lambda F: (1 - F[1], -(F[1] - 1)),
        lambda F: (np.mean([F[1], F[2]]), (c + F[1] + F[2] - c) / 2),
        lambda F: (
            sum(v**2 for v in sst.interactions(F, "Fourier").values()),
            sum(F[S] ** 2 for S in sst.subset_lattice(3)) / 8,
        ),
        lambda F: (sst.delta(sst.games.from_function(lambda S: F[S | {3}] - F[S], 2), {1, 2}), sst.delta(F, {1, 2, 3})),
        lambda F: (sst.multilinear_extension(F)(1, 0, 1), F[1, 3]),
        lambda F: (copy.deepcopy({1: F[1]})[1] + copy.copy(F[2]), copy.deepcopy(F)[1] + F[2]),
        lambda F: ((F / 2)[1] * 2**c, F[1] * 2**c / 2),
        lambda F: (functools.reduce(lambda a, b: a + b, [Fraction(1, 2) * F[1]] * 2), F[1]),
    ],
)
def test_true_identities_are_proved(identity):
    report = sst.prove(identity, n=3)
    assert (report.verdict, report.scope) == ("proved", "every game with 3 players")


def test_a_range_finds_the_fewest_players_that_refute():
    report = sst.prove(lambda F: (sst.interactions(F, "k-SII", 2), sst.interactions(F, "FSII", 2)), n=range(2, 6))
    assert [check.verdict for check in report] == ["proved", "proved", "refuted", "refuted"]
    assert report.witness.description == "the unanimity game of {1, 2, 3, 4}"
    assert (report.witness.left, report.witness.right) == (Fraction(-1, 4), Fraction(-1, 5))


@pytest.mark.parametrize(
    "identity",
    [
        lambda F: shared_out(F, "SII"),
        lambda F: (F[1] ** 2, F[1]),
        lambda F: (F[1] + 1, F[1]),
        lambda F: (0 if isinstance(F[1], sympy.Expr) and abs(F[1]) < 2**-40 else F[1], F[1]),
        lambda F: (c * F[1], F[1]),
        lambda F: (abs(F[1]), F[1]),
        lambda F: (max(F[1], F[2]), F[1]),
        lambda F: (1 if F[1] == 0 else 0, 0),
        lambda F: (1 if F[1] else 0, 1),
        lambda F: (len({F[1], F[2]}), 2),
        lambda F: (int(isinstance(F[1], sympy.Integer)), 0),
        lambda F: (F[1] * (F[1] - 1) * (F[1] + 1) * (F[1] - 2), 0),
    ],
)
def test_false_identities_are_refuted_on_a_game_that_replays(identity):
    witness = sst.prove(identity, n=3).witness
    returned = identity(witness.game)
    failing = [pair for pair in (returned if isinstance(returned, list) else [returned]) if pair[0] != pair[1]]
    assert failing and (witness.relation != "=" or (witness.left, witness.right) in failing)


def asking_sympy(F):
    with contextlib.suppress(sympy.SympifyError):
        if sympy.sympify(F[1]) == 987654321:
            return 1, 0
    return sympy.Integer(2) * F[1], F[1] * sympy.Integer(2)


def swallowing(F):
    with contextlib.suppress(Exception):
        if F[1] == 987654321:
            return 1, 0
    return 0, 0


def converting(F):
    try:
        return int(Fraction(F[1]) == 987654321), 0
    except TypeError:
        return 0, 0


@functools.singledispatch
def dispatched(value):
    return 0


dispatched.register(sympy.Integer, lambda value: int(value == 987654321))


def verifying(F):
    """The index is efficient exactly if the one dividend is zero."""
    game = sst.games.from_dividends({(1, 2): F[1] - 987654321})
    return int(sst.verify(game, 2, index="SII", claim="efficiency").verdict == "proved"), 0


@pytest.mark.parametrize(
    "identity",
    [
        converting,
        asking_sympy,
        lambda F: ({987654321: 1}.get(F[1], 0), 0),
        lambda F: (str(F[1]) == "987654321", 0),
        lambda F: (getattr(F[1], "p", 0) == 987654321, 0),
        lambda F: (math.sqrt(abs(F[1])) ** 2, abs(F[1])),
        lambda F: (F[1] / F[1], 1),
        lambda F: ((F[1] - 987654321) / (F[1] - 987654321), 1),
        lambda F: (sst.multilinear_extension(F).expression == 987654321, 0),
        lambda F: (F[2], F[2]) if isinstance(F[1], sympy.Integer) else (F[1], F[1]),
        lambda F: [],
        lambda F: (isinstance(F[1], numbers.Number) and F[1] == 987654321, 0),
        lambda F: (int(isinstance(F[1], sympy.Integer) and F[1] == 987654321), 0),
        lambda F: (int(isinstance(F[1], numbers.Integral) and F[1] == 987654321), 0),
        lambda F: (int(type(F[1]) is sympy.Integer and F[1] == 987654321), 0),
        lambda F: (int(F[1] is sympy.S.Half), 0),
        lambda F: (dispatched(F[1]), 0),
        lambda F: ((F / (F[1] - 987654321))[2], (F / (F[1] - 987654321))[2]),
        verifying,
        lambda F: (int(bool(sst.verify(F, 2, index="SII", claim="efficiency")) and F[1] == 987654321), 0),
        lambda F: (0 * len(pickle.dumps(F[1])), 0),
        lambda F: (0 * len(pickle.dumps(F)), 0),
    ],
)
def test_what_cannot_be_traced_is_never_proved(identity):
    assert sst.prove(identity, n=3).verdict == "undecided"


@pytest.mark.parametrize(
    "identity",
    [
        swallowing,
        lambda F: swallowing({1: copy.deepcopy(F[1])}),
        lambda F: swallowing(copy.deepcopy(F)),
        lambda F: (F[1] == 987654321, 0),
        lambda F: (1 if F[1] > 10**50 else 0, 0),
        lambda F: (sst.shapley_taylor(F, 2)[1, 2] == 987654321, 0),
        lambda F: (sst.games.from_function(lambda S: F[S], 3)[1] == 987654321, 0),
    ],
)
def test_a_branch_that_no_ordinary_game_takes_is_found(identity):
    left, right = identity(sst.prove(identity, n=3).witness.game)
    assert left != right


@pytest.mark.parametrize(
    ("identity", "error", "message"),
    [
        (lambda F: F[1], sst.InputError, "must return a comparison"),
        (lambda F: ([F[1], F[2]], [F[1], F[2]]), sst.InputError, "zip"),
        (lambda F: (F[1] * (1 / 3), F[1] / 3), sst.InputError, "has been rounded"),
        (lambda F: (F[1] * (1e9 / 3), F[1]), sst.InputError, "has been rounded"),
        (lambda F: (F[7], 0), sst.InputError, "7 is not a player"),
        (lambda F: (len(F[1]), 0), TypeError, "len"),
    ],
)
def test_mistakes_in_the_identity_are_reported(identity, error, message):
    with pytest.raises(error, match=message):
        sst.prove(identity, n=3)
