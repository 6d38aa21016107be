"""Names, baselines and lists of classes, in results that need no library."""

from collections import namedtuple
from collections.abc import Sequence
from types import SimpleNamespace

import numpy as np
import pytest

import symbolic_st as sst
from symbolic_st.errors import InputError
from symbolic_st.games import from_vector
from symbolic_st.oracle import check

GAME = from_vector([10, 11, 12, 17], "binary", ["a", "b"])
AWKWARD = ["New York", "R&D", "a, b", "x+y", "f(x)", "[0, 1)", "Empty", "bias", "it's"]


def named(*players):
    return from_vector([0, 1, 2, 7], "binary", players)


@pytest.mark.parametrize("mark", [",", ", ", " & ", "+", "|", ";", " "])
@pytest.mark.parametrize("name", AWKWARD)
def test_the_games_own_labels_are_tried_first(name, mark):
    game = named(name, "Los Angeles")
    pair = f"Los Angeles{mark}{name}"
    for key in (pair, f"{{{pair}}}"):
        assert check(game, {"Los Angeles": 2, name: 1, key: 4}, "STII", 2).verdict == "exact"
        assert check(game, {"Los Angeles": 1, name: 2, key: 4}, "STII", 2).verdict == "wrong"


@pytest.mark.parametrize("name", AWKWARD)
def test_the_games_own_labels_are_tried_first_in_files(name, write):
    table = write(f'coalition,value\nLos Angeles,2\n"{name}",1\n"{name} + Los Angeles",4\n')
    assert check(named(name, "Los Angeles"), table, "STII", 2).verdict == "exact"
    assert check(named("Los Angeles", name), table, "STII", 2).verdict == "wrong"


def test_a_key_with_two_readings_is_refused():
    game = sst.games.from_dividends({"a": 1}, ["a", "b+c", "a+b", "c"])
    with pytest.raises(sst.InputError, match="Put each name in quotes"):
        check(game, {"a+b+c": 0}, "STII", 2)
    assert check(game, {"a": 1, "'a+b'+'c'": 0}, "STII", 2).verdict == "exact"


def test_whole_numbers_as_labels_and_as_positions():
    assert check(named(20, 10), {10: 4, 20: 3}, "SV").verdict == "exact"
    assert check(named("2", "1"), {"1": 4, "2": 3}, "SV").verdict == "exact"
    assert check(named("a", 0), {0: 4, "a": 3}, "SV").verdict == "exact"
    with pytest.raises(sst.InputError, match="by-label or by-position"):
        check(named(1, 0), {0: 3, 1: 4}, "SV")
    assert check(named(1, 0), {0: 3, 1: 4}, "SV", conventions="by-position").verdict == "exact"
    assert check(named(1, 0), {0: 3, 1: 4}, "SV", conventions="by-label").verdict == "wrong"


def test_names_that_do_not_fit_are_refused_unless_they_are_to_be_ignored():
    result = SimpleNamespace(values=[3, 4], base_values=10, feature_names=["b", "c"])
    with pytest.raises(sst.InputError, match="same names"):
        check(GAME, result, "SV")
    assert check(GAME, result, "SV", conventions="by-position").verdict == "exact"


def test_each_game_of_a_batch_has_its_own_sequence():
    result = SimpleNamespace(values=[[4, 3], [3, 4]], base_values=0, feature_names=["b", "a"])
    assert check([named("a", "b"), named("b", "a")], result, "SV").verdict == "exact"


def test_a_named_tuple_and_a_named_bias():
    row = namedtuple("row", "b bias a")
    assert [check(GAME, row(*values), "SV").verdict for values in ((4, 10, 3), (3, 10, 4), (4, 9, 3))] == [
        "exact",
        "wrong",
        "wrong",
    ]


def shapiq_like(values, baseline, index="SV"):
    lowest = min(map(len, values))
    return SimpleNamespace(dict_values=values, max_order=1, min_order=lowest, index=index, baseline_value=baseline)


@pytest.mark.parametrize(
    ("empty", "baseline", "conventions", "verdict"),
    [
        ({}, 10, (), "exact"),
        ({}, 0, (), "exact"),
        ({}, 999, (), "wrong"),
        ({}, float("nan"), (), "wrong"),
        ({(): 10}, 999, (), "wrong"),
        ({(): 10}, 0, (), "wrong"),
        ({(): 0}, 10, "normalised", "exact"),
        ({(): 0}, 999, "normalised", "wrong"),
    ],
)
def test_the_baseline_value_is_compared(empty, baseline, conventions, verdict):
    assert check(GAME, shapiq_like({(0,): 3, (1,): 4} | empty, baseline), conventions=conventions).verdict == verdict


def test_only_the_banzhaf_indices_may_keep_their_own_empty_set_as_the_baseline():
    for index, verdict in (("BV", "exact"), ("SII", "wrong")):
        empty = sst.interactions(GAME, "BII" if index == "BV" else index, 1)[()]
        assert check(GAME, shapiq_like({(): empty, (0,): 3, (1,): 4}, empty, index)).verdict == verdict


def test_any_sequence_of_results_is_a_batch():
    class Batch(Sequence):
        def __len__(self):
            return 2

        def __getitem__(self, row):
            return [shapiq_like({(0,): 3, (1,): 4}, 10), shapiq_like({(0,): 6, (1,): 8}, 20)][row]

    assert check([GAME, 2 * GAME], Batch()).verdict == "exact"
    assert check([2 * GAME, GAME], Batch()).verdict == "wrong"


@pytest.mark.parametrize(("rows", "classes"), [(1, 3), (2, 3), (3, 2), (3, 3), (2, 2)])
def test_a_list_with_one_array_for_each_class(rows, classes):
    games = [GAME * (row + 1) for row in range(rows)]
    result = [np.outer(np.arange(1, rows + 1), [3, 4]) * (1 if c == 1 else 9) for c in range(classes)]
    conventions = ()
    if rows == classes == 2:
        with pytest.raises(sst.InputError, match="class-last or class-list"):
            check(games, result, "SV", output=1)
        conventions = "class-list"
    assert [check(games, result, "SV", output=c, conventions=conventions).verdict for c in (0, 1)] == ["wrong", "exact"]


def test_a_list_with_one_mapping_for_each_class():
    result = [{"a": 9, "b": 9}, {"b": 4, "a": 3}]
    assert [check(GAME, result, "SV", output=output).verdict for output in (0, 1)] == ["wrong", "exact"]


def test_one_output_is_class_1_and_is_never_negated():
    assert check(GAME, [[3, 4, 10]], "SV", output=1).verdict == "exact"
    judgement = check(-GAME, [[3, 4, 10]], "SV", output=0)
    assert (judgement.verdict, judgement.diagnoses[0].kind) == ("wrong", "sign")
    assert "not class 0's" in str(judgement)
    with pytest.raises(sst.InputError, match="only one output"):
        check(GAME, [[3, 4, 10]], "SV", output=2)


def test_a_key_that_cannot_be_read_is_named_with_its_place(write):
    with pytest.raises(sst.InputError, match=r"theirs.csv, line 3: the brackets"):
        check(GAME, write("coalition,value\na,3\nb),4\n", "theirs.csv"), "SV")
    assert check(GAME, {10**5000: 1}, "SV").verdict == "wrong"


def test_whole_numbers_are_labels_or_positions_whichever_fits():
    game = sst.games.from_dividends({2: 5}, 3)
    assert sst.oracle.check(game, dict(sst.interactions(game, "SV")), "SV").verdict == "exact"
    assert sst.oracle.check(game, {0: 0, 1: 5, 2: 0}, "SV").verdict == "exact"
    for key, convention in (1, "by-position"), (2, "by-label"):
        with pytest.raises(InputError, match="by-label or by-position"):
            sst.oracle.check(game, {key: 5.0}, "SV")
        assert sst.oracle.check(game, {key: 5.0}, "SV", conventions=convention).verdict == "exact"


def test_a_value_for_each_column_of_a_group():
    def grouped(*columns):
        return sst.games.from_model(lambda rows: rows @ [1, 2, 4, 8], [1] * 4, [[0] * 4], groups={"g": columns})

    assert sst.oracle.check(grouped(0, 1, 3), [11, 11, 4, 11], "SV").verdict == "exact"
    assert sst.oracle.check(grouped(0, 1, 3), [10, 10, 5, 10], "SV").verdict == "wrong"
    with pytest.raises(InputError, match="group 'g' have different values"):
        sst.oracle.check(grouped(0, 1, 3), [1, 2, 4, 8], "SV")
    with pytest.raises(InputError, match="by-column or by-group"):
        sst.oracle.check(grouped(0, 1), [3, 3, 4, 8], "SV")
    assert sst.oracle.check(grouped(0, 1), [3, 3, 4, 8], "SV", conventions="by-column").verdict == "exact"
    assert sst.oracle.check(grouped(0, 1), [3, 4, 8, 0], "SV", conventions="by-group").verdict == "exact"
    model = {"background": [[0] * 4], "groups": {"g": [0, 1, 3]}}
    assert sst.oracle.check_model(lambda rows: rows @ [1, 2, 4, 8], [[1] * 4], [[11, 11, 4, 11]], "SV", **model)


@pytest.mark.parametrize(
    "text",
    [
        '"","explain_id","none","b","a"\n"1",1,10,4,3\n',
        '"explain_id";"none";"b";"a"\n7;10,0;4,0;3,0\n',
        '"feature" "phi" "phi.var" "feature.value"\n"1" "b" 4 0.2 "b=1"\n"2" "a" 3 0.1 "a=0"\n',
        "3.0e+00 4.0e+00\n",
        "# b,a\n4,3\n",
        "3\n4\n",
    ],
)
def test_results_from_r_and_numpy(write, text):
    game = sst.games.from_dividends({(): 10, "a": 3, "b": 4})
    assert sst.oracle.check(game, write(text), "SV").verdict == "exact"
    assert sst.oracle.check(game, write(text.replace("4", "5")), "SV").verdict == "wrong"


def test_by_position_still_finds_the_bias_by_its_name():
    game = sst.games.from_dividends({(): 10, 0: 3, 1: 4})
    shapr = {"explain_id": [1], "none": [10], "age": [3], "sex": [4]}
    assert sst.oracle.check(game, shapr, "SV", conventions="by-position").verdict == "exact"
    with pytest.raises(InputError, match="Name the column"):
        sst.oracle.check(game, {"phi0": [10], "age": [3], "sex": [4]}, "SV", conventions="by-position")


def test_a_tensor_is_an_array_and_an_unknown_container_is_refused():
    methods = {"detach": lambda self: self, "cpu": lambda self: self, "numpy": lambda self: np.array([3.0, 4.0])}
    game = sst.games.from_dividends({"a": 3, "b": 4})
    assert sst.oracle.check(game, type("Tensor", (), {**methods, "__module__": "torch"})(), "SV")
    with pytest.raises(InputError, match=r"Give what its \.to_pandas\(\) returns"):
        sst.oracle.check(game, type("Labelled", (), {"__array__": methods["numpy"], "to_pandas": None})(), "SV")
