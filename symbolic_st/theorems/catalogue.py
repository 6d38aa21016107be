"""The claims that `verify` knows, and which methods can check each."""

import re
from collections.abc import Callable
from dataclasses import replace

from symbolic_st.errors import InputError, brief
from symbolic_st.indices.catalogue import STII
from symbolic_st.indices.index import Index
from symbolic_st.theorems import by_counting, by_lattice, by_symmetry, by_walking, steps
from symbolic_st.theorems.claim import Case, Claim, Route
from symbolic_st.theorems.index_claims import axiom_claim, definition_claim
from symbolic_st.theorems.laws import AXIOMS
from symbolic_st.theorems.tally import Tally


def _routes(claim: str) -> tuple[Route, ...]:
    """Each method is a class that has a function named after the claim."""

    def run(method: Callable[[Case, Tally], object]) -> Callable[[Case, Tally], None]:
        return lambda case, tally: getattr(method(case, tally), claim)()

    return (
        Route("literal", run(by_walking.Literal), by_walking.obstacle, by_walking.seconds),
        Route("counting", run(by_counting.Counting), by_counting.obstacle, by_counting.seconds, note=by_counting.NOTE),
        Route("lattice", run(by_lattice.Lattice), by_lattice.obstacle, by_lattice.seconds),
        Route(
            "symmetry",
            run(by_symmetry.Symmetry),
            by_symmetry.obstacle,
            by_symmetry.seconds,
            by_symmetry.UNIT,
            by_symmetry.NOTE,
        ),
    )


def _per_order_routes() -> tuple[Route, ...]:
    literal, _, lattice, symmetry = _routes("efficiency_per_order")
    lattice = replace(
        lattice,
        obstacle=lambda case: by_lattice.obstacle(case, per_order=True),
        seconds=lambda case: 4e-7 * by_lattice.edge_terms(case),
        unit="partial sums and totals",
    )
    only_first = "symmetry follows single orders only when they are cut at the first member of S"
    symmetry = replace(symmetry, obstacle=lambda case: only_first if case.formulas.last else by_symmetry.obstacle(case))
    return literal, lattice, symmetry


def _step(name: str, sides: tuple[str, str], run: Callable[[Case, Tally], None], uses_order: bool = False) -> Claim:
    return Claim(name, sides, (Route("literal", run, steps.obstacle, steps.seconds),), uses_order)


SHAPLEY_TAYLOR = (
    Claim("theorem-3", ("by orders", "by calculus"), _routes("theorem_3"), essential=True),
    Claim("efficiency", ("index", "game"), _routes("efficiency"), essential=True),
    Claim("efficiency-per-order", ("index", "game"), _per_order_routes()),
    _step("taylor", ("g", "Taylor's formula"), steps.taylor, uses_order=True),
    _step("corners", ("f", "game"), steps.corners),
    _step("coefficients", ("f", "δ_S F(∅)"), steps.coefficients),
    _step("chain-rule", ("derivative", "sum"), steps.chain_rule),
    _step("delta-recursion", ("recursion", "alternating sum"), steps.recursion),
    Claim("shapley-weights", ("by orders", "by Shapley's weights"), _routes("shapley_value"), uses_order=False),
)

_OTHER_NAMES = {"theorem3": "theorem-3", "null": "null-player", "id": "interaction-distribution"}
NAMES = tuple(dict.fromkeys([*(claim.name for claim in SHAPLEY_TAYLOR), "definition", *AXIOMS]))


def claim_key(name: object) -> str:
    key = re.sub(r"[\s_]+", "-", str(name).strip().lower())
    return _OTHER_NAMES.get(key, key)


def claims_named(name: str, index: Index) -> list[Claim]:
    """One name can stand for several claims: efficiency on average and per order, or each of some definitions."""
    key = claim_key(name)
    if key not in NAMES:
        raise InputError(f"claim={brief(name)} must be one of {', '.join(NAMES)}.")
    if key == "definition":
        return list(map(definition_claim, index.definitions)) or [_void(key, "this index has no second definition")]
    own = [claim for claim in SHAPLEY_TAYLOR if key in (claim.name, claim.name.removesuffix("-per-order"))]
    if own and index is STII:
        return own
    return [axiom_claim(key) if key in AXIOMS else _void(key, "this is a claim about STII")]


def _void(name: str, reason: str) -> Claim:
    return Claim(name, ("left", "right"), (), void=lambda case: reason)
