from fractions import Fraction

import nshap
import numpy as np
import pandas as pd
import pytest
import shap
import shapiq
from dask.distributed import Client
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeRegressor

import symbolic_st as sst
from symbolic_st.games import from_model, from_trees, generic

FRUIT = pd.DataFrame(
    {
        "size": [12.0, 3.5, 7.0, 1.0],
        "fruit": pd.Categorical(["melon", "fig", "kiwi", "fig"]),
        "pet": ["cat", "dog", "dog", "cat"],
        "count": [1, 0, 4, 2],
    },
    index=[9, 7, 7, 1],
)


@pytest.mark.parametrize(
    "x", [FRUIT.iloc[0], FRUIT.iloc[[0]], dict(FRUIT.iloc[0]), (12.0, "melon", "cat", 1)], ids=type
)
def test_a_pipeline_gets_its_own_column_types(x):
    encoder = make_column_transformer((OneHotEncoder(), ["fruit", "pet"]), remainder="passthrough")
    model = make_pipeline(encoder, LogisticRegression()).fit(FRUIT, [1, 0, 1, 0])

    def predict(rows):
        assert rows.dtypes.equals(FRUIT.dtypes)
        return model.predict_proba(rows)

    game = from_model(predict, x, FRUIT.iloc[1:], output=1)
    assert game.players == ("size", "fruit", "pet", "count")
    expected = model.predict_proba(FRUIT.iloc[1:].assign(pet="cat", size=12.0))[:, 1].mean()
    assert float(game["pet", "size"]) == pytest.approx(expected, abs=1e-14)


CORNERS = pd.DataFrame({"a": [0, 0, 1, 1], "b": [0.0, 2.0, 0.0, 2.0]})


def row_forms(row):
    a, b = CORNERS.iloc[row]
    return [CORNERS.iloc[[row]], CORNERS.iloc[row], {"b": b, "a": a}, [a, b], np.array([[a, b]]), np.ma.array([a, b])]


@pytest.mark.parametrize(
    ("x", "background"),
    [(x, CORNERS.iloc[[0]]) for x in row_forms(3)] + [(CORNERS.iloc[3], background) for background in row_forms(0)],
)
def test_models_and_trees_read_the_same_rows(x, background):
    model = DecisionTreeRegressor().fit(CORNERS, [1, 2, 4, 8])
    for game in (from_model(model.predict, x, background), from_trees(model, x, background)):
        assert [game[()], game["b"], game["a"], game["a", "b"]] == [1, 2, 4, 8]


@pytest.mark.parametrize(
    ("x", "background", "message"),
    [
        (CORNERS.iloc[3][::-1], CORNERS, "different sequences"),
        (CORNERS.iloc[3], CORNERS.rename(columns={"b": "c"}), "They differ"),
        ({"a": 1, "c": 2}, CORNERS, "x has the columns"),
        (CORNERS.iloc[3], {"a": 1, "c": 2}, "background has the columns"),
        ([1, 2], CORNERS[["a", "a"]], "Two columns have the name 'a'"),
    ],
)
def test_models_and_trees_refuse_the_same_names(x, background, message):
    model = DecisionTreeRegressor().fit(CORNERS, [1, 2, 4, 8])
    with pytest.raises(sst.InputError, match=message):
        from_model(model.predict, x, background)
    with pytest.raises(sst.InputError, match=message):
        from_trees(model, x, background)


def test_x_is_never_changed_to_fit_a_column():
    background = pd.DataFrame({"a": [1, 2], "b": np.float32([1, 2]), "c": [True, False]})
    game = from_model(
        lambda rows: rows.astype(float).fillna(9).sum(axis=1), {"a": 0.5, "b": 0.1, "c": np.nan}, background
    )
    assert game["a", "b", "c"] == Fraction(0.5 + 0.1 + 9)
    with pytest.raises(sst.InputError, match="categories"):
        from_model(len, (1.0, "plum", "cat", 1), FRUIT)


def test_labels_are_never_dropped():
    assert from_model("a - 2*b", pd.Series({"a": 0, "b": 0}), pd.DataFrame({"b": [1], "a": [10]}))[()] == 8
    assert sst.games.weighted_voting(3, pd.Series([3, 1, 1], index=[3, 1, 2]))[3] == 1
    assert sst.games.airport(pd.Series([3, 1])).players == (1, 2)
    with pytest.raises(sst.InputError, match="different sequences"):
        from_model(len, FRUIT.iloc[0][::-1], FRUIT)
    with pytest.raises(sst.InputError, match="names the players"):
        sst.games.airport(pd.Series({"a": 3, "b": 1}), players=["b", "a"])
    game = sst.games.from_dividends({"a": 1, "b": 2})
    assert sst.oracle.check(game, pd.Series({"a": 1.0, "b": 2.0}), "SV")
    for values, verdict in (([1.0, 2.0], "wrong"), ([2.0, 1.0], "exact")):
        for result in (
            pd.Series(values, ["b", "a"]),
            pd.DataFrame([values], columns=["b", "a"]),
            pd.Series(values, [1, 0]),
        ):
            assert sst.oracle.check(game, result, "SV").verdict == verdict


def test_it_is_the_game_that_shap_explains():
    x, *background = np.random.default_rng(1).normal(size=(8, 4))

    def predict(rows):
        return np.sin(rows[:, 0] * rows[:, 1]) + rows[:, 2] * rows[:, 3] * rows[:, 0]

    theirs = shap.explainers.Exact(predict, np.array(background))(x[None]).values[0]
    ours = sst.interactions(from_model(predict, x, background), "SV")
    assert [float(ours[i]) for i in range(4)] == pytest.approx(theirs, abs=1e-13)


@pytest.mark.parametrize(
    "index", ["SII", "BII", "CHII", "k-SII", "STII", "FSII", "FBII", "Moebius", "Co-Moebius", "Fourier"]
)
def test_values_agree_with_shapiq(index):
    table = np.random.default_rng(2).normal(size=32)
    theirs = shapiq.ExactComputer(n_players=5, game=lambda rows: table[np.atleast_2d(rows) @ 2 ** np.arange(5)])(
        index, 3
    )
    ours = sst.interactions(sst.games.from_vector(table, "binary", range(5)), index, 3)
    assert [float(ours[key]) for key in ours if key] == pytest.approx([theirs[key] for key in ours if key], abs=1e-6)


def test_values_equal_nshap_on_fractions():
    game = sst.games.from_vector([Fraction(i * i % 7, i + 1) for i in range(16)], "binary", range(4))
    theirs = nshap.shapley_taylor(np.zeros(4), lambda x, members: Fraction(game[members]), n=2)
    assert {key: value for key, value in sst.shapley_taylor(game, 2).items() if key} == dict(theirs)


def test_a_local_dask_cluster():
    mine = sst.indices.from_moebius_weights(lambda s, r: 1 / (r - s + 1))
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as client:
        for arguments in ({}, {"index": mine, "claim": "efficiency"}):
            games = [generic(2), generic(3)]
            assert str(sst.verify(games, executor=client.get_executor(), **arguments)) == str(
                sst.verify(games, **arguments)
            )
        game = from_model(
            lambda rows: rows["size"] * rows["count"],
            FRUIT.iloc[0],
            FRUIT,
            batch_size=8,
            executor=client.get_executor(),
        )
    assert game["size"] == 21
