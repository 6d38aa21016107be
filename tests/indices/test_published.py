"""Values in print. Each test is named after its source."""

import json
from decimal import Decimal
from fractions import Fraction

import pytest

import symbolic_st as sst
from symbolic_st.exact.convert import export
from symbolic_st.exact.parse import parse
from tests.support import FIXTURES

CASES = [case for case in json.loads((FIXTURES / "published.json").read_text()) if case["n"] <= 15]


def coalition(key):
    return tuple(map(int, filter(None, key.split(","))))


def game_of(case):
    game, n = case["game"], case["n"]
    if game["type"] == "table":
        return sst.games.from_table({coalition(key): value for key, value in game["values"].items()})
    if game["type"] == "weighted_voting":
        return sst.games.from_function(lambda c: sum(game["weights"][i - 1] for i in c) >= game["quota"], n)
    if game["type"] == "airport":
        return sst.games.from_function(lambda c: max((game["costs"][i - 1] for i in c), default=0), n)
    values = [parse(value) for value in game["values"]]
    return sst.games.from_function(lambda c: values[len(c)], n)


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['id']}: {case['source']}")
def test_published_value(case):
    result = sst.interactions(game_of(case), case["index"], case["order"])
    assert case["printed"].keys() == case["exact"].keys() != set()
    for key, printed in case["printed"].items():
        value = result[coalition(key)]
        assert value == export(parse(case["exact"][key]))
        if "." in printed:  # Some sources cut digits off rather than round them.
            assert abs(value - Fraction(printed)) < Fraction(10) ** Decimal(printed).as_tuple().exponent
        else:
            assert value == Fraction(printed)
