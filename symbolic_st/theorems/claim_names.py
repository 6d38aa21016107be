"""The names by which users ask for claims."""

import re

from symbolic_st.errors import InputError, brief
from symbolic_st.indices.index import Index
from symbolic_st.indices.known import STII
from symbolic_st.theorems.axioms.claims import axiom_claim, definition_claim
from symbolic_st.theorems.axioms.statements import NAMED_AXIOMS
from symbolic_st.theorems.runner import Claim
from symbolic_st.theorems.shapley_taylor.claims import SHAPLEY_TAYLOR

_OTHER_NAMES = {
    "theorem3": "theorem-3",
    "null": "null-player",
    "sum": "efficiency-sum",
    "id": "interaction-distribution",
}
_NO_DEFINITION = "this index has no second definition to compare its values with; name an axiom as the claim"
NAMES = tuple(dict.fromkeys([*(claim.name for claim in SHAPLEY_TAYLOR), "definition", *NAMED_AXIOMS]))


def claim_key(name: object) -> str:
    key = re.sub(r"[\s_]+", "-", str(name).strip().lower())
    return _OTHER_NAMES.get(key, key)


def claims_named(name: str, index: Index) -> list[Claim]:
    """One name can stand for several claims: efficiency on average and per order, or each of some definitions."""
    key = claim_key(name)
    if key not in NAMES:
        raise InputError(f"claim={brief(name)} must be one of {', '.join(NAMES)}.")
    if key == "definition":
        claims = list(map(definition_claim, index.definitions))
        return claims or [_without_route(key, _NO_DEFINITION)]
    own = [claim for claim in SHAPLEY_TAYLOR if key in (claim.name, claim.name.removesuffix("-per-order"))]
    if own and index is STII:
        return own
    return [
        axiom_claim(key)
        if key in NAMED_AXIOMS
        else _without_route(key, "this is a claim about STII, so it does not apply to another index")
    ]


def _without_route(name: str, reason: str) -> Claim:
    return Claim(name, ("left", "right"), (), of_any_index=True, no_route=reason)
