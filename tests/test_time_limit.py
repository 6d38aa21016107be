"""A job ends in time, or is refused or stopped by the clock. Here time passes only where a test says so."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pytest
import sympy

import symbolic_st as sst
from symbolic_st import progress
from symbolic_st.games import from_vector, generic
from symbolic_st.indices.interactions import _IndexOnGame
from symbolic_st.theorems.runner import Case, plan
from symbolic_st.theorems.shapley_taylor.claims import SHAPLEY_TAYLOR
from symbolic_st.theorems.tally import Tally

TABLE = from_vector([number**3 % 11 for number in range(64)], "binary")


class Clock:
    def __init__(self, monkeypatch):
        self.now, self._monkeypatch = 0, monkeypatch
        monkeypatch.setattr(progress, "monotonic", lambda: self.now)

    def slowed(self, function, seconds):
        def slow(*arguments, **named):
            self.now += seconds
            return function(*arguments, **named)

        return slow

    def slow_down(self, owner, name, seconds):
        self._monkeypatch.setattr(owner, name, self.slowed(getattr(owner, name), seconds))


@pytest.fixture
def clock(monkeypatch):
    return Clock(monkeypatch)


def test_a_job_that_will_clearly_not_fit_is_refused_early(clock):
    clock.slow_down(_IndexOnGame, "__call__", 0.4)
    result = sst.shapley_taylor(from_vector(range(2**10), "binary"), 10)
    with pytest.raises(sst.LimitError, match=r"1,024 values of STII would take about 7 minutes.*--time-limit 615"):
        dict(result)
    assert clock.now < 3
    with sst.time_limit(615):
        assert len(dict(result)) == 1024


def test_a_job_that_might_fit_is_stopped_at_the_limit(clock):
    clock.slow_down(_IndexOnGame, "__call__", 1)
    with pytest.raises(sst.LimitError, match="was stopped at the time limit"):
        dict(sst.shapley_taylor(TABLE, 6))
    assert clock.now == 61


def test_closed_forms_with_many_exceptions_are_under_the_clock(clock):
    index = sst.indices.from_moebius_weights(lambda r: 1 / r if r < 30 else 0, baseline=True)
    clock.slow_down(sympy, "binomial", 1)
    with pytest.raises(sst.LimitError, match="Listing these weights"):
        sst.weights(index, "all", 1)


def test_one_slow_step_refuses_nothing(clock):
    with progress.job("A job", ""):
        for step in progress.track(range(10**4), 10**4, "steps"):
            clock.now += 20 if step == 7 else 0.001
    assert round(clock.now) == 30


def test_values_that_are_only_looked_up_do_not_count_as_work_to_come(clock):
    game = sst.games.airport(range(60, 0, -1))
    clock.slow_down(type(game), "_along_the_runway", 0.4)
    assert len(dict(sst.shapley_taylor(game, 2))) == 1831


def test_the_time_between_lookups_is_the_users_own(clock):
    for _ in sst.shapley_taylor(TABLE, 2).items():
        clock.now += 100
    assert clock.now == 2200


@pytest.mark.parametrize("decide", [sst.prove, sst.bounds])
def test_time_inside_a_claim_counts_even_if_the_claim_swallows_errors(clock, decide):
    def claim(F):
        clock.now += 100
        with suppress(Exception):
            return F[1] - F[1] == 0 if decide is sst.prove else F[1] - F[1]

    with pytest.raises(sst.LimitError, match="time limit"):
        decide(claim, 2)


def test_characterise_is_stopped(clock):
    clock.slow_down(progress, "track", 100)
    with pytest.raises(sst.LimitError, match="Solving these axioms"):
        sst.characterise(["linearity", "efficiency"], 3, 1)


@pytest.mark.parametrize("is_shared", [False, True])
def test_time_inside_a_model_does_not_count(clock, is_shared):
    predict = clock.slowed(lambda rows: rows[:, 0], 100)
    with ThreadPoolExecutor(1) as pool:
        options = {"background": [[0]], "executor": pool if is_shared else None}
        assert sst.oracle.check_model(predict, [[1], [2]], [[1], [2]], "SV", **options)


def test_many_rows_are_refused_early(clock):
    clock.slow_down(sst.oracle.judging, "measure_row", 0.1)
    rows = np.zeros((10**6, 1))
    with pytest.raises(sst.LimitError, match="Judging 1,000,000 rows would take"):
        sst.oracle.check_model(lambda rows: rows[:, 0], rows, rows, "SV", background=[[0]])
    assert clock.now < 2


def test_the_limit_holds_on_an_executor(clock):
    clock.slow_down(Tally, "compare", 1)
    with ThreadPoolExecutor(1) as pool:
        assert sst.verify(TABLE, 6, claim="values", executor=pool).verdict == "undecided"
        with sst.time_limit(100):
            assert sst.verify(TABLE, 6, claim="values", executor=pool)


def test_the_flag(run):
    arguments = ("values", "-n", 3, "-k", 2, "--time-limit")
    assert [run(*arguments, seconds).exit_code for seconds in (1e-9, 100, "inf", 0, "nan")] == [2, 0, 0, 2, 2]


def test_without_an_order_a_given_game_gets_those_that_fit_and_the_others_are_named(clock):
    clock.slow_down(Tally, "compare", 1)
    report = sst.verify(TABLE, claim="theorem-3")
    assert [check.verdict for check in report] == ["proved"] * 2 + ["not run"] * 4
    assert report.verdict == "undecided"
    assert [check.verdict for check in sst.verify(TABLE, range(1, 5), claim="theorem-3")] == ["proved"] * 4
    with pytest.raises(sst.LimitError, match=r"theorem-3 for n=6, k=6 was stopped.* --time-limit"):
        sst.verify(TABLE, 6, claim="theorem-3")


@pytest.mark.parametrize("seconds", [0, -1, "60", None, True])
def test_a_limit_is_a_number_of_seconds(seconds):
    with pytest.raises(sst.InputError, match="number of seconds"), sst.time_limit(seconds):
        pass


def test_lattice_reaches_fourteen_players_at_every_order():
    routes = (plan(claim, Case(generic(14), k)).route for k in range(1, 15) for claim in SHAPLEY_TAYLOR[:4:3])
    assert {route.method for route in routes} == {"lattice"}


def test_long_denominators_are_not_joined():
    game = from_vector(["1/(a+b+c)^4", "1/(d+e+f)^4", "1/(g+h+i)^4", "1/(j+k+l)^4"], "binary")
    assert sst.interactions(game, "SV")[1] == (game[1] - game[()] + game[1, 2] - game[2]) / 2


def test_a_result_shows_only_so_many_terms_of_itself(monkeypatch):
    monkeypatch.setattr("symbolic_st.explain.results.value_tables.PREVIEW_TERMS", 20)
    assert str(sst.shapley_taylor(generic(3), 2)).endswith("… and 2 more")
