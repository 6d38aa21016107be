import copy
import itertools
import json
import math
import random
import shutil
import signal
import sys
import time
from collections import Counter
from fractions import Fraction
from itertools import count
from xml.etree import ElementTree

import numpy as np
import pytest

import symbolic_st as sst
from symbolic_st import limits
from symbolic_st.oracle import audit, audit_estimator, expectation
from symbolic_st.oracle.audits.estimators import audit as estimator_audit
from symbolic_st.oracle.audits.estimators import runs as evidence
from symbolic_st.oracle.audits.estimators.choices import Choices, ChoosingGenerator
from symbolic_st.oracle.audits.estimators.expectation import _RERUNS
from symbolic_st.oracle.audits.estimators.runs import Experiment, SampledGame
from symbolic_st.oracle.audits.isolation import NoVerdict
from symbolic_st.oracle.options import check_options
from tests.oracle import estimators
from tests.oracle.estimators import by_orders
from tests.test_docs import ROOT, blocks


def exact_audit(estimator, budget=4):
    return audit(expectation(estimator, budget), "SV", max_players=3, isolate=False)


def shuffled(rng):
    items = [0, 1, 2]
    rng.shuffle(items)
    return items


def between(rng):
    number = rng.random()
    return [number < 0.75, number > 0.25]


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng: rng.integers(3, size=2),
        lambda rng: rng.integers([1, 0], 2, endpoint=True),
        lambda rng: rng.choice(3, 2, replace=False),
        lambda rng: rng.choice([5, 6, 7], 2, replace=False, p=[0.7, 0.2, 0.1]),
        lambda rng: rng.choice([[1, 2], [3, 4]], p=[0.25, 0.75], axis=1),
        lambda rng: rng.permutation(3),
        lambda rng: rng.permuted([[0, 1], [2, 3]], axis=0),
        lambda rng: rng.binomial(3, 0.3),
        lambda rng: rng.binomial(np.int64(3), 0.3),
        lambda rng: rng.choice(3),
        lambda rng: rng.integers(3),
        lambda rng: rng.integers(3, dtype=int),
        lambda rng: rng.permuted(np.zeros((0, 3)), axis=1),
        lambda rng: rng.multinomial(2, [0.5, 0.3, 0.2]),
        lambda rng: rng.random(2) < np.array([0.2, 0.9]),
        lambda rng: np.array([0.5, 1.5]) >= rng.uniform(0, 2),
        shuffled,
        between,
    ],
)
def test_each_draw_has_the_outcomes_and_the_probabilities_of_numpys(draw):
    exact, start = Counter(), []
    while start is not None:
        choices = Choices(start)
        exact[str(np.asarray(draw(ChoosingGenerator(choices))).tolist())] += choices.probability
        start = choices.following()
    rng = np.random.default_rng(0)
    seen = Counter(str(np.asarray(draw(rng)).tolist()) for _ in range(2000))
    assert type(draw(ChoosingGenerator(Choices([])))) is type(draw(rng))
    assert sum(exact.values()) == 1 and exact.keys() == seen.keys()
    assert all(abs(seen[outcome] / 2000 - chance) < 0.04 for outcome, chance in exact.items())


@pytest.mark.slow
def test_an_unbiased_estimator_passes_and_the_least_bias_is_found():
    assert exact_audit(by_orders, 8)
    found = exact_audit(lambda *arguments: by_orders(*arguments, fixed=1e-9))
    assert found.verdict == "wrong" and "sst.oracle.expectation(backend, 4)" in found.findings[0].test


def test_the_mean_is_exact_and_counts_a_missing_value_as_zero():
    def estimator(value_function, n, order, budget, rng):
        return {(0,): 1, (1,): 3} if rng.integers(3) else {(1,): 1}

    assert dict(expectation(estimator, 1)(None, 2, 1).entries) == {(0,): Fraction(2, 3), (1,): Fraction(7, 3)}


def until_different(rng):
    while rng.integers(2) == rng.integers(2):
        pass


def swallows(rng):
    try:
        rng.normal()
    except BaseException:
        return 0


@pytest.mark.parametrize(
    ("also", "reason"),
    [
        (until_different, "do not end"),
        (lambda rng: rng.integers(2**32), "do not end, or have too many"),
        (lambda rng: rng.normal(), "rng.normal"),
        (swallows, "rng.normal"),
        (lambda rng: rng.spawn(1), "rng.spawn"),
        (lambda rng: np.argsort(rng.random(3)), "random float"),
        (lambda rng: int(3 * rng.random()), "random float"),
        (lambda rng: np.round(rng.random(3)), "random float"),
        (lambda rng: rng.random(3).astype(np.float32), "random float"),
        (lambda rng: rng.random(out=np.zeros(2)), "rng.random in a way"),
        (lambda rng: np.finfo(rng.random(3).dtype), "on the stand-in"),
        (lambda rng: np.random.Generator.random(rng), "other than `rng`"),
        (lambda rng: np.random.rand(), "other than `rng`"),
        (lambda rng: random.random(), "other than `rng`"),
    ],
)
def test_randomness_that_cannot_be_listed_gives_no_verdict(also, reason):
    found = exact_audit(lambda *arguments: (also(arguments[-1]), 2 * by_orders(*arguments))[1])
    assert (found.verdict, found.findings) == ("inconclusive", ()) and reason in str(found)


def test_nor_does_a_generator_of_the_estimators_own():
    seeds = itertools.count()
    found = exact_audit(lambda *arguments: by_orders(*arguments[:-1], np.random.default_rng(next(seeds))))
    assert found.verdict == "inconclusive" and "other than `rng`" in str(found)


def test_games_that_are_too_large_leave_the_audit_inconclusive():
    found = audit(expectation(by_orders, 4), "SV", min_players=9, max_players=9)
    assert found.verdict == "inconclusive" and "max_players" in str(found)


@pytest.mark.parametrize("estimator", [by_orders, estimators.shrunk_at_first])
@pytest.mark.slow
def test_an_estimator_that_converges_is_consistent(estimator):
    found = audit_estimator(estimator, "SV")
    assert found and found.kept_budget and 0 < found.bias_bound < 0.04 and "is ruled out" in str(found)
    assert [row.budget for row in found.rows[:5]] == [16, 64, 256, 1024, 4096]


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["sometimes_in_order", "interactions_too_large", "ignores_the_budget", "forgets_the_later_arrivals"]
)
def test_an_error_that_stays_is_wrong(name):
    found = audit_estimator(getattr(estimators, name), "SV")
    assert (found.verdict, bool(found), found.bias_bound) == ("wrong", False, None)
    assert "at the level 0.10%" in str(found)


@pytest.mark.parametrize(
    ("estimator", "reason"),
    [
        (lambda *arguments: 1 / 0, "ZeroDivisionError"),
        (lambda f, n, *others: [np.nan] * n, "not finite"),
        (lambda *arguments: {}, "cannot be read"),
        (lambda f, n, k, budget, rng: by_orders(f, n, k, budget, rng) + rng.normal(size=n) * 9 / budget**0.5, "noise"),
    ],
)
def test_anything_else_is_inconclusive(estimator, reason):
    found = audit_estimator(estimator, "SV", max_budget=256, seeds=8)
    assert found.verdict == "inconclusive" and reason in str(found) and not found


def test_it_is_seeded_also_for_a_shared_generator_which_is_put_back():
    def estimator(f, n, k, budget, rng):
        return by_orders(f, n, k, 2 * budget, np.random.default_rng(np.random.randint(10**9)))

    before = np.random.get_state()[1].copy()
    first, again, other = (audit_estimator(estimator, "SV", max_budget=64, seeds=8, seed=s) for s in (1, 1, 2))
    assert first == again != other and (np.random.get_state()[1] == before).all()
    assert not first.kept_budget and "was not kept" in str(first)


@pytest.mark.parametrize(("scale", "verdict"), [(1, "consistent"), (1.5, "inconclusive")])
def test_an_estimator_that_lists_small_games_is_made_to_sample(scale, verdict):
    def estimator(f, n, k, budget, rng):
        if budget < 2**n:
            return scale * by_orders(f, n, k, budget, rng)
        coalitions = np.arange(2**n)[:, None] >> np.arange(n) & 1
        shares = np.array([1 / (n * math.comb(n - 1, size)) for size in range(n)] + [0])
        sizes = coalitions.sum(axis=1, keepdims=True)
        return f(coalitions) @ np.where(coalitions, shares[sizes - 1], -shares[sizes])

    found = audit_estimator(estimator, "SV", max_budget=512, seeds=16, max_players=12)
    assert (found.verdict, found.rows[-1].game) == (verdict, "sparse, 12 players")


def test_a_diverging_estimator_is_wrong_and_high_orders_get_more_budget():
    found = audit_estimator(lambda *arguments: {(0,): 1e300}, "STII", order=3, seeds=8)
    assert (found.verdict, found.rows[4].budget) == ("wrong", 16_384)


@pytest.mark.slow
def test_the_manual(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks(ROOT / "docs/estimators.md", "python")), {})  # noqa: S102
    assert (tmp_path / "errors.svg").exists()


def test_a_budget_that_is_too_small_accuses_nobody():
    found = audit_estimator(by_orders, "SV", max_budget=16)
    assert found.verdict == "inconclusive" and "needs a max_budget of 64" in str(found)
    at_least_eight = lambda f, n, k, budget, rng: by_orders(f, n, k, max(budget, 8 * n + 8), rng)  # noqa: E731
    assert audit_estimator(at_least_eight, "SV", max_budget=64).verdict == "inconclusive"


def test_the_games_keep_to_the_stated_numbers_of_players_and_their_budgets_start_above_those():
    found = audit_estimator(by_orders, "SV", min_players=5, max_players=16, seeds=8, max_budget=1024)
    assert [(row.game, row.budget) for row in found.rows if row.budget <= 16] == [
        ("dense, 5 players", 16),
        ("sparse, 12 players", 16),
    ]
    assert found.rows[-1].game == "sparse, 16 players"


def test_a_fixed_seed_is_named_but_zeros_are_wrong():
    for found in (
        audit_estimator(estimators.with_a_fixed_seed, "SV", seeds=8),
        exact_audit(estimators.with_a_fixed_seed),
    ):
        assert found.verdict == "inconclusive" and "fixed seed" in str(found)
    zeros = lambda f, n, *others: np.zeros(n)  # noqa: E731
    assert (audit_estimator(zeros, "SV", seeds=8).verdict, exact_audit(zeros).verdict) == ("wrong", "inconclusive")


def test_a_finding_needs_the_real_generator_to_agree():
    def picky(f, n, k, budget, rng):
        return by_orders(f, n, k, budget, rng) * (1 if isinstance(rng.random(), float) else 2)

    assert "other outcomes" in str(exact_audit(picky))
    (finding,) = exact_audit(lambda f, n, k, budget, rng: [1 / 0] if rng.integers(2) else [0] * n).findings[:1]
    assert "ZeroDivisionError" in finding.detail


@pytest.mark.slow
def test_a_skewed_estimator_is_not_accused_and_rare_failures_are_within_the_bound():
    assert audit_estimator(estimators.by_coalitions, "SV", min_players=20, max_budget=1024).verdict != "wrong"
    for seed in range(12):
        found = audit_estimator(estimators.fails_now_and_then, "SV", max_players=3, seed=seed)
        assert found.verdict != "wrong" and (not found or found.bias_bound >= 0.02 / 3)


def test_without_the_signals_of_posix(monkeypatch):
    monkeypatch.delattr(signal, "SIGUSR2")
    monkeypatch.delattr(signal, "pthread_kill")
    assert audit_estimator(by_orders, "SV", max_players=3)
    assert "no answer within" in str(audit_estimator(lambda *_: time.sleep(1), "SV", max_players=3, timeout=0.05))


def test_a_command_keeps_its_backslashes_on_windows(monkeypatch):
    monkeypatch.setattr(shutil, "which", str)
    monkeypatch.setattr(sys, "platform", "win32")
    found = sst.oracle.command(r'"C:\Program Files\node.exe" tools\values.js', "SV")
    assert found.arguments == (r"C:\Program Files\node.exe", r"tools\values.js")


def test_students_quantile():
    sample = np.array([0.0, 2.0] * 5 + [1.0])  # Its variance is 1, with 10 degrees of freedom.
    assert evidence.margin(0.025, [sample]) * 11**0.5 == pytest.approx(2.228, abs=1e-3)


@pytest.mark.slow
def test_the_command_line(run, tmp_path):
    arguments = "--index", "SV", "--max-budget", 1024, "--seeds", 16, "--plot", tmp_path / "errors.svg"
    passed = run("audit-estimator", "tests.oracle.estimators:by_orders", *arguments, "--json")
    assert (passed.exit_code, json.loads(passed.stdout)["kept_budget"]) == (0, True)
    assert "1,024" in "".join(ElementTree.parse(tmp_path / "errors.svg").getroot().itertext())
    assert run("audit-estimator", "tests.oracle.estimators:ignores_the_budget", *arguments).exit_code == 1
    exact = "--index", "SV", "--expectation", 3, "--max-players", 2
    assert [run("audit", f"tests.oracle.estimators:{f}", *exact).exit_code for f in ("by_orders", "too_large")] == [
        0,
        1,
    ]


@pytest.mark.parametrize(
    "options",
    [{"seeds": 2}, {"false_alarm_rate": 0}, {"max_budget": 3}, {"order": 2}, {"min_players": 21}, {"max_players": 65}],
)
def test_refusals(options):
    with pytest.raises(sst.InputError):
        audit_estimator(by_orders, "SV", **options)


def test_an_index_that_names_its_players_is_sent_to_the_audit_that_takes_it():
    owen = sst.indices.owen([[0, 1], [2]])
    with pytest.raises(sst.InputError, match=r"one fixed set of players.*audit\(expectation"):
        audit_estimator(by_orders, owen)
    assert audit(expectation(by_orders, 4), owen, isolate=False).verdict == "wrong"


def test_an_obstacle_is_named_once_for_all_sizes():
    report = exact_audit(lambda value_function, n, order, budget, rng: rng.normal(size=n))
    (said,) = report.not_compared
    assert report.verdict == "inconclusive" and said.startswith("some games of 1, 2 and 3 players, as ")


@pytest.mark.slow
def test_an_error_that_falls_slowly_at_a_low_budget_is_no_fault():
    found = sst.oracle.audit_estimator(estimators.shrunk_at_first, "SV", max_budget=64, max_players=3)
    assert found.verdict == "inconclusive" and "Raise max_budget" in found.reasons[0]


# The safeguards of the estimators' audits, each alone.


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
    monkeypatch.setattr(estimator_audit, "_ROUNDS", 1)
    found = audit_estimator(lambda values, n, k, budget, rng: rng.random(n), "SV", max_budget=64, seeds=8)
    assert found.verdict == "inconclusive" and "do not show whether that error shrinks" in str(found)
