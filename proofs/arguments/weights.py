"""The two closed forms, and the step that puts one weight in place of another."""

from proofs.checker.polynomials import k, n, r, t
from proofs.checker.statements import Basis, Equation, Expansion
from proofs.checker.steps import ByParts, ByRecurrence, EqualWeights, Instance
from proofs.checker.terms import ONE, binomial, number

DERIVATIVE_WEIGHT = number(k) / (number(n) * binomial(n - 1, t))
DIVIDEND_WEIGHT = ONE / binomial(r, k)


def reweigh(basis: Basis, weights: ByParts | ByRecurrence | Instance) -> EqualWeights:
    left, right = Expansion(basis, weights.claim.left), Expansion(basis, weights.claim.right)
    return EqualWeights(Equation(basis.scope, left, right), basis, weights)
