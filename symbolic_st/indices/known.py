"""The known indices. Each is its weight on the dividend of an R with r players, in I(S) for an S ⊆ R with s players.

A generalized value is its weight on the dividend of an R that meets S, and has b players outside S.

The weights of FSII and FBII are from Tsai, Yeh and Ravikumar, "Faith-Shap", JMLR 24(94), 2023, equations 13 to 16.
`verify --index NAME` proves each weight equal to the index's definitions.
"""

import re
import unicodedata
from fractions import Fraction
from math import comb

import sympy

from symbolic_st.errors import InputError, brief
from symbolic_st.exact.form import Scalar, scalar
from symbolic_st.indices import definitions as d
from symbolic_st.indices.definitions import BY_GROUPS, by_marginals
from symbolic_st.indices.index import Index, WeightedIndex
from symbolic_st.indices.shared import Generalized, OutsideWeight, SharedIndex, joint_weight


def _sii(n: int, k: int, s: int, r: int) -> Scalar:
    return Fraction(1, r - s + 1)


def _bii(n: int, k: int, s: int, r: int) -> Scalar:
    return Fraction(1, 2 ** (r - s))


def _chii(n: int, k: int, s: int, r: int) -> Scalar:
    return Fraction(s, r)


def _k_sii(n: int, k: int, s: int, r: int) -> Scalar:
    if r <= k:
        return int(r == s)
    bernoulli = ((-1) ** j * scalar(sympy.bernoulli(j)) for j in range(k - s + 1))  # SymPy's B_1 is +1/2.
    return sum(Fraction(comb(r - s, j), r - s - j + 1) * b for j, b in enumerate(bernoulli))


def _stii(n: int, k: int, s: int, r: int) -> Scalar:
    return Fraction(1, comb(r, k)) if s == k else int(r == s)


def _fsii(n: int, k: int, s: int, r: int) -> Scalar:
    if r <= k:
        return int(r == s)
    return Fraction((-1) ** (k - s) * s * comb(k, s) * comb(r - 1, k), (k + s) * comb(r + k - 1, k + s))


def _fbii(n: int, k: int, s: int, r: int) -> Scalar:
    return int(r == s) if r <= k else Fraction((-1) ** (k - s) * comb(r - s - 1, k - s), 2 ** (r - s))


def _k_additive(n: int, k: int, s: int, r: int) -> Scalar:
    return sum(Fraction(comb(r - s, j - s), j - s + 1) * _fsii(n, k, j, r) for j in range(s, min(k, r) + 1))


def _moebius(n: int, k: int, s: int, r: int) -> Scalar:
    return int(r == s)


def _co_moebius(n: int, k: int, s: int, r: int) -> Scalar:
    return 1


def _fourier(n: int, k: int, s: int, r: int) -> Scalar:
    return Fraction((-1) ** s, 2**r)


def _sgv(n: int, k: int, s: int, b: int) -> Scalar:
    return Fraction(1, b + 1)


def _bgv(n: int, k: int, s: int, b: int) -> Scalar:
    return Fraction(1, 2**b)


def _chgv(n: int, k: int, s: int, b: int) -> Scalar:
    return Fraction(s, s + b)


def _igv(n: int, k: int, s: int, b: int) -> Scalar:
    return int(b == 0)


def _egv(n: int, k: int, s: int, b: int) -> Scalar:
    return 1


def _generalized(name: str, kind: str, weight: OutsideWeight, on_marginals: d.DerivativeWeight) -> Index:
    spelt_out = f"{kind} generalized value", f"{kind} generalised value"
    return SharedIndex(name, spelt_out, Generalized(weight), (by_marginals(on_marginals),))


SV = WeightedIndex(
    "SV",
    ("Shapley value",),
    _sii,
    (d.BY_ORDERS, d.by_derivatives(d.shapley, baseline=True), d.KERNEL_SHAP, d.OWEN),
    baseline=True,
    orders="first",
)
BV = WeightedIndex(
    "BV", ("Banzhaf value",), _bii, (d.by_derivatives(d.banzhaf, baseline=True),), baseline=True, orders="first"
)
SII = WeightedIndex("SII", ("Shapley interaction index",), _sii, (d.by_derivatives(d.shapley),))
BII = WeightedIndex("BII", ("Banzhaf interaction index",), _bii, (d.by_derivatives(d.banzhaf),))
CHII = WeightedIndex(
    "CHII",
    ("chaining interaction index",),
    _chii,
    (d.BY_LAST_ARRIVAL, d.by_derivatives(d.chaining, baseline=True)),
    baseline=True,
)
K_SII = WeightedIndex(
    "k-SII",
    ("k-Shapley interaction index", "k-Shapley values", "n-Shapley values", "n-SII"),
    _k_sii,
    (d.BERNOULLI,),
    baseline=True,
)
STII = WeightedIndex(
    "STII",
    ("Shapley-Taylor interaction index", "Shapley-Taylor", "STI"),
    _stii,
    (d.BY_ORDERS, d.by_derivatives(d.shapley_taylor)),
)
FSII = WeightedIndex(
    "FSII", ("faithful Shapley interaction index", "faithful Shapley", "Faith-Shap"), _fsii, (d.SHAPLEY_FIT,)
)
FBII = WeightedIndex(
    "FBII", ("faithful Banzhaf interaction index", "faithful Banzhaf", "Faith-Banzhaf"), _fbii, (d.UNIFORM_FIT,)
)
MOEBIUS = WeightedIndex(
    "Moebius",
    ("Moebius transform", "Harsanyi dividends", "dividends"),
    _moebius,
    (d.by_derivatives(d.at_nobody),),
    orders="all by default",
)
CO_MOEBIUS = WeightedIndex(
    "Co-Moebius",
    ("co-Moebius transform",),
    _co_moebius,
    (d.by_derivatives(d.at_everybody_else),),
    orders="all by default",
)
FOURIER = WeightedIndex("Fourier", ("Fourier transform", "Walsh"), _fourier, (d.WALSH,), orders="all by default")

KNOWN = (SV, BV, SII, BII, CHII, K_SII, STII, FSII, FBII, MOEBIUS, CO_MOEBIUS, FOURIER)
"""The indices that are taken where none is named."""

SGV = _generalized("SGV", "Shapley", _sgv, d.shapley)
BGV = _generalized("BGV", "Banzhaf", _bgv, d.banzhaf)
CHGV = _generalized("CHGV", "chaining", _chgv, d.chaining)
IGV = _generalized("IGV", "internal", _igv, d.at_nobody)
EGV = _generalized("EGV", "external", _egv, d.at_everybody_else)
JOINT_SV = SharedIndex("JointSV", ("joint Shapley value",), Generalized(joint_weight), (BY_GROUPS,))
K_ADD_SHAP = WeightedIndex("kADD-SHAP", ("k-additive SHAP",), _k_additive, (d.ADDITIVE_FIT,), baseline=True)

NAMED: tuple[Index, ...] = (*KNOWN, SGV, BGV, CHGV, IGV, EGV, JOINT_SV, K_ADD_SHAP)


def find(index: str | Index) -> Index:
    """An index by its short or spelt-out name, in any letter case. A user's own index is itself."""
    if isinstance(index, Index):
        return index
    for known in NAMED:
        if isinstance(index, str) and _key(index) in map(_key, (known.name, *known.spelt_out)):
            return known
    if callable(index):
        raise InputError(
            f"index={brief(index)} is a function. Make an index of it with symbolic_st.indices.from_function, "
            "or with from_moebius_weights or from_derivative_weights if it gives weights."
        )
    raise InputError(
        f"index={brief(index)} must be one of {', '.join(known.name for known in NAMED)}, "
        "or an index made with symbolic_st.indices."
    )


def _key(name: str) -> str:
    letters = re.sub(r"[^a-z]", "", unicodedata.normalize("NFKD", name.casefold())).replace("oe", "o")
    return re.sub(r"(index|indices|values?|transform|s)$", "", letters)
