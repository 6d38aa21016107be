"""The safeguards of the estimators' audits, each alone."""

import copy
import random
from fractions import Fraction
from itertools import count

import numpy as np
import pytest

from symbolic_st import limits
from symbolic_st.oracle import audit_estimator, expectation
from symbolic_st.oracle.audits.estimators import audit
from symbolic_st.oracle.audits.estimators import runs as evidence
from symbolic_st.oracle.audits.estimators.expectation import _RERUNS
from symbolic_st.oracle.audits.estimators.runs import Experiment, SampledGame
from symbolic_st.oracle.audits.isolation import NoVerdict
from symbolic_st.oracle.options import check_options
from tests.oracle.estimators import by_orders


def mean_of(draw):
    """The exact mean of one number, which `draw` makes from the generator."""
    reported = expectation(lambda values, n, order, budget, rng: {(0,): draw(rng)}, 1)(None, 1, 1)
    return dict(reported.entries)[0,]


def first_after_shuffling_rows(rng):
    rows = np.array([[0, 1], [2, 3]])
    rng.shuffle(rows, axis=1)
    return int(rows[0, 0])


def first_after_permuting_in_place(rng):
    rows = np.array([[0, 1], [2, 5]])
    rng.permuted(rows, out=rows)
    return int(rows[0, 0])


@pytest.mark.parametrize(
    ("draw", "mean"),
    [
        (lambda rng: int(np.prod(rng.choice(2, 2))), Fraction(1, 4)),
        (lambda rng: int(rng.choice([0, 0, 6], 2, replace=False, p=[0.5, 0.25, 0.25])[1]), 2),
        (lambda rng: int(rng.multinomial(2, [1, 0, 0])[0]), 2),
        (first_after_shuffling_rows, Fraction(1, 2)),
        (first_after_permuting_in_place, 2),
    ],
)
def test_exact_means(draw, mean):
    assert mean_of(draw) == mean


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng: rng.choice(2, p=[1.5, -0.5]),
        lambda rng: rng.choice(2, p=[0.5, 0.25]),
        lambda rng: rng.choice(3, p=[0.5, 0.5]),
        lambda rng: rng.integers(0),
    ],
)
def test_a_draw_that_numpy_refuses_has_no_mean(draw):
    for run in (lambda: draw(np.random.default_rng(0)), lambda: mean_of(draw)):
        with pytest.raises(ValueError):
            run()


def with_state(first, later):
    """It draws in one way during the first sequence of choices and its repeats, and in another from then on."""
    calls = count()
    return lambda rng: 0 * (first if next(calls) <= _RERUNS else later)(rng)


@pytest.mark.parametrize(
    ("draw", "reason"),
    [
        (lambda rng: int(rng.choice(3, 2, replace=False, shuffle=False)[0]), "shuffle=False"),
        (lambda rng: int(copy.deepcopy(rng).integers(2)), "copies"),
        (with_state(lambda rng: rng.integers(2), lambda rng: 0), "keeps state"),
        (with_state(lambda rng: rng.integers(2), lambda rng: rng.integers(3)), "keeps state"),
    ],
)
def test_choices_that_cannot_be_listed_give_no_mean(draw, reason):
    with pytest.raises(NoVerdict, match=reason):
        mean_of(draw)


def test_a_mean_that_time_cut_short_is_no_mean(monkeypatch):
    monkeypatch.setattr(limits, "EXPECTATION_SECONDS", -1)
    with pytest.raises(NoVerdict, match="too many"):
        mean_of(lambda rng: int(rng.integers(2)))


def test_one_run_without_a_number_leaves_the_mean_without_one():
    assert np.isnan(mean_of(lambda rng: 1 if rng.integers(9) else float("nan")))


def test_a_coalition_is_the_same_in_any_sequence():
    estimator = expectation(lambda values, n, order, budget, rng: {tuple(rng.permutation(2).tolist()): 1}, 1)
    assert [value for _, value in estimator(None, 2, 2).entries] == [1]


def around(mean):
    return mean + np.array([-0.001, 0.001] * 8)


@pytest.mark.parametrize(
    ("earlier", "later", "stays"), [(0.1, 0.1, True), (0.4, 0.1, False), (0.005, 0.005, False)], ids=str
)
def test_an_error_stays_only_if_it_is_above_the_floor_and_has_not_halved(earlier, later, stays):
    assert evidence.stays(around(earlier), around(later), floor=0.01, rate=0.001) is stays


def test_the_smaller_sample_gives_the_degrees_of_freedom():
    few, many = np.array([0.0, 2.0]), np.zeros(100)
    assert evidence.margin(0.025, [few, many]) == pytest.approx(12.706, abs=1e-3)


def experiment(estimator):
    game, terms = SampledGame("mine", 2, {1: 1, 2: 2, 3: 4}), check_options("STII", "float64", None, ())
    return Experiment(estimator, game, 1, 64, terms, 0, 30)


@pytest.mark.parametrize("draw", [random.random, np.random.rand])
def test_the_shared_generators_are_seeded_for_each_run_and_put_back(draw):
    before = random.getstate()
    errors = experiment(lambda *arguments: [draw(), 0.0]).errors(4, 3).table[:, 0]
    assert len(set(errors)) == 3 and random.getstate() == before


def test_the_calls_of_the_costliest_run_are_counted():
    sizes = iter([2, 5, 3])
    assert experiment(lambda values, n, *others: values(np.ones((next(sizes), n)))[:2]).errors(4, 3).most_calls == 5


@pytest.mark.parametrize("players", [3, 4, 5, 12, 20])
def test_a_fault_on_any_one_of_the_games_is_found(players):
    def estimator(values, n, order, budget, rng):
        return by_orders(values, n, order, budget, rng) + 100 * (n == players)

    found = audit_estimator(estimator, "SV", max_budget=512, seeds=8)
    assert (found.verdict, found.bias_bound) == ("wrong", None) and f"{players}" in found.reasons[0]


def test_an_error_that_is_neither_confirmed_nor_cleared_leaves_a_doubt(monkeypatch):
    monkeypatch.setattr(evidence, "stays", lambda *arguments: False)
    monkeypatch.setattr(audit, "_ROUNDS", 1)
    found = audit_estimator(lambda values, n, k, budget, rng: rng.random(n), "SV", max_budget=64, seeds=8)
    assert found.verdict == "inconclusive" and "do not show whether that error shrinks" in str(found)
