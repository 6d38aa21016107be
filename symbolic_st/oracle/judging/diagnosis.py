"""What a wrong result is instead. An explanation is offered only if all values fit it, and zeros would not."""

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import permutations

from symbolic_st import limits
from symbolic_st.exact.algebra import multiply
from symbolic_st.exact.form import Form, Scalar, total
from symbolic_st.exact.text import rational_text, rounded
from symbolic_st.games.coalitions import mask_of, positions
from symbolic_st.indices.catalogue import KNOWN
from symbolic_st.indices.index import Index
from symbolic_st.oracle.judging.allowance import Precision
from symbolic_st.oracle.judging.comparison import Measured, Reference
from symbolic_st.oracle.results import Diagnosis


def diagnose(reference: Reference, index: Index, order: int, measured: list[Measured]) -> Iterator[Diagnosis]:
    if any(m.got is None or m.got.rational is None or m.error is None for m in measured):
        return
    body = [m for m in measured if m.cell.coalition and m.cell.divisor]
    failing = [m for m in measured if not m.passes]
    if not failing:
        return
    if close := list(_precision(reference, failing, body)):
        yield from close
        return
    sizes = {m.cell.size for m in failing}
    if sizes == {0}:
        text = "Only the value of ∅ is wrong"
        if not failing[0].got:
            text += ": it is 0, so the baseline was lost. If that is meant, state the convention normalised"
        yield Diagnosis("baseline", f"{text}.")
        return
    if not any(m.got for m in body):
        yield Diagnosis("zeros", "Every value is zero.")
        return
    for explain in (_other_index, _factor, _permutation, _spread_baseline):
        yield from explain(reference, index, order, body)
    if len(sizes) == 1 and len({m.cell.size for m in body}) > 1:
        text = f"Only the values of order {sizes.pop()} are wrong."
        if all(m.cell.missing for m in failing):
            text += " They are missing: if that is meant, state the convention top-order."
        yield Diagnosis("one-order", text)


def _fits(candidates: Iterable[Measured]) -> bool:
    discriminates = False
    for candidate in candidates:
        if not candidate.passes:
            return False
        discriminates = discriminates or candidate.discriminates
    return discriminates


def _precision(reference: Reference, failing: list[Measured], body: list[Measured]) -> Iterator[Diagnosis]:
    if not all(m.scale and not m.cell.missing for m in failing):
        return
    relative = max(Fraction(m.error or 0) / m.scale for m in failing)
    largest = max((abs(Fraction(m.exact.rational or 0)) / m.scale for m in body if m.scale), default=0)
    if relative * 10**limits.Effort.DIGITS_AGREEING > largest:
        return
    if Fraction(1, 2**30) < relative <= Precision("float32").relative(reference.game.n):
        said, advice = "at float32 precision", "precision='float32'"
    else:
        digits = math.floor(math.log10(relative.denominator) - math.log10(relative.numerator))
        said, advice = f"to {digits} digits", f"tolerance=1e-{digits}"
    yield Diagnosis("precision", f"The values are right {said}. If that is all that is meant, state {advice}.")


def _other_index(reference: Reference, index: Index, order: int, body: list[Measured]) -> Iterator[Diagnosis]:
    n = reference.game.n
    nearby = [k for k in dict.fromkeys([order, order + 1, order - 1, n]) if 1 <= k <= n]
    for k in nearby:
        others: list[Index] = [known for known in KNOWN if known is not index] if k == order else [index]
        fitting = [o.name for o in others if o.takes(k) and _fits(reference.measure(m.cell, o, k) for m in body)]
        if fitting:
            said = f"These are the {' or '.join(fitting)} values of this game"
            yield Diagnosis("index", f"{said}.") if k == order else Diagnosis("order", f"{said} at order {k}.")


def _factor(reference: Reference, index: Index, order: int, body: list[Measured]) -> Iterator[Diagnosis]:
    """One factor for all values, or one for each order."""
    factors: dict[int, Scalar] = {}
    for size in sorted({m.cell.size for m in body}):
        group = [m for m in body if m.cell.size == size]
        pivot = max(group, key=lambda m: abs(Fraction(m.exact.rational or 0)))
        if pivot.discriminates and pivot.got is not None and pivot.exact.rational:
            ratio = Fraction(pivot.got.rational or 0) / pivot.exact.rational
            candidates = (ratio.limit_denominator(1000), ratio)
            fitting = (
                f for f in candidates if all(reference.measure(m.cell, index, order, m.exact * f).passes for m in group)
            )
            if (factor := next(fitting, None)) is None:
                return
            factors[size] = factor
        elif not all(m.passes for m in group):
            return
    changed = {size: factor for size, factor in factors.items() if factor != 1}
    if changed and all(changed.values()) and sum(m.discriminates for m in body) > len(set(factors.values())):
        texts = {size: rational_text(f) if f.denominator <= 1000 else rounded(f, 6) for size, f in changed.items()}
        if changed == factors and len(set(texts.values())) == 1:
            said = f"Every value is {texts.popitem()[1]} times the right one."
        else:
            said = " ".join(
                f"The values of order {size} are {text} times the right ones." for size, text in texts.items()
            )
        yield Diagnosis("sign" if set(changed.values()) == {-1} else "factor", said)


def _permutation(reference: Reference, index: Index, order: int, body: list[Measured]) -> Iterator[Diagnosis]:
    n, roster = reference.game.n, reference.game.roster
    exact = {m.cell.coalition: m.exact for m in body}

    def ranked(values: list[Form]) -> list[int]:
        """The players, by the sum of the values that they are part of."""
        sums = [Fraction(0)] * n
        for m, value in zip(body, values, strict=True):
            for player in positions(m.cell.coalition):
                sums[player] += value.rational or 0
        return sorted(range(n), key=sums.__getitem__)

    pairs = zip(ranked([m.got or Form({}) for m in body]), ranked([m.exact for m in body]), strict=True)
    guesses = [tuple(range(n))[::-1], tuple(right for _, right in sorted(pairs))]
    for guess in [*guesses, *(permutations(range(n)) if n <= limits.Effort.PLAYERS_PERMUTED else ())]:
        moved = ((m, exact.get(mask_of(guess[p] for p in positions(m.cell.coalition)))) for m in body)
        if _fits(reference.measure(m.cell, index, order, value) for m, value in moved):
            names = [roster.text(mask_of([player])) for player in range(n)]
            swaps = [f"{names[i]} has the values of {names[j]}" for i, j in enumerate(guess) if i != j]
            if len(swaps) > 4:
                swaps = [*swaps[:4], "…"]
            if swaps:
                how = "reversed" if guess == guesses[0] else "permuted"
                yield Diagnosis("permutation", f"The players are {how}: {', '.join(swaps)}.")
            return


def _spread_baseline(reference: Reference, index: Index, order: int, body: list[Measured]) -> Iterator[Diagnosis]:
    """Setting F(∅) to 0, and leaving the other values, takes (-1)^|R| F(∅) off every dividend."""
    game = reference.game
    if not game.at(0) or not index.has_weights:
        return

    def shift(size: int) -> Form:
        weights = enumerate(index.weights(game.n, order, size))
        return multiply(game.at(0), total(w * ((-1) ** (size + j) * math.comb(game.n - size, j)) for j, w in weights))

    shifts = {size: shift(size) for size in range(1, order + 1)}
    moved = ((m, m.exact - shifts[m.cell.size] / m.cell.divisor) for m in body)
    if _fits(reference.measure(m.cell, index, order, value) for m, value in moved):
        yield Diagnosis("baseline", "These are the values with F(∅) taken to be 0, so the baseline was lost.")
