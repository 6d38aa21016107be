"""The known indices."""

from fractions import Fraction
from math import comb

from symbolic_st.exact.form import Scalar
from symbolic_st.indices.index import Index


def _stii(n: int, k: int, s: int, r: int) -> Scalar:
    return Fraction(1, comb(r, k)) if s == k else int(r == s)


STII = Index("STII", "Shapley-Taylor interaction index", _stii)
MOEBIUS = Index("Moebius", "Moebius transform", lambda n, k, s, r: int(r == s))
