"""Variances, error bounds and best fits: a sum of squares, or a game."""

import json
import random
from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest

import symbolic_st as sst
from symbolic_st import recheck
from symbolic_st.theorems.conjectures import cases
from symbolic_st.theorems.conjectures.certificates import certificate_document
from symbolic_st.theorems.conjectures.squares import SumOfSquares


def norm(F):
    return sum(F[S] ** 2 for S in sst.subsets(F.players))


def banzhaf_gap(bound):
    return lambda F: (sst.interactions(F, "BV")[1] - sst.interactions(F, "BV")[2]) ** 2 <= bound * norm(F)


def fits_best(index):
    def claim(F, G):
        fit, coalitions = sst.interactions(F, index, 2), sst.subsets(F.players)
        ours = sum((F[T] - sum(fit[S] for S in sst.subsets(T) if len(S) <= 2)) ** 2 for T in coalitions)
        return ours <= sum((F[T] - G[T]) ** 2 for T in coalitions)

    return claim


def has_degree_two(F, G):
    return all(sst.delta(G, S) == 0 for S in sst.subsets(G.players) if len(S) > 2)


@pytest.mark.parametrize(("n", "sharp"), [(3, 1), (4, Fraction(1, 2)), (7, Fraction(1, 16))])
def test_a_sharp_bound(n, sharp):
    report = sst.prove(banzhaf_gap(sharp), n)
    assert report and "rechecked" in report.checks[0].note and "(a square)" in str(report)
    below = banzhaf_gap(sharp - Fraction(1, 10**30))
    assert not below(sst.prove(below, n).witness.game)


def test_an_order_with_its_reverse_has_no_more_variance():
    def claim(F):
        def error(order):
            return F[order[: order.index(1) + 1]] - F[order[: order.index(1)]] - sst.interactions(F, "SV")[1]

        orders = list(permutations(F.players))
        return sum(((error(each) + error(each[::-1])) / 2) ** 2 for each in orders) <= sum(
            error(each) ** 2 for each in orders
        )

    assert sst.prove(claim, range(2, 5))


def test_the_best_fit():
    assert sst.prove(fits_best("FBII"), 4, given=has_degree_two)
    assert has_degree_two(*sst.prove(fits_best("FSII"), 4, given=has_degree_two).witness.games)
    assert sst.prove(fits_best("FBII"), 3).verdict == "refuted"


@pytest.mark.parametrize(
    ("claim", "given", "verdict"),
    [
        (lambda F: F[1] ** 2 > 0, None, "refuted"),
        (lambda F: F[1] ** 2 - F[1] + Fraction(1, 4) >= 0, None, "proved"),
        (lambda F: F[1] ** 2 - F[1] + Fraction(1, 4) > 0, None, "refuted"),
        (lambda F: F[1] ** 2 > F[1] - 1, None, "proved"),
        (lambda F: F[1] * F[2] >= -(10**20), None, "refuted"),
        (lambda F: F[1] ** 2 + F[2] >= -(10**20), None, "refuted"),
        (lambda F: F[1] * F[2] <= Fraction(1, 4), lambda F: F[1] + F[2] == 1, "proved"),
        (lambda F: F[1] * F[2] < Fraction(1, 4), lambda F: F[1] + F[2] == 1, "refuted"),
        (lambda F: F[1] ** 2 == F[2] ** 2, "symmetric", "proved"),
        (lambda F: F[1] ** 2 < 0 or 2 * F[1] * F[2] <= norm(F), "monotone", "proved"),
        (lambda F: F[1] * F[2] >= 0, "capacity", "undecided"),
        (lambda F: F[1] * F[2] >= F[1], "capacity", "refuted"),
        (lambda F: F[1] ** 4 >= 0, None, "undecided"),
        (lambda F: abs(F[1] - F[2]) ** 2 <= 2 * norm(F), None, "proved"),
        (lambda F: abs(F[1] - F[2]) * abs(F[1] - F[2]) <= Fraction(199, 100) * norm(F), None, "refuted"),
        (lambda F: (abs(F[1]) - 1) ** 2 == (F[1] - 1) ** 2, None, "refuted"),
        (lambda F: abs(F[1]) * abs(F[2]) == F[1] * F[2], None, "refuted"),
    ],
)
def test_strictness_premises_and_absolute_values(claim, given, verdict):
    assert sst.prove(claim, 2, given=given).verdict == verdict


@pytest.mark.parametrize("seed", range(12))
def test_verdicts_agree_with_eigenvalues(seed):
    draw = random.Random(seed)
    factor = np.array([[draw.randint(-2, 2) for _ in range(5)] for _ in range(draw.randint(2, 6))])
    matrix = (factor.T @ factor - np.diag([draw.random() < 0.2 for _ in range(5)])).tolist()

    def claim(F):
        z = [1, *(F[S] for S in sst.subsets(2))]
        return sum(matrix[i][j] * z[i] * z[j] for i in range(5) for j in range(5)) >= 0

    assert sst.prove(claim, 2).verdict == ("proved" if np.linalg.eigvalsh(matrix).min() > -1e-9 else "refuted")


def test_a_wrong_sum_of_squares_proves_nothing(monkeypatch):
    monkeypatch.setattr(cases, "sum_of_squares", lambda *_, **__: SumOfSquares(0, [], []))
    report = sst.prove(banzhaf_gap(Fraction(1, 2)), 4)
    assert report.verdict == "undecided" and "the checker rejects" in report.checks[0].note


@pytest.mark.parametrize(
    "damage",
    [
        lambda step: step["squares"].pop(),
        lambda step: step["squares"].extend([["1", {"F{1}": "1"}], ["-1", {"F{1}": "1"}]]),
        lambda step: step["products"].clear(),
        lambda step: step["products"].update({"claim": {}}),
    ],
)
def test_the_checker_rejects_damaged_squares(damage):
    document = json.loads(json.dumps(certificate_document(sst.prove(fits_best("FBII"), 3, given=has_degree_two))))
    assert "PROVED" in recheck.check(json.dumps(document))
    damage(document["proofs"][0]["statements"][0]["proof"])
    with pytest.raises(ValueError, match=r"add up|negative|not an equation"):
        recheck.check(json.dumps(document))
