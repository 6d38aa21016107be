"""Errors that pass, errors that are wrong, and those between, which could be either."""

import itertools
import json
import re

import numpy as np
import pytest

import symbolic_st as sst
from symbolic_st.games import from_dividends, from_model, from_table
from symbolic_st.oracle import audit, check, check_model
from tests.oracle.backends import stii

OFFSET = from_dividends({(): 200000, (0,): 5000, (1,): 2, (2,): -3})


def advised(report):
    return float(re.search(r"tolerance=(1e-\d+)", str(report))[1])


def test_an_offset_hides_no_error():
    report = check(OFFSET, [5000, -3, 2], "SV", precision="float32")
    assert report.verdict == "inconclusive" and "take the offset off" in str(report)
    assert check(OFFSET - 200000, [5000, -3, 2], "SV", precision="float32").verdict == "wrong"
    assert check(OFFSET, [5000, -3, 2], "SV", tolerance=advised(report), precision="float32")


@pytest.mark.parametrize("null_players", [0, 30])
@pytest.mark.parametrize(("error", "verdict"), [(0.4, "rounding"), (0.6, "inconclusive"), (11, "wrong")])
def test_an_error_must_be_small_beside_what_is_explained(error, verdict, null_players):
    game = from_dividends({(): 200000, (0,): 5000, (1,): -10}, range(2 + null_players))
    assert check(game, [5000 + error, -10, *[0] * null_players], "SV", precision="float32").verdict == verdict


def test_one_unit_always_passes_and_a_constant_game_is_exempt():
    assert check(from_dividends({(): 2**23, (0,): 8}), [9.5], "SV", precision="float32")
    assert not check(from_dividends({(): 2**23, (0,): 8}), [10.5], "SV", precision="float32")
    for n in (2, 40):
        assert check(from_dividends({(): 2**23}, n), [100] * n, "SV", precision="float32")
    parity = from_dividends({(): 2**23, 1: 1, 2: 1, (1, 2): -2}, 40)
    assert not check(parity, [100] * 40, "SV", precision="float32")


def test_a_stated_tolerance_is_the_only_threshold():
    verdicts = [check(OFFSET, [5000, 2, -3 + error], "SV", tolerance=1e-6).verdict for error in (0.41, 0.42)]
    assert verdicts == ["rounding", "wrong"]


def test_values_below_their_allowance_are_not_counted_as_compared():
    game = from_dividends({(0,): 10**13, (1,): 0.25, (2,): -0.25})
    assert str(check(game, [1e13, -0.25, 0.25], "SV")).splitlines()[0].endswith("1 value compared, 2 too small to test")
    assert check(game, [1e13, 0.25, -0.25], "SV").compared == 3


def test_a_model_whose_own_terms_cancel():
    def predict(rows):
        return 0.3 * rows[:, 0] - 603 + 0.01 * rows[:, 1]

    report = check_model(predict, [[2011.0, 1.0]], [[0.3, 0.01]], "SV", background=[[2010.0, 0.0]])
    assert (report.verdict, report.inconclusive_rows, report.diagnoses) == ("inconclusive", (0,), ())
    assert check(from_model(predict, [2011.0, 1.0], [[2010.0, 0.0]]), [0.3, 0.01], "SV", tolerance=advised(report))


def by_all_orders(value_function, n, order):
    table = value_function((np.arange(2**n)[:, None] >> np.arange(n)) & 1)
    orders = np.array(list(itertools.permutations(range(n))))
    gains = np.diff(table[np.cumsum(1 << orders, axis=1)], axis=1, prepend=table[0])
    return np.cumsum(np.take_along_axis(gains, np.argsort(orders), axis=1), axis=0)[-1] / len(orders)


@pytest.mark.slow
def test_the_textbooks_long_sum_is_not_accused():
    report = audit(by_all_orders, "SV", max_players=8)
    assert (report.verdict, report.findings) == ("inconclusive", ())
    assert audit(by_all_orders, "SV", max_players=8, tolerance=advised(report))


def test_one_probe_in_doubt_keeps_a_backend_from_passing():
    def slightly_off(value_function, n, order):
        return {key: value * (1 + 1e-12 * (order == 2)) for key, value in stii(value_function, n, order).items()}

    assert audit(slightly_off, "STII", max_players=3, isolate=False).verdict == "inconclusive"


def test_the_allowance_of_a_test_vector_is_the_threshold_for_passing(tmp_path):
    for case in json.loads(sst.oracle.write_vectors(tmp_path, "SV")[1].read_text())["cases"]:
        if "table" in case and case["n"] == 3:
            game, exact = sst.games.from_vector(case["table"], "binary", range(3)), case["values"][1:]
            assert (
                float(check(game, [each["double"] for each in exact], "SV").worst[0].allowance) == exact[0]["allowance"]
            )


def test_the_notes_of_a_game_are_shown():
    assert "so F(∅) = 0" in str(check(from_table({1: 1, 2: 1, (1, 2): 2}), [1, 1], "SV"))


def growth(rows):
    return np.exp(rows[:, 0] + rows[:, 0] * rows[:, 1] / 2)


@pytest.mark.parametrize(
    ("explained", "said"),
    [
        (lambda x, rows: from_model(growth, x, [[0, 0]]), "one row of zeros"),
        (
            lambda x, rows: from_model(lambda r: np.log(growth(r)), x, rows),
            "logarithm of each prediction, as under a log link",
        ),
        (
            lambda x, rows: sst.games.from_function(lambda S: np.log(float(from_model(growth, x, rows)[S])), range(2)),
            "logarithm of the mean prediction",
        ),
    ],
)
def test_games_that_people_confuse(explained, said):
    x, rows = [1.0, 2.0], [[0.5, 1.0], [0.25, -1.0]]
    values = [float(sst.interactions(explained(x, rows), "SV")[i]) for i in range(2)]
    assert said in str(check(from_model(growth, x, rows), values, "SV"))


@pytest.mark.parametrize(("error", "verdict"), [(0, "exact"), (0.5, "inconclusive"), (2, "inconclusive"), (3, "wrong")])
def test_a_bias_has_the_same_zones_as_a_value(error, verdict):
    game = from_dividends({(): 100000, (0,): 3, (1,): 4})
    assert check(game, np.array([3, 4, 100000 + error]), "SV", precision="float32").verdict == verdict
    result = {"values": {(0,): 3, (1,): 4}, "interaction_lookup": {}, "min_order": 1, "baseline_value": 100000 + error}
    assert check(game, result, "SV", precision="float32").verdict == verdict
