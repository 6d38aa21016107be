"""Frames of pandas, polars and pyarrow: read by their labels, and handed on with their types."""

import datetime
from fractions import Fraction
from functools import partial

import lightgbm as lgb
import narwhals as nw
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xgboost as xgb
from sklearn import ensemble, linear_model
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline

import symbolic_st as sst
from symbolic_st.games import from_model, from_trees, from_vector

BIG = 2**53 + 1
LIBRARIES = pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table], ids=["pandas", "polars", "arrow"])
MODELS = {
    "forest": lambda: ensemble.RandomForestRegressor(3, max_depth=3, random_state=0),
    "hist": lambda: ensemble.HistGradientBoostingRegressor(max_iter=3, min_samples_leaf=3),
    "xgb": lambda: xgb.XGBRegressor(n_estimators=3, max_depth=3, n_jobs=1, enable_categorical=True),
    "lgb": lambda: lgb.LGBMRegressor(n_estimators=3, min_child_samples=3, verbose=-1, n_jobs=1),
}
RANDOM = np.random.default_rng(0)
A, K = RANDOM.normal(size=120), RANDOM.integers(0, 4, 120)
Y = A * (K % 2) + K


def table(game):
    return [game.at(mask).rational for mask in range(2**game.n)]


def named(name):
    return lambda rows: nw.from_native(rows)[name].to_native()


def assert_same_game(model, x, background):
    ours, expected = from_trees(model, x, background), from_model(model.predict, x, background)
    assert ours.players == expected.players
    assert list(map(float, table(ours))) == pytest.approx(list(map(float, table(expected))), abs=4e-6)


@LIBRARIES
def test_names_are_players_and_are_matched(make):
    background = make({"a": [1, 3], "b": [10, 20]})
    for x in make({"a": [5], "b": [7]}), {"b": 7, "a": 5}, (5, 7), pd.Series({"a": 5, "b": 7}):
        game = from_model(named("a"), x, background)
        assert (game.players, table(game)) == (("a", "b"), [2, 5, 2, 5])
    for other in pd.DataFrame, pl.DataFrame, pa.table, pa.record_batch:
        assert table(from_model(named("a"), other({"a": [5], "b": [7]}), background)) == [2, 5, 2, 5]
        with pytest.raises(sst.InputError, match="different sequences"):
            from_model(named("a"), other({"b": [7], "a": [5]}), background)
    x = make({"a": [5], "b": [7]})
    for rows in [[1, 10], [3.0, 20]], [{"b": 10, "a": 1}, {"a": 3, "b": 20}]:
        assert table(from_model(named("a"), x, rows)) == [2, 5, 2, 5]
    assert from_model("a - b", make({"b": [7], "a": [5]}), background)["a"] == -10
    assert from_model(named("a"), x, background, sample=1)[()] in (1, 3)
    assert "| 20" in sst.example(from_model(named("a"), x, background), 1).markdown()


def test_a_list_of_series_is_read_by_name():
    rows = [pd.Series({"a": 1, "b": 10}), pd.Series({"b": 20, "a": 3})]
    assert from_model(named("a"), [5, 7], rows)[()] == 2
    assert from_model("a", {"a": 5, "b": 7}, rows)[()] == 2


TYPED = pl.DataFrame(
    {
        "small": pl.Series([1, None, 3], dtype=pl.Int8),
        "id": [BIG, None, 2],
        "real": pl.Series([0.5, None, 2], dtype=pl.Float32),
        "text": ["u", "v", None],
        "kind": pl.Series(["u", "v", "w"], dtype=pl.Categorical),
        "level": pl.Series(["u", "v", "w"], dtype=pl.Enum(["w", "v", "u"])),
        "day": [datetime.date(2020, 1, day) for day in (1, 2, 3)],
        "time": np.array([1000, 2000, 3001], dtype="M8[ns]"),
        "flag": [True, False, None],
    }
)


@pytest.mark.parametrize("rows", [TYPED, TYPED.to_arrow()], ids=["polars", "arrow"])
@pytest.mark.parametrize("x", [None, TYPED.row(0), TYPED.row(1, named=True)], ids=["frame", "tuple", "mapping"])
def test_the_model_gets_the_frame_s_own_types(rows, x):
    def predict(given):
        assert type(given) is type(rows)
        assert given.schema == rows.schema
        return nw.from_native(given)["id"].fill_null(0).to_native()

    game = from_model(predict, rows[:1] if x is None else x, rows)
    assert (game[()], game["id"]) == (Fraction(BIG + 2, 3), 0 if isinstance(x, dict) else BIG)


@LIBRARIES
def test_a_column_is_widened_but_never_rounded(make):
    assert table(from_model(named("a"), [0.5], make({"a": [1]}))) == [1, 0.5]
    assert table(from_model(named("a"), [0.1], make({"a": np.float32([1])}))) == [1, 0.1]
    assert table(from_model(named("a"), [BIG], make({"a": np.int8([1])}))) == [1, BIG]
    for x, background in (BIG, 0.5), (0.5, BIG), (np.uint64(2**64 - 1), -1):
        arguments = named("a"), make({"a": np.array([x])}), make({"a": [background]})
        if make is pd.DataFrame:
            assert table(from_model(*arguments)) == [background, x]
        else:
            with pytest.raises(sst.InputError, match="Column 'a': no type holds both"):
                from_model(*arguments)


@LIBRARIES
def test_dates_are_not_cut_or_taken_for_numbers(make):
    fine, coarse = make({"a": np.array([1001], "M8[ns]")}), make({"a": np.array([1], "M8[us]")})
    for x, background in (fine, fine), (fine, coarse), (fine, make({"a": [1]})), ([1], fine):
        with pytest.raises(sst.InputError, match=r"is not a|no type holds|returned dates"):
            from_model(lambda rows: nw.from_native(rows)["a"].to_list(), x, background)
    with pytest.raises(sst.InputError, match="x, column 'a'"):
        from_trees(MODELS["forest"]().fit(make({"a": A}), Y), fine)
    with pytest.raises(sst.InputError, match="dates or durations"):
        from_vector(named("a")(make({"a": np.arange(4).astype("m8[ns]")})), "binary")


def test_input_that_would_lose_something_is_refused():
    rows = pd.DataFrame({"id": [BIG, 1], "real": [0.5, 1]})
    assert from_model(named("id"), rows.iloc[[0]], rows)["id"] == BIG
    for x, message in [
        (rows.iloc[0], "pandas may have rounded"),
        (pl.DataFrame(rows).lazy(), "collect"),
        (rows.to_records(index=False)[:1], "structured array"),
        (pa.table([[1], [2]], names=["id", "id"]), "two columns have the name"),
    ]:
        with pytest.raises(sst.InputError, match=message):
            from_model(named("id"), x, rows)


@LIBRARIES
@pytest.mark.parametrize("name", MODELS)
def test_names_are_matched_against_the_model_s(make, name):
    rows, swapped = make({"a": A, "k k": K}), make({"k k": K, "a": A})
    model = MODELS[name]().fit(rows, Y)
    assert_same_game(model, rows[:1], rows[1:9])
    assert from_trees(model, rows[:1]).players == ("a", "k k")
    with pytest.raises(sst.InputError, match="Column 0 is 'k k'"):
        from_trees(model, swapped[:1], swapped[1:9])
    game, other = (
        from_model(model.predict, rows[:1], rows[1:9]),
        from_model(partial(model.predict), swapped[:1], swapped[1:9]),
    )
    assert (game["a"], game["k k"]) == (other["a"], other["k k"])
    for wrong in make({"a": A, "z": K}), make({"a": A}):
        with pytest.raises(sst.InputError, match=r"in the model it is|was fitted on"):
            from_model(model.predict, wrong[:1], wrong[1:9])


def test_a_pipeline_may_pick_its_columns():
    rows = pl.DataFrame({"a": A, "k": K, "unused": K})
    model = make_pipeline(make_column_transformer(("passthrough", ["a", "k"])), linear_model.Ridge()).fit(rows, Y)
    assert from_model(model.predict, rows[:1, :2], rows[1:9, :2]).players == ("a", "k")


WORDS = pl.Series([None, *np.array(["u", "é", "b", "z"])[K[1:]].tolist()])
CATEGORIES = {
    "weekday": (pd.DataFrame({"a": A, "k": pd.Categorical(pd.to_datetime(K, unit="D").day_of_week)}), "xgb lgb hist"),
    "uint8": (pd.DataFrame({"a": A, "k": pd.Categorical((K * 70).astype("uint8"))}), "xgb lgb hist"),
    "int16": (pd.DataFrame({"a": A, "k": pd.Categorical((K - 2).astype("int16"))}), "xgb lgb hist"),
    "flag": (pd.DataFrame({"a": A, "k": pd.Categorical(K % 2 == 0)}), "lgb hist"),
    "cut": (pd.DataFrame({"a": A, "k": pd.cut(K, [0, 1, 2, 3])}), "hist"),
    "qcut": (pd.DataFrame({"a": A, "k": pd.qcut(K + A / 9, 4)}), "hist"),
    "month": (pd.DataFrame({"a": A, "k": pd.Categorical(pd.to_datetime(K * 40, unit="D").to_period("M"))}), "hist"),
    "nullable": (pd.DataFrame({"a": pd.array([None, *A[1:]]), "k": pd.array([*K[:3], None, *K[4:]])}), "xgb lgb hist"),
    "enum": (pl.DataFrame({"a": A, "k": WORDS.cast(pl.Enum(["z", "u", "é", "b"]))}), "xgb hist"),
    "categorical": (pl.DataFrame({"a": A, "k": WORDS.cast(pl.Categorical)}), "hist"),
    "dictionary": (pa.table({"a": A, "k": pa.array(np.array(list("uébz"))[K]).dictionary_encode()}), "xgb hist"),
    "null text": (pa.table({"a": A, "k": pa.array(WORDS.to_list()).dictionary_encode()}), "xgb"),
    "dates": (pd.DataFrame({"a": A, "k": pd.Categorical(K.astype("M8[ns]"))}), "hist"),
    "nulls": (
        pl.DataFrame({"a": [None, *A[1:]], "k": [*K[:3].tolist(), None, *K[4:].tolist()]}),
        "xgb lgb hist forest",
    ),
}


@pytest.mark.parametrize(
    ("kind", "name"), [(kind, name) for kind in CATEGORIES for name in CATEGORIES[kind][1].split()]
)
def test_ordinary_columns(kind, name):
    rows = CATEGORIES[kind][0]
    model = MODELS[name]().fit(rows, Y)
    for row in range(3):
        x = rows[row : row + 1]
        assert_same_game(model, x, rows[3:15])
        assert float(from_trees(model, x)["a", "k"]) == pytest.approx(model.predict(x)[0], abs=4e-6)
        cells = rows.iloc[row] if isinstance(rows, pd.DataFrame) else nw.from_native(x).rows(named=True)[0]
        assert table(from_trees(model, cells, rows[3:15])) == table(from_trees(model, x, rows[3:15]))
        assert_same_game(model, cells, rows[3:15])


@LIBRARIES
@pytest.mark.parametrize("cells", [WORDS.to_list(), K * 10], ids=["text", "numbers"])
def test_categories_that_only_the_model_declares(make, cells):
    rows = make({"a": A, "k": cells})
    model = MODELS["hist"]().set_params(categorical_features=["k"]).fit(rows, Y)
    for row in range(2):
        assert_same_game(model, rows[row : row + 1], rows[:12])


def test_lightgbm_is_not_given_columns_that_would_end_the_process():
    rows = CATEGORIES["enum"][0]
    model = MODELS["lgb"]().fit(rows.to_pandas(), Y)
    for build in partial(from_trees, model), partial(from_model, model.predict):
        with pytest.raises(sst.InputError, match="LightGBM takes only numbers"):
            build(rows[:1], rows[1:9])


@LIBRARIES
def test_a_frame_of_predictions_is_read_column_by_column(make):
    assert from_model(lambda rows: make({"p": [0.5] * 2, "q": [BIG] * 2}), [1], [0], output=1)[0] == BIG
    with pytest.raises(sst.InputError, match="a name or a position"):
        from_model(lambda rows: make({"1": [1, 1], "0": [0, 0]}), [1], [0], output=0)
    game = from_model(lambda rows: make({"1": [1, 1], "2": [2, 2]}), [1], [0], output=1)
    assert game[0] == 2
    assert "is named 2" in game.notes[0]
    with pytest.raises(sst.InputError, match="in one batch"):
        from_model(lambda rows: make({"pq"[rows[0, 0]]: [1]}), [1], [0], output=0, batch_size=1)


def test_predictions_follow_their_index_if_it_numbers_our_rows():
    x, background = pd.Series({"a": 1, "b": 1}), pd.DataFrame({"a": [0], "b": [0]})
    assert table(from_model(lambda rows: (2 * rows.a + rows.b).sort_values(), x, background)) == [0, 2, 1, 3]
    prices = pd.Series([10, 11, 12, 13])
    assert table(from_model(lambda rows: prices[2 * rows.a + rows.b], x, background)) == [10, 12, 11, 13]


def test_a_vector_is_read_by_its_index():
    values = [7, 2, 1, 0]
    for index in ["ab", "b", "a", ""], ["{a, b}", "{b}", "{a}", "∅"], map(frozenset, ["ab", "b", "a", ""]):
        assert table(from_vector(pd.Series(values, list(index)), "binary", ["a", "b"])) == [0, 1, 2, 7]
    assert table(from_vector(pd.Series([7, 2, 1], [(1, 2), (2,), (1,)]), "size")) == [0, 1, 2, 7]
    for bare in pd.Series(values), pd.Series(values, [3, 5, 8, 9]), pl.Series(values), pa.array(values):
        assert table(from_vector(bare, "binary")) == values
    assert from_vector(pl.Series([0, 2**100 + 1], dtype=pl.Int128), "binary")[1] == 2**100 + 1
    for index, message in ([3, 2, 1, 0], "out of sequence"), (list("wxyz"), "no coalition"), (list("1122"), "once"):
        with pytest.raises(sst.InputError, match=message):
            from_vector(pd.Series(values, index), "binary")


def test_a_claim_that_adds_columns_of_comparisons_gets_no_wrong_verdict():
    def count(F, value):
        column = pd.Series([F[i] == value for i in F.players])
        return (column + column).sum(), column.sum()

    assert sst.prove(lambda F: count(F, 37)[0] == 2 * count(F, 37)[1], 2).verdict != "proved"
    assert sst.prove(lambda F: count(F, 0)[0] == count(F, 0)[1], 2).verdict != "refuted"


def test_the_index_of_values_by_size_must_be_the_sizes():
    assert sst.games.symmetric(pd.Series([0, 4, 9], index=[0, 1, 2]))[1, 2] == 9
    for index in [2, 1, 0], [1, 2, 3]:
        with pytest.raises(sst.InputError, match="not the sizes"):
            sst.games.symmetric(pd.Series([9, 4, 0], index=index))
