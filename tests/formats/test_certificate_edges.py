"""Certificates with one fault each, whose sums all agree, and certificates that say just what was proved."""

import json

import pytest
import sympy

import symbolic_st as sst
from symbolic_st import recheck
from symbolic_st.theorems.conjectures.certificates import certificate_document

c = sympy.Symbol("c")


def statement(left, relation, right, *multiples):
    derivations = [{"multiples": each, "spare": "0"} for each in multiples]
    return {"left": left, "relation": relation, "right": right, "derivations": derivations}


def premise(total, relation):
    return {"sum": total, "relation": relation}


def example(nobody, player):
    return {"F{}": nobody, "F{1}": player}


def certificate(version=1, **changes):
    """Without changes, it proves that F({1}) >= F({1})."""
    proof = {
        "players": 1,
        "games": ["F"],
        "classes": [],
        "premises": [],
        "example": example("0", "0"),
        "statements": [statement({"F{1}": "1"}, ">=", {"F{1}": "1"}, {})],
    }
    return json.dumps({"format": "symbolic-st/certificate", "version": version, "proofs": [proof | changes]})


def from_one_premise(given, claimed):
    """F({1}) `given` 0, therefore F({1}) `claimed` 0, by taking the premise once for each sign."""
    multiples = [{"premise 1": "1"}] * (2 if claimed == "=" else 1)
    return certificate(
        premises=[premise({"F{1}": "1"}, given)], statements=[statement({"F{1}": "1"}, claimed, {}, *multiples)]
    )


def about_games(*names):
    values = {name + coalition: "0" for name in names for coalition in ("{}", "{1}")}
    return certificate(games=list(names), example=values, statements=[statement({}, ">=", {}, {})])


def about_term(term, coefficient="1"):
    return certificate(statements=[statement({term: coefficient}, "=", {term: coefficient}, {}, {})])


def about_players(n):
    values = {"F" + recheck.braces(coalition): "0" for coalition in recheck.subsets(range(1, n + 1))}
    return certificate(players=n, example=values, statements=[statement({}, ">=", {}, {})])


RIGHT = {
    "plain": certificate(),
    "an inequality from itself": from_one_premise(">=", ">="),
    "an inequality from an equation": from_one_premise("=", ">="),
    "an equation from itself": certificate(
        premises=[premise({"F{1}": "1"}, "=")],
        statements=[statement({"F{1}": "1"}, "=", {}, {"premise 1": "1"}, {"premise 1": "-1"})],
    ),
    "a multiple of zero": certificate(
        classes=["monotone"], statements=[statement({}, ">=", {}, {"monotone: d{1}F{}": "0"})]
    ),
    "a simple example": certificate(classes=["simple"], example=example("0", "1")),
    "two games": about_games("F", "G"),
    "a product": about_term("F{1}^2*c", "-1/2"),
    "the most players": about_players(10),
}
WRONG = {
    "an equation from an inequality": from_one_premise(">=", "="),
    "an inequality from its opposite": from_one_premise(">=", "<="),
    "a premise that is shown as <= and used as >=": from_one_premise("<=", ">="),
    "a negative multiple": certificate(
        classes=["monotone"], statements=[statement({"F{}": "1"}, ">=", {"F{1}": "1"}, {"monotone: d{1}F{}": "-1"})]
    ),
    "a condition of another class": certificate(
        statements=[statement({"F{}": "1"}, ">=", {}, {"zero-at-empty: F{}": "1"})]
    ),
    "a negative spare": certificate(
        statements=[statement({"1": "-1"}, ">=", {}) | {"derivations": [{"multiples": {}, "spare": "-1"}]}]
    ),
    "the claim as its own reason": certificate(statements=[statement({"F{1}": "1"}, ">=", {}, {"claim": "-1"})]),
    "an equation with one derivation": certificate(
        premises=[premise({"F{1}": "1"}, ">=")], statements=[statement({"F{1}": "1"}, "=", {}, {"premise 1": "1"})]
    ),
    "the premise 1 = 0": certificate(premises=[premise({"1": "1"}, "=")]),
    "the premise -1 >= 0, last": certificate(classes=["monotone"], premises=[premise({"1": "-1"}, ">=")]),
    "the premise -1 >= 0, first": certificate(premises=[premise({"1": "-1"}, ">="), premise({}, ">=")]),
    "an example that is not simple": certificate(
        players=2, classes=["simple"], example={"F{}": "0", "F{1}": "1/2", "F{2}": "0", "F{1,2}": "1"}
    ),
    **{f"the class {name}": certificate(classes=[name]) for name in ("concave", "2-convex", "k-additive")},
    "a field that is not read": certificate(remark="and F{1} >= 5"),
    "a value of no coalition": certificate(example=example("0", "0") | {"F{2}": "0"}),
    "no players": about_players(0),
    "too many players": about_players(11),
    "true for a number of players": certificate(players=True),
    "no games": about_games(),
    "one game twice": about_games("F", "F"),
    "a first game whose name is a sum": about_games("F + G", "F"),
    "a last game whose name is a sum": about_games("F", "F + G"),
    "a text for a list": certificate(games="F"),
    "a last factor that is a sum": about_term("F{1}*c + 1"),
    "a factor that looks like a digit of the coefficient": about_term("1*F{1}", "2"),
    "a decimal": about_term("F{1}", "0.5"),
    "a float": about_term("F{1}", 0.5),
    "an earlier version": certificate(version=0),
}


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_certificate_is_accepted(name):
    assert "PROVED" in recheck.check(RIGHT[name])


@pytest.mark.parametrize("name", WRONG)
def test_a_certificate_with_one_fault_is_refused(name):
    with pytest.raises(ValueError):
        recheck.check(WRONG[name])


@pytest.mark.parametrize(
    ("claim", "given", "lines"),
    [
        (lambda F: F[1] / 2 + 3 >= F[()] / 2, "monotone", ["1/2 F{1} + 3 >= 1/2 F{}"]),
        (lambda F: (F[1] ** 2 * c**3,) * 2, None, ["F{1}^2*c^3 = F{1}^2*c^3"]),
        (lambda F: (2 * F[1], 4), lambda F: (F[1], 2), ["and F{1} = 2", "2 F{1} = 4"]),
        (lambda F: F[1] >= 1, lambda F: F[1] >= 2, ["and F{1} >= 2", "F{1} >= 1"]),
        (lambda F: sst.interactions(F, "SV")[1] == F[1] - F[()], None, ["SV(1) = F{1} - F{}"]),
        (lambda F, G: sst.interactions(G, "BV")[1] == sst.delta(G, 1), None, ["BV(G;1) = d{1}G{}"]),
        (lambda F: F[1] > 0 or F[1] <= 0, None, ["F{1} > 0 or F{1} <= 0"]),
        (lambda F: abs(F[1]) >= 0, None, ["where [abs1] = abs(F{1})", "[abs1] >= 0"]),
        (
            lambda F: sst.interactions(F, "FSII", 1)[1] == sst.shapley_taylor(F, 1)[1],
            None,
            ["where [FSII_1(1)] = - F{} + F{1}", "[FSII_1(1)] = STII_1(1)"],
        ),
        (
            lambda F: sst.interactions(F, sst.indices.from_moebius_weights(lambda r: 0, "SV"), 1)[1] == 0,
            None,
            ["where [SV_1(1)] = 0", "[SV_1(1)] = 0"],
        ),
    ],
)
def test_the_checker_prints_the_claim_that_was_proved(claim, given, lines):
    printed = recheck.check(json.dumps(certificate_document(sst.prove(claim, 1, given=given))))
    assert [line.strip() for line in printed.splitlines()[1:-1]] == lines


@pytest.mark.parametrize("factor", [1 / c, c ** sympy.Rational(3, 2), sympy.Symbol("a*b")], ids=str)
def test_a_factor_that_would_be_written_as_another_has_no_certificate(factor):
    report = sst.prove(lambda F: (F[1] * factor,) * 2, 1)
    assert report
    with pytest.raises(sst.InputError):
        certificate_document(report)
