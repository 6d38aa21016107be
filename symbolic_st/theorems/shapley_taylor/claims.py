"""The claims about the Shapley-Taylor index, and which methods can check each."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from symbolic_st.calculus.notation import Math
from symbolic_st.theorems.runner import Case, Claim, Route
from symbolic_st.theorems.shapley_taylor import counting, lattice, literal, steps, symmetry
from symbolic_st.theorems.tally import Tally

_TINY_PLAYERS = 5  # Up to here the method that is easiest to read costs nothing.
_WRITTEN_OUT_PLAYERS = 10  # Up to here `verify` writes a compact game out, to check its values.


def _call(method: Callable[[Case, Tally], object], claim: str, case: Case, tally: Tally) -> None:
    """Each method is a class that has a function named after the claim, such as `Sides.theorem_3` in statement.py."""
    getattr(method(case, tally), claim)()


def _is_tiny(case: Case) -> bool:
    return case.n <= _TINY_PLAYERS


def _is_small(case: Case) -> bool:
    return case.n <= _WRITTEN_OUT_PLAYERS


def _literal(claim: str) -> Route:
    run = partial(_call, literal.Literal, claim)
    return Route("literal", run, literal.obstacle, is_default=_is_tiny)


def _counting(claim: str) -> Route:
    run = partial(_call, counting.Counting, claim)
    return Route("counting", run, counting.obstacle, note=counting.NOTE)


def _lattice(claim: str) -> Route:
    run = partial(_call, lattice.Lattice, claim)
    return Route("lattice", run, lattice.obstacle, is_default=lattice.is_default)


def _symmetry(claim: str) -> Route:
    run = partial(_call, symmetry.Symmetry, claim)
    return Route("symmetry", run, symmetry.obstacle, symmetry.UNIT, symmetry.NOTE)


def _every_method(claim: str) -> tuple[Route, ...]:
    return _literal(claim), _counting(claim), _lattice(claim), _symmetry(claim)


def _step(name: str, sides: tuple[str, str], run: Callable[[Case, Tally], None], uses_order: bool = False) -> Claim:
    return Claim(name, sides, (Route("literal", run, steps.obstacle),), uses_order)


_PER_ORDER = (
    _literal("efficiency_per_order"),
    replace(
        _lattice("efficiency_per_order"),
        unit="partial sums and totals",
        is_default=lattice.per_order_is_default,
    ),
    replace(_symmetry("efficiency_per_order"), obstacle=symmetry.per_order_obstacle),
)

# A small compact game is written out, so that its values are held against F itself and not against its parameters.
_VALUES_BY_LATTICE = replace(_lattice("values"), obstacle=lattice.values_obstacle)
_VALUES = (
    _literal("values"),
    replace(_VALUES_BY_LATTICE, is_default=_is_small),
    _counting("values"),
    _VALUES_BY_LATTICE,
)
_WEIGHTS = Claim(
    "weights",
    ("as declared", "by the theorem"),
    (
        replace(
            _symmetry("weights"),
            unit="weights",
            note="these are the Moebius weights from which every value is computed",
        ),
    ),
)

SHAPLEY_TAYLOR = (
    Claim("theorem-3", ("by orders", "by calculus"), _every_method("theorem_3"), essential=True),
    Claim("values", ("as computed", "by the theorem"), _VALUES, weaker=_WEIGHTS),
    Claim("efficiency", ("index", "game"), _every_method("efficiency"), essential=True),
    Claim("efficiency-per-order", ("index", "game"), _PER_ORDER),
    _step("taylor", ("g", "Taylor's formula"), steps.taylor, uses_order=True),
    _step("corners", ("f", "game"), steps.corners),
    _step("coefficients", ("f", Math("δ_S F(∅)")), steps.coefficients),
    _step("chain-rule", ("derivative", "sum"), steps.chain_rule),
    _step("delta-recursion", ("recursion", "alternating sum"), steps.recursion),
    Claim("shapley-weights", ("by orders", "by Shapley's weights"), _every_method("shapley_value"), uses_order=False),
)
