"""A job ends, or is refused at once by its forecast. A user who wants to wait can raise the limit."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import symbolic_st as sst
from symbolic_st.games import from_vector, generic
from symbolic_st.theorems.claim import Case
from symbolic_st.theorems.runner import plan
from symbolic_st.theorems.shapley_taylor.claims import SHAPLEY_TAYLOR

TABLE = from_vector([number**3 % 11 for number in range(64)], "binary")


@pytest.fixture
def _a_second_for_each_value(monkeypatch):
    monkeypatch.setattr(type(TABLE), "seconds", lambda game, order, count: count)


@pytest.mark.usefixtures("_a_second_for_each_value")
def test_a_result_is_refused_as_a_whole_and_can_be_waited_for():
    result = sst.shapley_taylor(TABLE, 5)
    assert result[1] == 1
    with pytest.raises(sst.LimitError, match=r"63 values of STII would take about 63 seconds.*--time-limit 76"):
        dict(result)
    with sst.time_limit(76):
        assert len(dict(result)) == 63
    with pytest.raises(sst.LimitError), sst.time_limit(0.5):
        sst.shapley_taylor(TABLE, 5)[1]


@pytest.mark.usefixtures("_a_second_for_each_value")
def test_the_raised_limit_holds_on_an_executor():
    assert sst.verify(TABLE, 5, claim="values").verdict == "undecided"
    with ThreadPoolExecutor(1) as pool, sst.time_limit(100):
        assert sst.verify(TABLE, 5, claim="values", executor=pool)


def test_the_flag(run):
    arguments = ("values", "-n", 3, "-k", 2, "--time-limit")
    assert [run(*arguments, seconds).exit_code for seconds in (1e-9, 100, "inf", 0, "nan")] == [2, 0, 0, 2, 2]


@pytest.mark.parametrize("seconds", [0, -1, "60", None, True])
def test_a_limit_is_a_number_of_seconds(seconds):
    with pytest.raises(sst.InputError, match="number of seconds"), sst.time_limit(seconds):
        pass


def test_without_an_order_a_given_game_gets_those_that_fit_and_the_others_are_named(monkeypatch):
    monkeypatch.setattr("symbolic_st.theorems.runner.Job.seconds", lambda job, show=False: 5)
    report = sst.verify(TABLE)
    assert report.summary.startswith("PROVED for the given game with 6 players, k=1..2: theorem-3, values,")
    assert report.summary.endswith("taylor (n=6, k=3..6).")
    assert sst.verify(TABLE, claim=["theorem-3", "values", "taylor"]).verdict == "undecided"
    assert {check.order for check in sst.verify(TABLE, range(1, 5), claim="efficiency") if check} == {1, 2, 3, 4}


def test_an_order_that_is_named_and_out_of_reach_is_refused():
    with pytest.raises(sst.LimitError, match=r"lattice would take about .* --time-limit"):
        sst.verify(from_vector(range(2**16), "binary"), 8)


def test_lattice_reaches_fourteen_players_at_every_order():
    routes = (plan(claim, Case(generic(14), k)).route for k in range(1, 15) for claim in SHAPLEY_TAYLOR[:4:3])
    assert {route.method for route in routes} == {"lattice"}


def test_long_denominators_are_not_joined():
    game = from_vector(["1/(a+b+c)^4", "1/(d+e+f)^4", "1/(g+h+i)^4", "1/(j+k+l)^4"], "binary")
    assert sst.interactions(game, "SV")[1] == (game[1] - game[()] + game[1, 2] - game[2]) / 2


def test_a_result_shows_only_so_many_terms_of_itself(monkeypatch):
    monkeypatch.setattr("symbolic_st.explain.results.value_tables.PREVIEW_TERMS", 20)
    assert str(sst.shapley_taylor(generic(3), 2)).endswith("… and 2 more")
