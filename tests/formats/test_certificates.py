import ast
import copy
import json
import shutil
import subprocess
import sys
from contextlib import nullcontext
from fractions import Fraction
from pathlib import Path

import pytest
import sympy

import symbolic_st as sst
from symbolic_st import recheck
from symbolic_st.games.coalitions import Roster
from symbolic_st.theorems.conjectures.certificates import certificate_document
from symbolic_st.theorems.conjectures.premises import conditions
from tests.support import FIXTURES

RELEASED, BY_CASES = (FIXTURES / f"certificate-version-{version}.json" for version in (1, 2))
CLASSES = (
    "zero-at-empty monotone capacity simple convex submodular totally-monotone superadditive subadditive symmetric "
    "constant-sum bounded"
)


def places(node, path=()):
    yield path
    for key in node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield from places(node[key], (*path, key))


def damaged(document, path):
    """Each way to change or to drop one field."""
    *parents, last = path
    for change in ("drop", "rename", None, [], "x", "-7", 5, True, "1e3", "<=", "convex"):
        copied = holder = copy.deepcopy(document)
        for key in parents:
            holder = holder[key]
        if change in ("drop", "rename"):
            value = holder.pop(last)
            if change == "rename" and isinstance(holder, dict):
                holder[last + "0"] = value
        else:
            holder[last] = change
        if json.dumps(copied) != json.dumps(document):
            yield copied


def test_a_certificate_of_version_1_is_checked_and_its_claim_printed(run):
    result = run("recheck", RELEASED)
    assert (result.exit_code, result.stdout.splitlines()) == (
        0,
        [
            "For all games F with 2 players, given capacity",
            "  and F{1} - F{2} >= 0",
            "    2 F{2} <= F{1} + 2 F{1,2}",
            "PROVED: the statements above.",
        ],
    )


def test_each_damaged_field_is_refused():
    document = json.loads(RELEASED.read_text())
    copies = [each for path in list(places(document))[1:] for each in damaged(document, path)]
    assert len(copies) > 300
    for each in copies:
        with pytest.raises(ValueError):
            recheck.check(json.dumps(each))


@pytest.mark.parametrize("name", [*CLASSES.split(), "3-monotone", "2-additive"])
def test_the_checker_builds_the_same_conditions_by_itself(name):
    term = {c: ("F" + recheck.braces(Roster(4).members(c)),) for c in range(16)} | {-1: ()}
    ours = {
        (frozenset((term[place], c) for place, c in each.vector(0).items()), "=" if each.is_equation else ">=")
        for each in conditions(name, 4)
    }
    expanded = recheck.Language(4, ["F"]).expanded
    assert ours == {(frozenset(expanded(total).items()), sign) for sign, total in recheck.conditions(name, "F", 4)}
    weights = {T: Fraction(len(T) ** 2 - sum(T), 3) for T in sst.subset_lattice(4)}
    quantity = lambda F: sum(weight * F[T] for T, weight in weights.items())  # noqa: E731
    high = sst.bounds(quantity, 4, given=[name, "bounded"]).high
    assert certificate_document(sst.prove(lambda F: quantity(F) <= high, 4, given=[name, "bounded"]))


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (lambda F: (sst.interactions(F, "k-SII", 2), sst.interactions(F, "FSII", 2)), None),
        (lambda F: ((F[1] + sympy.Symbol("c")) * F[1], F[1] ** 2 + F[1] * sympy.Symbol("c")), None),
        (lambda F: (sst.interactions(F, "SV"), sst.interactions(F, "BV")), "2-additive"),
        (lambda v, w: v[1] + w[2] >= 0, "capacity"),
    ],
)
def test_a_copy_of_the_checker_runs_alone(claim, given, tmp_path):
    sst.save(sst.prove(claim, [2, 3], given=given), tmp_path / "proof.json")
    command = [sys.executable, "-I", "-S", shutil.copy(recheck.__file__, tmp_path), tmp_path / "proof.json"]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout.count("For all games") == 2


def test_the_checker_imports_only_the_standard_library():
    nodes = list(ast.walk(ast.parse(Path(recheck.__file__).read_text(encoding="utf-8"))))
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    assert modules and {module.partition(".")[0] for module in modules} <= sys.stdlib_module_names


def test_the_exit_status(run, write):
    wrong = write(RELEASED.read_text().replace('"<="', '">="'), "wrong.json")
    assert (run("recheck", wrong).exit_code, run("recheck", write("{", "broken.json")).exit_code) == (1, 2)
    alone = subprocess.run([sys.executable, "-S", recheck.__file__, wrong], capture_output=True, text=True, check=False)
    assert (alone.returncode, alone.stdout, alone.stderr[:9]) == (1, "", "REJECTED:")


@pytest.mark.parametrize(
    ("report", "message"),
    [
        (lambda: sst.prove(lambda F: F[1] >= 0, 1), "this is refuted"),
        (lambda: sst.verify(sst.games.generic(1)), "only a report from `prove`"),
        (lambda: sst.prove(lambda F: (F[1] * sympy.log(2),) * 2, 1), "holds polynomials"),
    ],
)
def test_what_has_no_certificate_is_not_saved(report, message, tmp_path):
    with pytest.raises(sst.InputError, match=message):
        sst.save(report(), tmp_path / "proof.json")
    assert not list(tmp_path.iterdir())


def test_two_parameters_of_one_name_are_not_merged():
    side = sympy.Symbol("c") + 2 * sympy.Symbol("c", positive=True)
    with pytest.raises(sst.InputError, match="same name"):
        certificate_document(sst.prove(lambda F: (side * F[1], F[1] * side), 1))


def test_a_key_that_is_given_twice_is_refused():
    with pytest.raises(ValueError, match="given twice"):
        recheck.check(RELEASED.read_text().replace('"players"', '"players": 9, "players"'))


def test_a_name_cannot_pass_for_another_or_for_a_number():
    document = certificate_document(sst.prove(lambda F: (F[1], F[1]), 1))
    (statement,) = document["proofs"][0]["statements"]
    statement["claim"] = [{"F{1}*\u14bf": "1"}, "=", {"F{1}*\u14bf": "1"}]  # This letter looks like a 2.
    assert "F{1}*\\u14bf" in recheck.check(json.dumps(document))


@pytest.mark.parametrize("index", ["SV", "BV", "SII", "BII", "STII"])
def test_the_checker_builds_the_same_indices_by_itself(index):
    game, language = sst.games.generic(4), recheck.Language(4, ["F"])
    for order in [1] if index in ("SV", "BV") else range(1, 5):
        for members, value in list(sst.interactions(game, index, order).items())[1:]:
            name = f"STII_{order}" if index == "STII" else index
            theirs = language.meaning(f"{name}({','.join(map(str, members))})")
            ours = {("F" + recheck.braces(T),): value.coeff(game[T]) for T in sst.subsets(4) if value.coeff(game[T])}
            assert theirs == ours


def test_a_certificate_of_version_2_is_checked_and_its_claim_printed(run):
    assert run("recheck", BY_CASES).stdout.splitlines() == [
        "For all games F with 2 players, given simple",
        "  where [FSII_1(1)] = - 1/2 F{} + 1/2 F{1} - 1/2 F{2} + 1/2 F{1,2}",
        "  where [abs1] = abs([FSII_1(1)] - SV(2))",
        "  and 2 F{2} < 1",
        "    [abs1] = F{1}",
        "PROVED: the statements above.",
    ]


def steps_in(step):
    yield step
    for case in step.get("cases", []):
        yield from steps_in(case)


def damaged_steps(step):
    """Each way to get a step wrong that leaves it well formed."""
    if "split" in step:
        cases = step["cases"]
        yield from cases  # One case stands for all.
        for changed in (cases[1:], cases[:-1], [], [*cases, cases[0]], cases[::-1], [cases[0]] * len(cases)):
            yield {"split": step["split"], "cases": changed}
        for name in {"claim", "premise 1", "0 or 1: F{}", "simple: F{}", "[abs1].1"} - {step["split"]}:
            yield {"split": name, "cases": cases}
        return
    yield {"multiples": {}, "slack": "0"}
    yield {"multiples": dict.fromkeys(step["multiples"], "0"), "slack": "0"}
    yield {"multiples": {name: str(-Fraction(c)) for name, c in step["multiples"].items()}, "slack": "0"}
    yield {"multiples": step["multiples"], "slack": str(Fraction(step["slack"]) + 1)}
    for name, multiple in step["multiples"].items():
        for changed in (0, 2 * Fraction(multiple)):
            yield {"multiples": step["multiples"] | {name: str(changed)}, "slack": step["slack"]}


def test_each_way_to_damage_a_tree_of_cases_is_rejected():
    document, count = json.loads(BY_CASES.read_text()), 0
    (statement,) = document["proofs"][0]["statements"]
    for step in list(steps_in(statement["proof"])):
        whole = dict(step)
        for wrong in list(damaged_steps(whole)):
            step.clear(), step.update(wrong)
            count += 1
            with pytest.raises(ValueError):
                recheck.check(json.dumps(document))
        step.clear(), step.update(whole)
    assert count > 80 and "PROVED" in recheck.check(json.dumps(document))


def by_hand(claim, proof, **changes):
    document = certificate_document(sst.prove(lambda F: F[1] == F[1], 1))
    document["proofs"][0] |= {"statements": [{"claim": claim, "proof": proof}], **changes}
    return json.dumps(document)


def leaf(**multiples):
    return {"multiples": {name.replace("_", "."): str(c) for name, c in multiples.items()}, "slack": "0"}


X = {"F{1}": "1"}
BY_HAND = {
    "both signs": (["or", [X, ">", {}], [X, "<=", {}]], leaf(claim_1=1, claim_2=1), {}, True),
    "zero is left out": (["or", [X, ">", {}], [X, "<", {}]], leaf(claim_1=1, claim_2=1), {}, False),
    "a strict fact is not used": (
        ["or", [X, ">", {}], [X, "<", {}], [X, "<=", X]], leaf(claim_1=1, claim_2=1, claim_3=0), {}, False
    ),
    "a choice is taken for a fact": (["and", [X, ">=", X], [X, ">", X]], leaf(claim_1=1), {}, False),
    "a fact of another case": (
        ["and", ["or", [X, ">=", X]], [X, ">", X]], {"split": "claim", "cases": [leaf(claim_1=1)] * 2}, {}, False
    ),
    "a definition": ([{"[x]": "1"}, ">=", X], leaf(claim=1), {"definitions": {"[x]": X}}, True),
    "a built-in name is defined": ([{"SV(1)": "1"}, ">=", X], leaf(claim=1), {"definitions": {"SV(1)": X}}, False),
    "a definition by itself": ([X, ">=", X], leaf(claim=1), {"definitions": {"[x]": ["max", {"[x]": "2"}]}}, False),
    "a maximum of nothing": ([X, ">=", X], leaf(claim=1), {"definitions": {"[x]": ["max"]}}, False),
    "a name that ends the line": ([X, ">=", X], leaf(claim=1), {"definitions": {"[x\nPROVED]": X}}, False),
    "a name that reads as a claim": ([X, ">=", X], leaf(claim=1), {"definitions": {"[x] >= [y]": X}}, False),
    "a strict premise that the example misses": ([X, ">=", X], leaf(claim=1), {"premises": [[X, ">", X]]}, False),
    "a premise that is false": ([X, ">", X], {"split": "premise 1", "cases": []}, {"premises": [["or"]]}, False),
    **{
        f"the term {term}": ([{term: "1"}, ">=", {term: "1"}], leaf(claim=1), {}, False)
        for term in ("SV(2)", "SV()", "SV(1,1)", "STII_2(1)", "SV(G;1)", "d{1}F{1}", "F{01}", "[x]", "1^2")
    },
}  # fmt: skip


@pytest.mark.parametrize("name", BY_HAND)
def test_the_rules_of_the_checker(name):
    claim, proof, changes, is_right = BY_HAND[name]
    with nullcontext() if is_right else pytest.raises(ValueError):
        assert "PROVED" in recheck.check(by_hand(claim, proof, **changes))


# Certificates with one fault each, whose sums all agree, and certificates that say just what was proved.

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
