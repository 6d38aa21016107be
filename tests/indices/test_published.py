"""Values in print. Each test is named after its source."""

import json
from decimal import Decimal
from fractions import Fraction

import pytest

import symbolic_st as sst
from symbolic_st.exact.convert import export
from symbolic_st.exact.parse import parse
from tests.support import FIXTURES

CASES = json.loads((FIXTURES / "published.json").read_text())


def coalition(key):
    return tuple(map(int, filter(None, key.split(","))))


def game_of(case):
    game = case["game"]
    if game["type"] == "table":
        return sst.games.from_table({coalition(key): value for key, value in game["values"].items()})
    if game["type"] == "weighted_voting":
        return sst.games.weighted_voting(game["quota"], game["weights"])
    return sst.games.airport(game["costs"]) if game["type"] == "airport" else sst.games.symmetric(game["values"])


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
