"""Every certificate and every statement is damaged in every way below, and the step itself must be rejected."""

from dataclasses import fields, replace

import pytest

from proofs.arguments import RESULTS, beta, closed_forms, counting, theorem_3
from proofs.checker.polynomials import a, b, j, k, n, r, t
from proofs.checker.ranges import Range
from proofs.checker.statements import Count, Defined, Equation, Expansion, Identity, Integral, Sum
from proofs.checker.steps import ByParts, Chain, EqualWeights, Induction, Instance, Prose, Telescoping
from proofs.checker.terms import ONE, Factor, Term, complement_to, number, u_to
from proofs.checker.verdicts import Status, check
from proofs.definitions import DERIVATIVES, INDEX, LOWER_ORDER, SUBSETS, TOP_ORDER
from proofs.render.outline import in_order

STEPS = [verdict.step for verdict in in_order(check(RESULTS.values(), limit=1))]


def damaged(value):
    """Copies of a piece of data with one fault: a scale, a sign, a lost factor, an argument off by one."""
    if isinstance(value, Term):
        yield from (value * number(scale) for scale in (2, -1, 0))
        yield value * u_to(1)
        for line in ("above", "below"):
            factors = getattr(value, line)
            for i, factor in enumerate(factors):
                yield replace(value, **{line: factors[:i] + factors[i + 1 :]})
                shifted = Factor(factor.kind, (factor.arguments[0] + 1, *factor.arguments[1:]))
                yield replace(value, **{line: (*factors[:i], shifted, *factors[i + 1 :])})
    elif type(value) is dict:  # A polynomial is a subclass of dict.
        yield from ({**value, variable: image + 1} for variable, image in value.items())
        yield from ({x: y for x, y in value.items() if x != variable} for variable in value)
    elif isinstance(value, Identity | Equation | Expansion | Integral | Sum | Count | Induction):
        yield from with_one_field_damaged(value)


def with_one_field_damaged(value):
    for field in fields(value):
        yield from (replace(value, **{field.name: fault}) for fault in damaged(getattr(value, field.name)))


def failures(steps, limit=1):
    return [verdict.failure for verdict in check(steps, limit)]


def name(step):
    return f"{STEPS.index(step) + 1}-{type(step).__name__}"


@pytest.mark.parametrize("step", [step for step in STEPS if not isinstance(step, Prose | Chain)], ids=name)
def test_damage_to_a_certificate_or_its_statement_is_rejected(step):
    faulty = list(with_one_field_damaged(step))
    intact, *reasons = failures([step, *faulty])
    assert intact is None
    assert len(faulty) >= 8
    assert [fault for fault, reason in zip(faulty, reasons, strict=True) if reason is None] == []


@pytest.mark.parametrize("step", [step for step in STEPS if isinstance(step, Chain)], ids=name)
def test_a_chain_needs_each_link_and_its_own_ends_and_scope(step):
    other_scope = LOWER_ORDER if step.claim.scope == TOP_ORDER else TOP_ORDER
    wrong = Expansion(DERIVATIVES, ONE)
    faulty = [replace(step, links=step.links[:i] + step.links[i + 1 :]) for i in range(len(step.links))]
    faulty += [replace(step, links=()), replace(step, links=step.links[::-1])]
    for change in ({"left": wrong}, {"right": wrong}, {"scope": other_scope}):
        faulty.append(replace(step, claim=replace(step.claim, **change)))
    assert None not in failures(faulty)


@pytest.mark.parametrize("step", [step for step in STEPS if isinstance(step, Prose)], ids=name)
def test_brute_force_refutes_a_wrong_prose_step(step):
    claim = step.claim
    wrong = number(7) if isinstance(claim, Identity) else Defined("F(N)", lambda game, *_: game.value[game.players])
    faulty = [Prose(replace(claim, right=wrong), ""), Prose(replace(claim, left=wrong), "")]
    if isinstance(claim.right, Term | Count | Expansion):
        faulty.append(Prose(replace(claim, right=next(damaged(claim.right))), ""))
    assert all("two sides" in reason for reason in failures(faulty, limit=2))


@pytest.mark.parametrize("kernel", [complement_to(k - 1), number(k) * u_to(k - 1)], ids=["no-k", "mirrored"])
def test_brute_force_refutes_a_wrong_kernel(kernel):
    weight = Integral(kernel * u_to(t) * complement_to(n - k - t))
    [reason] = failures([Prose(Equation(TOP_ORDER, INDEX, Expansion(DERIVATIVES, weight)), "")], limit=3)
    assert "differ on the generic game" in reason


def on(step, *chains):
    return replace(step, claim=replace(step.claim, on=Range(*chains)))


ORDERS, SUM = counting.COUNT_OF_ORDERS, closed_forms.WEIGHTS_SUM_TO_ONE
NARROW = on(beta.DIVIDEND_WEIGHT_INTEGRAL, (2, k, r))
CIRCULAR = replace(beta.BETA, induction=Induction(b, {b: b}, ONE), step_antiderivative=number(0))
# The integral of a u^(a-1) is 1 except at a = 0.
FALSE_AT_ZERO = ByParts(
    Identity(Range((0, a), (0, b)), Integral(number(a) * u_to(a - 1)), ONE),
    Induction(b, {b: b - 1}, ONE),
    u_to(a),
    number(0),
)
REWEIGHED = closed_forms.INDEX_IN_DIVIDENDS.links[-1]
NO_TERMS = Telescoping(Identity(Range((0, n)), Sum(j, 1, n, number(j + 1)), ONE), ONE)
CAPTURED = Telescoping(Identity(Range((0, n)), Sum(n, 0, n, number(0)), number(0)), number(0))


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        (on(beta.BETA, (-1, a), (0, b)), "denominator a + 1"),
        (on(beta.BETA, (0, a), (-1, b)), "starts at 0"),
        (on(beta.BETA, (0, a, 3), (0, b)), "stays in the range"),
        (on(beta.BETA, (0, a), (1, b)), "stays in the range"),
        (CIRCULAR, "must lower b"),
        (FALSE_AT_ZERO, "exponent a - 1"),
        (replace(beta.BETA, induction=replace(beta.BETA.induction, multiplier=u_to(1))), "must not depend on u"),
        (on(beta.DIVIDEND_WEIGHT_INTEGRAL, (0, k, r)), "lemma applies"),
        (on(beta.DERIVATIVE_WEIGHT_INTEGRAL, (1, k, n), (0, t, n - 1)), "exponent"),
        (on(beta.DIVIDEND_WEIGHT_INTEGRAL, (1, k, r, 0)), "not shown to have a point"),
        (replace(beta.DIVIDEND_WEIGHT_INTEGRAL, lemma=theorem_3.LOWER), "needs Identity"),
        (on(ORDERS, (0, k, n), (0, t, n - k)), "first value applies"),
        (replace(ORDERS, start=counting.COUNT_OF_SUBSETS.start), "another count"),
        (replace(ORDERS, recurrence=on(ORDERS.recurrence, (1, k, n), (2, t, n - k))), "recurrence applies"),
        (replace(ORDERS, recurrence=counting.COUNT_OF_SUBSETS.recurrence), "not the one the step uses"),
        (Instance(replace(ORDERS.claim, left=SUBSETS), ORDERS, {}, ONE), "another count"),
        (on(SUM, (0, k, n)), "denominator n"),
        (NO_TERMS, "has a first term"),
        (CAPTURED, "outside its sum"),
        (EqualWeights(REWEIGHED.claim, REWEIGHED.basis, NARROW), "every size"),
        (Prose(Identity(Range((9, n)), ONE, ONE), ""), "no small case"),
        (Prose(Identity(Range((0, n)), number(k), number(k)), ""), "has no value"),
        (Prose(replace(counting.INDEX_IN_DERIVATIVES.claim, scope=LOWER_ORDER), ""), "declared sizes"),
        (replace(SUM, claim=replace(SUM.claim, left=replace(SUM.claim.left, index=2 * j))), "must be a parameter"),
        (Chain(Equation(TOP_ORDER, INDEX, INDEX), ()), "needs a link"),
        ("trust me", "no rule"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_side_conditions_are_enforced(step, reason):
    [found] = failures([step])
    assert reason in found


def test_a_rejected_lemma_takes_its_consequences_with_it():
    step = replace(beta.DIVIDEND_WEIGHT_INTEGRAL, lemma=replace(beta.BETA, base_antiderivative=ONE))
    [verdict] = check([step])
    assert (verdict.failure, verdict.status) == (None, Status.REJECTED)


def test_a_lemma_in_prose_takes_away_proved():
    step = replace(beta.DIVIDEND_WEIGHT_INTEGRAL, lemma=Prose(beta.BETA.claim, "It is well known."))
    assert check([step], limit=2)[0].status is Status.ARGUED
