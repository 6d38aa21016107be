"""Counts of orders and of subsets, and the index that follows from counting. No integral occurs here."""

from proofs.arguments.weights import DERIVATIVE_WEIGHT, reweigh
from proofs.checker.polynomials import k, n, r, t
from proofs.checker.ranges import Range
from proofs.checker.statements import Equation, Expansion, Identity
from proofs.checker.steps import ByRecurrence, Chain, Induction, Instance, Prose
from proofs.checker.terms import ONE, binomial, factorial, number
from proofs.definitions import DERIVATIVES, INDEX, ORDERS, SUBSETS, TOP_ORDER

COUNT_OF_ORDERS = ByRecurrence(
    Identity(Range((1, k, n), (0, t, n - k)), ORDERS, number(k) * factorial(t) * factorial(n - t - 1)),
    Induction(t, previous={n: n - 1, t: t - 1}, multiplier=number(t)),
    start=Prose(
        Identity(Range((1, k, n)), ORDERS.at({t: 0}), number(k) * factorial(n - 1)),
        "Nobody precedes $S$ exactly when the first arrival is one of its $k$ members. The other $n - 1$ players "
        "follow in any order.",
    ),
    recurrence=Prose(
        Identity(Range((1, k, n), (1, t, n - k)), ORDERS, ORDERS.at({n: n - 1, t: t - 1}).times(number(t))),
        "The first arrival must be one of the $t$ members of $T$. What follows is an order of the other $n - 1$ "
        "players in which exactly the rest of $T$ precedes $S$.",
    ),
)

COUNT_OF_SUBSETS = ByRecurrence(
    Identity(Range((0, k, r)), SUBSETS, binomial(r, k)),
    Induction(k, previous={r: r - 1, k: k - 1}, multiplier=number(r) / number(k)),
    start=Prose(Identity(Range((0, r)), SUBSETS.at({k: 0}), ONE), "The empty set is the only subset of size 0."),
    recurrence=Prose(
        Identity(Range((1, k, r)), SUBSETS, SUBSETS.at({r: r - 1, k: k - 1}).times(number(r) / number(k))),
        "Count the subsets of size $k$ with one member marked. Choosing the subset first gives $k$ marks for each. "
        "Choosing the mark first, in $r$ ways, leaves $k - 1$ members to choose from $r - 1$.",
    ),
)

SHARE_OF_ORDERS = Instance(
    Identity(COUNT_OF_ORDERS.claim.on, ORDERS.times(ONE / factorial(n)), DERIVATIVE_WEIGHT),
    COUNT_OF_ORDERS,
    change={},
    factor=ONE / factorial(n),
)

INDEX_IN_DERIVATIVES = Chain(
    Equation(TOP_ORDER, INDEX, Expansion(DERIVATIVES, DERIVATIVE_WEIGHT)),
    (
        Prose(
            Equation(TOP_ORDER, INDEX, Expansion(DERIVATIVES, SHARE_OF_ORDERS.claim.left)),
            r"In the mean over the $n!$ orders, group the orders by the set $T = \pi^S$, which is disjoint from $S$.",
        ),
        reweigh(DERIVATIVES, SHARE_OF_ORDERS),
    ),
)
