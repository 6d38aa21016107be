"""A diagnosis is a claim: whoever does what its text says gets a pass from `check`."""

import re
from fractions import Fraction

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import symbolic_st as sst
from symbolic_st.games import from_vector
from symbolic_st.oracle import check

INDICES = ["SII", "k-SII", "STII", "FSII", "BII"]
FAULTS = ["index", "order", "factor", "pairs", "reversed", "digits", "no baseline", "zeros", "top", "cell", "stray"]


def values(game, index, order):
    return {key: Fraction(value.p, value.q) for key, value in sst.interactions(game, index, order).items()}


def without_baseline(game):
    return sst.games.from_function(lambda S: game[S] if S else 0, game.players)


@st.composite
def faulty_results(draw):
    table = draw(st.lists(st.integers(-9, 9), min_size=8, max_size=8))
    game, index = from_vector(table, "binary", range(3)), draw(st.sampled_from(INDICES))
    faults = draw(st.sets(st.sampled_from(FAULTS), min_size=1, max_size=2))
    result = values(
        without_baseline(game) if "no baseline" in faults else game,
        draw(st.sampled_from(INDICES)) if "index" in faults else index,
        draw(st.sampled_from([1, 3])) if "order" in faults else 2,
    )
    changes = {
        "factor": lambda key, value: (key, -value),
        "pairs": lambda key, value: (key, value / 2 if len(key) == 2 else value),
        "reversed": lambda key, value: (tuple(sorted(2 - player for player in key)), value),
        "digits": lambda key, value: (key, value + Fraction(1, 10**8)),
        "zeros": lambda key, value: (key, 0),
    }
    for fault in sorted(faults & changes.keys()):
        result = dict(changes[fault](key, value) for key, value in result.items())
    if "top" in faults:
        result = {key: value for key, value in result.items() if len(key) == 2}
    if "cell" in faults:
        result[draw(st.sampled_from([(), (0,), (0, 1)]))] = 77
    if "stray" in faults:
        result[9,] = 0
    return game, result, index


def follow(diagnosis, game, result, index):
    """The judgements that the text promises."""
    text, exact = diagnosis.text, values(game, index, 2)
    if stated := re.search(r"state the convention ([\w-]+)", text):
        return [check(game, result, index, 2, conventions=stated[1])]
    if stated := re.search(r"pass (\w+)='?([\w-]+)", text):
        return [check(game, result, index, 2, **{stated[1]: stated[2]})]
    named = r"These are the (.+) values of this game(?: at order (\d))?\.(?: On this game those indices agree\.)?"
    if stated := re.fullmatch(named, text):
        return [check(game, result, name, int(stated[2] or 2)) for name in stated[1].split(" or ")]
    if "replaced by 0" in text:
        return [check(without_baseline(game), result, index, 2)]
    if diagnosis.kind == "sum":
        precision, slack = ("float32", 1e-5) if "float32" in text else ("float64", 0)
        assert abs(sum(value for key, value in result.items() if key) - (game[game.players] - game[()])) <= slack
        shared_rightly = result | {key: value for key, value in exact.items() if key}
        return [check(game, shared_rightly, index, 2, precision=precision)]
    if diagnosis.kind == "permutation":
        moves = {int(i): int(j) for i, j in re.findall(r"\{(\d)\} has the values of \{(\d)\}", text)}
        result = {tuple(moves.get(player, player) for player in key): value for key, value in result.items()}
    elif diagnosis.kind in ("sign", "factor"):
        factors = dict(re.findall(r"order (\d) are (?:about )?(\S+) times", text))
        if every := re.match(r"Every value( but that of ∅)? is (?:about )?(\S+) times", text):
            factors = dict.fromkeys("12" if every[1] else "012", every[2])
        result = {key: value / Fraction(factors.get(str(len(key)), 1)) for key, value in result.items()}
    elif diagnosis.kind == "zeros":
        assert not any(value for key, value in result.items() if key or "but" not in text)
        result = exact | {key: value for key, value in result.items() if value or key not in exact}
    else:
        size = int(stated[1]) if (stated := re.search(r"order (\d)", text)) else 0
        result = result | {key: value for key, value in exact.items() if len(key) == size}
    return [check(game, result, index, 2, tolerance=1e-5 if "about" in text else None)]


@pytest.mark.slow
@settings(max_examples=300, deadline=None)
@given(faulty_results())
@example((from_vector([0] * 7 + [3], "binary", range(3)), {(): 0, (0,): 1, (1, 2): 2}, "STII"))  # Only the sum.
def test_check_passes_under_each_diagnosis(case):
    for diagnosis in check(*case, 2).diagnoses:
        assert all(follow(diagnosis, *case)), diagnosis


def test_cells_beside_the_bias_are_not_explained_away():
    game = from_vector([0, 0, 0, 1], "binary")
    assert check(game, [[0, 0.5, 7], [0.5, 0, 8], [7, 8, 0]], "SII", 2).diagnoses == ()


@pytest.mark.parametrize(("second", "kinds"), [([-3, -4], ["sign"]), ([3, 4], ["sign"]), ([3, 99], [])])
def test_a_diagnosis_has_to_hold_for_every_wrong_row(second, kinds):
    game = from_vector([0, 1, 2, 7], "binary")
    assert [d.kind for d in check([game, game], [[-3, -4], second], "SV").diagnoses] == kinds
