"""The Beta integral, and the two integrals of Theorem 3 that are instances of it."""

from proofs.arguments.weights import DERIVATIVE_WEIGHT, DIVIDEND_WEIGHT
from proofs.checker.polynomials import a, b, k, n, r, t
from proofs.checker.ranges import Range
from proofs.checker.statements import Identity, Integral
from proofs.checker.steps import ByParts, Induction, Instance
from proofs.checker.terms import complement_to, factorial, number, u_to

BETA = ByParts(
    Identity(
        Range((0, a), (0, b)),
        Integral(u_to(a) * complement_to(b)),
        factorial(a) * factorial(b) / factorial(a + b + 1),
    ),
    Induction(b, previous={a: a + 1, b: b - 1}, multiplier=number(b) / number(a + 1)),
    base_antiderivative=u_to(a + 1) / number(a + 1),
    step_antiderivative=u_to(a + 1) * complement_to(b) / number(a + 1),
)

KERNEL = number(k) * complement_to(k - 1)

DERIVATIVE_WEIGHT_INTEGRAL = Instance(
    Identity(Range((1, k, n), (0, t, n - k)), Integral(KERNEL * u_to(t) * complement_to(n - k - t)), DERIVATIVE_WEIGHT),
    BETA,
    change={a: t, b: n - t - 1},
    factor=number(k),
)

DIVIDEND_WEIGHT_INTEGRAL = Instance(
    Identity(Range((1, k, r)), Integral(KERNEL * u_to(r - k)), DIVIDEND_WEIGHT),
    BETA,
    change={a: r - k, b: k - 1},
    factor=number(k),
)
