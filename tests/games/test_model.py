import re
from fractions import Fraction

import numpy as np
import pytest
import sympy

import symbolic_st as sst
from symbolic_st.games import from_model
from tests.support import subsets

a, b, c = sympy.symbols("a b c")


def predict(rows):
    return rows[:, 0] * rows[:, 1] + 1e18 * rows[:, 2] ** 3 / 7


@pytest.mark.parametrize("batch_size", [1, 12, 10**6])
def test_the_mean_is_exact(batch_size):
    x, *background = np.random.default_rng(0).normal(size=(6, 3))
    game = from_model(predict, x, np.array(background), batch_size=batch_size)
    for coalition in subsets(range(3)):
        rows = np.array(background)
        rows[:, coalition] = x[list(coalition)]
        assert game[coalition] == sum(map(Fraction, predict(rows))) / 5


def test_text_columns_keep_the_numbers_beside_them():
    game = from_model(
        lambda rows: [size * len(fruit) for size, fruit in rows], (12.0, "melon"), [(1, "fig"), (2, "kiwi")]
    )
    assert [game[c] for c in subsets([0, 1])] == [Fraction(11, 2), 42, Fraction(15, 2), 60]


def test_an_integer_background_does_not_cut_x():
    assert from_model(lambda rows: rows[:, 0], [0.5], np.array([[1], [2]]))[0] == Fraction(1, 2)


def test_groups_and_outputs():
    game = from_model(
        lambda rows: np.c_[rows[:, 0], rows.prod(axis=1)], [2, 3, 5], [1, 1, 1], output=1, groups={"ends": [0, 2]}
    )
    assert (game.players, game["ends"], game[1]) == (("ends", 1), 10, 3)


def test_symbolic_models():
    x1, x2, x3 = sympy.symbols("x1:4")
    crosses = x1 + x2 + x3 + c * x1 * x2 * x3
    game = from_model(crosses, {x1: a, x2: b, x3: 1}, {x3: 0, x1: 0, x2: 0})
    assert sst.shapley_taylor(game, 2)["x1", "x2"] == a * b * c / 3
    game = from_model(lambda rows: rows[:, 0] * rows[:, 1] / 3, [a, b], [[0.5, 1]])
    assert (game[()], game[1]) == (Fraction(1, 6), b / 6)
    assert from_model("a - b", {"a": "b", "b": "a"}, [0, 0])["a", "b"] == b - a


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((object(), [1], [[0]]), {}, "model.predict"),
        ((predict, [1, 2, 3], [[0, 0]]), {}, "shape (1, 2)"),
        ((predict, [1, 2, 3], None), {}, "background=None"),
        ((predict, np.eye(3), np.eye(3)), {}, "one row"),
        ((predict, [1, 2], [[0, 0], [0]]), {}, "differ in length"),
        ((lambda rows: rows, [1, 2], [0, 0]), {}, "Choose one with output="),
        ((lambda rows: rows, [1, 2], [0, 0]), {"output": 2}, "returns 2 outputs"),
        ((lambda rows: 1.0, [1, 2], [0, 0]), {}, "Give a list"),
        ((lambda rows: ["cat"] * len(rows), [1, 2], [0, 0]), {}, "labels"),
        ((lambda rows: rows[:, 1], [1, np.nan], [0, 0]), {}, "the prediction for {1}, background row 0"),
        ((predict, [1, 2, 3], [0, 0, 0]), {"groups": {"a": [0, 1], "b": [1]}}, "shares a column"),
        ((predict, [1, 2, 3], [0, 0, 0]), {"groups": {2: [0, 1]}}, "Two players"),
        ((predict, np.ones(30), np.zeros(30)), {}, "from_trees"),
        (("a*b*c", [1, 2], [0, 0]), {}, "Give x as {variable: value}"),
        (("1/a", [1], [0]), {}, "not finite"),
    ],
)
def test_bad_models(arguments, options, message):
    with pytest.raises(sst.InputError, match=re.escape(message)):
        from_model(*arguments, **options)


BIG = 2**53 + 1


def first(rows):
    return rows[:, 0]


@pytest.mark.parametrize(
    ("x", "background", "expected"),
    [
        (np.array([BIG]), np.array([[0.5]]), [0.5, BIG]),
        (np.float32([0.5]), np.array([[BIG]]), [BIG, 0.5]),
        (np.uint64([2**64 - 1]), np.array([[-1]]), [-1, 2**64 - 1]),
        (np.uint64([BIG]), np.array([[-BIG]]), [-BIG, BIG]),
        (np.array([2**64 - 1], ">u8"), np.array([[2**63]], ">u8"), [2**63, 2**64 - 1]),
        (np.array([2**24 + 1], np.int32), np.float32([[0.5]]), [0.5, 2**24 + 1]),
        ([BIG, 0.5], [[0, 0]], [0, BIG]),
        ([np.int64(BIG), np.float32(1)], [[0, 0]], [0, BIG]),
        ([2**63 + 1, -1], [[0, 0]], [0, 2**63 + 1]),
        ([1], [np.array([BIG]), np.array([1.0])], [(BIG + 1) // 2, 1]),
    ],
)
def test_joining_x_to_the_background_rounds_nothing(x, background, expected):
    game = from_model(first, x, background)
    assert [game[()], game[0]] == list(map(Fraction, expected))


def test_rows_keep_a_type_of_numbers_where_one_holds_them():
    seen = []
    for x, background in ([1, 0.5], [0, 0]), (np.float32([1]), np.float32([0])), (np.uint64([BIG]), [-1]):
        from_model(lambda rows: seen.append(rows.dtype) or first(rows), x, background)
    assert seen == [np.float64, np.float32, np.int64]


def test_predictions_are_not_rounded_or_wrapped():
    assert from_model(lambda rows: np.full(len(rows), 2**64 - 1, ">u8"), [1], [0])[0] == 2**64 - 1
    assert from_model(lambda rows: [[BIG, 0.5]] * len(rows), [1], [0], output=0)[0] == BIG
    game = from_model(lambda rows: np.array([BIG if rows[0, 0] else 0.5]), [1], [0], batch_size=1)
    assert game.predictions.tolist() == [[0.5], [BIG]]


MASKED = np.ma.array([1, 2], mask=[0, 1])


@pytest.mark.parametrize(
    "arguments",
    [
        (first, MASKED, [0, 0]),
        (first, [0, 0], MASKED[None]),
        (first, [0, 0], [MASKED, MASKED]),
        (first, list(MASKED), [0, 0]),
        ("a + b", MASKED, [0, 0]),
        ("a + b", [0, 0], MASKED),
        (lambda rows: np.ma.masked_equal(first(rows), 0), [1], [0]),
        (lambda rows: list(np.ma.masked_equal(rows, 0)), [1], [0]),
    ],
)
def test_a_mask_is_never_dropped(arguments):
    with pytest.raises(sst.InputError, match="masked"):
        from_model(*arguments)


@pytest.mark.parametrize("dtype", ["M8[ns]", "m8[ns]", "M8[D]", "m8[M]"])
def test_dates_and_durations_never_become_integers(dtype):
    times = np.array([5, 7]).astype(dtype)
    for arguments in [
        (first, times, times),
        (first, times, [0, 0]),
        (first, [1, 1], [times]),
        (first, [times[0], 1], [0, 0]),
        ("a + b", times, [0, 0]),
        ("a + b", [0, 0], [times]),
        (lambda rows: times, [1], [0]),
        (lambda rows: list(times[:, None]), [1], [0]),
    ]:
        with pytest.raises(sst.InputError, match=r"dates or durations|is not a"):
            from_model(*arguments)


def test_a_model_may_take_dates():
    days = np.array(["2020-01-01", "2020-01-04"], dtype="M8[ns]")
    assert from_model(lambda rows: (first(rows) - days[0]) / np.timedelta64(1, "D"), days[1:], days[:1])[0] == 3


def test_a_row_that_differs_in_three_of_thirty_features_is_a_game_of_three():
    def predict(rows):
        return rows[:, 3] * rows[:, 17] * rows[:, 29] + rows.sum(axis=1)

    x = np.where(np.isin(np.arange(30), [3, 17, 29]), 2.0, 1.0)
    values = sst.interactions(from_model(predict, x, np.ones((2, 30))), "SV")
    assert [3 * values[i] for i in (3, 17, 29, 0, 28)] == [10, 10, 10, 0, 0]
    assert sst.oracle.check_model(predict, [x], [(x - 1) * 10 / 3], "SV", background=np.ones((2, 30)))
    with pytest.raises(sst.LimitError, match="without those in which x equals the background: 30"):
        from_model(predict, np.zeros(30), -np.zeros((1, 30)))


def test_a_linear_formula_of_seventy_features():
    names = [f"x{i}" for i in range(70)]
    formula, x = " + ".join(f"{i}*{name}" for i, name in enumerate(names)), dict.fromkeys(names, 3)
    assert sst.interactions(from_model(formula, x, [[0] * 70, [2] * 70]), "SV")["x69"] == 138
    with pytest.raises(sst.LimitError):
        from_model(f"{formula} + x1*x2", x, [[0] * 70])
