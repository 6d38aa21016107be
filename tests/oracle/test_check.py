import json
import re
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest

import symbolic_st as sst
from symbolic_st.games import from_dividends, from_vector
from symbolic_st.indices.known import KNOWN
from symbolic_st.oracle import assert_matches, check
from symbolic_st.oracle.options import Precision
from symbolic_st.theorems.axioms.claims import declared_row
from tests.oracle.backends import WRONG
from tests.support import FIXTURES

TABLE = np.random.default_rng(0).normal(size=16) + 3
GAME, OTHER = from_vector(TABLE, "binary"), from_vector(TABLE[::-1] * 2, "binary")


def floats(index="STII", order=2, game=GAME):
    return {tuple(p - 1 for p in key): float(value) for key, value in sst.interactions(game, index, order).items()}


def vector(game=GAME, bias=True):
    values = floats("SV", 1, game)
    return [values[i,] for i in range(4)] + [values[()]] * bias


def matrix(index, game=GAME):
    values = floats(index, 2, game)
    return np.array([[values[tuple(sorted({i, j}))] / (1 + (i != j)) for j in range(4)] for i in range(4)])


def test_the_four_verdicts():
    assert check(GAME, sst.shapley_taylor(GAME, 2)).verdict == "exact"
    assert check(GAME, floats(), "STII", 2).verdict == "rounding"
    assert check(GAME, floats(), "STII", 2, precision="exact").verdict == "wrong"
    assert check(GAME, floats("FSII"), "STII", 2).verdict == "wrong"
    offset = from_dividends({(): 10**15, (1, 2, 3): 1})
    assert check(offset, floats("BV", 1, offset), "SV").verdict == "inconclusive"
    with pytest.raises(AssertionError, match="all zeros would pass"):
        assert_matches(offset, floats("BV", 1, offset), "SV")


def test_the_error_is_exact_and_the_allowance_is_a_sharp_edge():
    game = from_dividends({(1, 2): 8})
    allowance = 128 * Fraction(1, 2**52) * 8 * 2 + Fraction(128, 2**1074)
    limit = 165_140 * Fraction(1, 2**52) * 8 * 2
    tiny = Fraction(1, 10**400)
    for extra, verdict in (
        (0, "rounding"),
        (tiny, "inconclusive"),
        (limit - allowance, "inconclusive"),
        (limit - allowance + tiny, "wrong"),
    ):
        judgement = check(game, {(0,): 4, (1,): 4 - allowance - extra}, "SV")
        worst = judgement.worst[0]
        assert (judgement.verdict, judgement.compared, judgement.failed) == (verdict, 2, verdict != "rounding")
        assert (worst.coalition, worst.exact, worst.error, worst.allowance) == ((2,), 4, allowance + extra, allowance)


def test_the_allowance_follows_the_scale_the_size_and_the_precision():
    assert check(GAME * Fraction(1, 10**30), dict.fromkeys(floats(), 0.0), "STII", 2).verdict == "wrong"
    assert [round(Precision("float64").usual(n, 1) * 2**45) for n in (1, 10, 14, 24, 25)] == [1, 1, 8, 1024, 1]
    assert round(Precision("float32").usual(20, 1) * 2**16) == 1
    rough = {key: value + 1e-7 for key, value in floats().items()}
    assert [check(GAME, rough, "STII", 2, tolerance=t).verdict for t in (1e-7, "1e-9")] == ["rounding", "wrong"]


@pytest.mark.parametrize("index", KNOWN[2:], ids=lambda index: index.name)
def test_the_total_weight_is_that_of_the_written_out_index(index):
    for size in range(4):
        row = declared_row(index, 6, 3, 2**size - 1)
        assert index.total_weight(6, 3, size) == sum(abs(row[coalition]) for coalition in range(64))


def test_the_allowance_does_not_depend_on_how_a_small_game_is_held():
    held = [
        GAME,
        from_dividends(sst.interactions(GAME, "Moebius")),
        (GAME + from_dividends({(): 1e6}, 4)) - from_dividends({(): 1e6}, 4),
    ]
    assert len({check(game, floats(), "STII", 2).worst for game in held}) == 1


def test_an_order_that_drowns_in_the_allowance_is_named():
    game = from_dividends({(): 10**6, 1: 1000, 2: 2000, (1, 2): 0.25})
    assert "order 2" in check(game, {0: 1000, 1: 2000, (0, 1): 0}, "STII", 2, precision="float32").not_compared[-1]


def test_a_bias_is_the_baseline_whatever_the_index():
    assert check(GAME, np.pad(matrix("k-SII"), (0, 1)), "SII", 2).verdict == "wrong"


def test_chosen_coalitions_are_compared_alone():
    judgement = check(GAME, sst.interactions(GAME, "STII", 2, coalitions=[(1, 2)]))
    assert (judgement.verdict, judgement.compared, "not asked for" in judgement.not_compared[0]) == ("exact", 1, True)


def test_a_compact_game():
    game = sst.games.weighted_voting(30, [5] * 5 + [1] * 35)
    values = floats("STII", 2, game)
    assert check(game, values, "STII", 2).verdict == "rounding"
    assert check(game, values | {(7, 39): values[7, 39] + 1e-11}, "STII", 2).worst[0].coalition == (8, 40)


@pytest.mark.parametrize(
    "result",
    [
        {},
        [],
        np.zeros((1, 0)),
        floats() | {(0, 1): float("nan")},
        floats() | {(): float("inf")},
        floats() | {(0,): None},
        floats() | {(0,): "a"},
        floats() | {(4,): 0.0},
        floats() | {(-1,): 0.0},
        floats() | {(0, 0): floats()[0,]},
        floats() | {(0, 1, 2): 0.0},
        floats() | {(1, 0): 9.0},
        floats() | {(0.5,): 0.0},
        {key: value for key, value in floats().items() if key != (2, 3)},
        {(): floats()[()]},
        sst.shapley_taylor(from_vector(TABLE, "binary", list("abcd")), 2),
    ],
    ids=range(16),
)
def test_what_never_passes(result):
    assert check(GAME, result, "STII", 2, tolerance=1e-3).verdict == "wrong"


def test_a_missing_value_passes_only_if_it_is_zero():
    assert check(from_dividends({1: 1}, 3), {(0,): 1.0}, "STII", 2).verdict == "exact"
    assert check(from_dividends({1: 1, 2: 1e-20}), {(0,): 1.0}, "SV").verdict == "inconclusive"


def test_constants_and_symbols():
    game = from_vector([0, "log(3)", "sqrt(2)", 5], "binary")
    assert check(game, floats("SV", 1, game), "SV").verdict == "rounding"
    assert check(game, floats("SV", 1, game) | {(0,): 2.34}, "SV").verdict == "wrong"
    game = from_vector([0, "a", "b", "1/(a+b)"], "binary")
    assert check(game, sst.interactions(game, "SV")).verdict == "exact"
    assert check(game, sst.interactions(game, "Moebius", 1), "SV").verdict == "wrong"
    assert check(from_vector([0, "log(a*b)"], "binary"), {0: "log(a) + log(b)"}, "SV").verdict == "inconclusive"


def test_the_empty_set_follows_a_known_convention_or_is_wrong():
    for value, compared in ((floats("SII")[()], 11), (TABLE[0], 10), (0.0, 10)):
        judgement = check(GAME, floats("SII") | {(): value}, "SII", 2)
        assert (judgement.verdict, judgement.compared, bool(judgement.not_compared)) == (
            "rounding",
            compared,
            compared < 11,
        )
    assert check(GAME, floats("SII") | {(): 77.0}, "SII", 2).verdict == "wrong"
    assert check(GAME, floats() | {(): 0.0}, "STII", 2).verdict == "wrong"
    for convention in ("normalized", "ignore-empty"):
        assert check(GAME, floats() | {(): 0.0}, "STII", 2, conventions=convention)
    assert not check(GAME, floats() | {(): np.nan}, "STII", 2, conventions="ignore-empty")


def test_labels_and_positions():
    by_label = {key: float(value) for key, value in sst.shapley_taylor(GAME, 2).items()}
    assert check(GAME, by_label, "STII", 2)
    assert "by-label" in check(GAME, by_label, "STII", 2, conventions="by-position").problems[0]
    assert check(GAME, by_label, "STII", 2, conventions="by-label")
    shuffled = sst.games.from_function(GAME, [3, 1, 4, 2])
    assert check(shuffled, sst.shapley_taylor(GAME, 2)).verdict == "exact"


BOTH = [GAME, OTHER]
JUNK = [9.0] * 5


@pytest.mark.parametrize(
    ("games", "result", "options"),
    [
        (GAME, vector(bias=False), {}),
        (GAME, np.array([vector()]), {}),
        (BOTH, np.array([vector(), vector(OTHER)]), {}),
        (BOTH, [floats("SV", 1), floats("SV", 1, OTHER)], {}),
        (BOTH, np.array([[JUNK, vector()], [JUNK, vector(OTHER)]]), {"output": 1}),
        (BOTH, np.array([JUNK + vector(), JUNK + vector(OTHER)]), {"output": 1}),
        (GAME, np.array([[JUNK[:4], vector(bias=False)]]).transpose(0, 2, 1), {"output": 1}),
        (GAME, np.array([[vector(), JUNK, JUNK, JUNK]]), {"output": 0, "conventions": "class-first"}),
        (
            BOTH,
            SimpleNamespace(values=[vector(bias=False), vector(OTHER, False)], base_values=[TABLE[0], 2 * TABLE[-1]]),
            {},
        ),
        (GAME, matrix("STII"), {"index": "STII", "order": 2}),
        (BOTH, np.array([matrix("k-SII"), matrix("k-SII", OTHER)]), {"index": "SII", "order": 2}),
        (GAME, np.pad(matrix("k-SII"), (0, 1)) + np.diag([0, 0, 0, 0, TABLE[0]]), {"index": "k-SII", "order": 2}),
        (GAME, 2 * matrix("FSII"), {"index": "FSII", "order": 2, "conventions": ["full-matrix", "top-order"]}),
    ],
)
def test_arrays_as_backends_return_them(games, result, options):
    options = {"index": "SV"} | options
    assert check(games, result, **options).verdict == "rounding"
    assert check([GAME, GAME] if games is BOTH else OTHER, result, **options).verdict == "wrong"


@pytest.mark.parametrize("cell", [(0, 0), (1, 2), (2, 1), (4, 0), (0, 4), (4, 4)])
def test_every_cell_of_a_matrix_is_compared(cell):
    result = np.pad(matrix("k-SII"), (0, 1)) + np.diag([0, 0, 0, 0, TABLE[0]])
    result[cell] += 1e-9
    assert check(GAME, result, "SII", 2).failed == 1


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((GAME, np.zeros((1, 4, 5)), "SV"), {"output": 0}, "can be read in two ways"),
        ((GAME, np.zeros((1, 4, 4)), "SV"), {}, "has an axis of classes"),
        ((GAME, np.zeros((1, 4, 2)), "SV"), {"output": 2}, "has an axis of classes"),
        ((GAME, np.zeros((7, 4)), "SV"), {}, "one game for each"),
        ((GAME, np.zeros((4, 4)), "SII"), {}, "needs an order"),
        ((GAME, np.zeros((4, 4, 4)), "SII", 3), {}, "give a mapping"),
        ((GAME, floats()), {}, "which index"),
        ((GAME, None, "SV"), {}, "is not read"),
        ((BOTH, floats(), "SV"), {}, "2 games"),
        ((floats(), GAME, "SV"), {}, "is not a game"),
        ((GAME, FIXTURES / "shapiq_game_nan.json"), {}, "holds a game"),
        ((GAME, floats(), "SV"), {"conventions": "lenient"}, "is not one of"),
        ((GAME, floats(), "SV"), {"precision": "float16"}, "precision="),
        ((GAME, floats(), "SV"), {"tolerance": -1}, "tolerance="),
    ],
)
def test_it_asks_rather_than_guesses(arguments, options, message):
    with pytest.raises(sst.InputError, match=re.escape(message)):
        check(*arguments, **options)


def wrong(name):
    return WRONG[name](sst.oracle.value_function(GAME), 4, 2)


@pytest.mark.parametrize(
    ("result", "kind", "text"),
    [
        (floats("k-SII"), "index", "These are the k-SII values of this game."),
        (floats("STII", 1), "order", "STII values of this game at order 1"),
        (wrong("negated"), "sign", "-1 times"),
        ({key: 7 * value for key, value in floats().items()}, "factor", "Every value is 7 times"),
        (wrong("pairs halved"), "factor", "order 2 are 1/2 times"),
        (wrong("reversed players"), "permutation", "reversed"),
        (
            {tuple(sorted((i + 1) % 4 for i in key)): v for key, v in floats().items()},
            "permutation",
            "{2} has the values of {1}",
        ),
        (wrong("normalised"), "baseline", "normalised"),
        (wrong("F(empty) taken as 0"), "baseline", "replaced by 0"),
        (wrong("Banzhaf weights"), "one-order", "order 2"),
        (wrong("top order only"), "one-order", "top-order"),
        (wrong("float32"), "precision", "float32"),
        (wrong("rounded to 9 digits"), "precision", "tolerance=1e-9"),
        (dict.fromkeys(floats(), 0.0), "zeros", "zero"),
    ],
)
def test_diagnoses(result, kind, text):
    judgement = check(GAME, result, "STII", 2)
    assert judgement.verdict == "wrong"
    assert text in {diagnosis.kind: diagnosis.text for diagnosis in judgement.diagnoses}[kind]


def test_noise_gets_no_diagnosis():
    noise = np.random.default_rng(1).normal(size=11)
    assert check(GAME, dict(zip(floats(), noise, strict=True)), "STII", 2).diagnoses == ()


@pytest.mark.parametrize(
    ("name", "flags", "status"),
    [
        ("shapiq_iv_STII_2.json", [], 0),
        ("shapiq_iv_SII_2.json", [], 0),
        ("shapiq_iv_FSII_top_order_only.json", [], 0),
        ("nshap_shapley_taylor_2.json", [], 0),
        ("shapiq_iv_FSII_2.json", [], 3),
        ("shapiq_iv_FSII_2.json", ["--tolerance", "1e-9"], 0),
        ("shapiq_iv_STII_2.json", ["--index", "SII"], 1),
        ("shapiq_iv_STII_2.json", ["--convention", "normalised"], 1),
        ("shapiq_iv_STII_2.json", ["--tolerance", "1"], 3),
        ("shapiq_iv_sparse.json", [], 1),
    ],
)
def test_backends_files(run, name, flags, status):
    assert run("check", FIXTURES / "shapiq_game_normalized.npz", FIXTURES / name, *flags).exit_code == status


def test_a_sparse_file_a_csv_and_our_own_json(run, write):
    assert check(from_dividends({0: 1}, range(3)), FIXTURES / "shapiq_iv_sparse.json").verdict == "rounding"
    game = write("coalition,value\nAnn,1\nBob,1e6000\nAnn+Bob,1/3\n")
    ours = write(run("values", game, "-k", 1, "--json").stdout, "ours.json")
    assert json.loads(run("check", game, ours, "--json").stdout)["verdict"] == "exact"
    assert (
        "version 1 of the format, not 2"
        in run("check", game, write(ours.read_text().replace('"version": 1', '"version": 2'), "new.json")).stderr
    )
    table = write("Coalition;Value\n(0,);1\n(1,);1e6000\n(0, 1);0,5\n", "theirs.csv")
    report = json.loads(run("check", game, table, "--index", "STII", "-k", 2, "--json").stdout)
    assert (report["verdict"], report["worst"][0]["coalition"], report["worst"][0]["got"]) == (
        "wrong",
        ["Ann", "Bob"],
        "1/2",
    )
