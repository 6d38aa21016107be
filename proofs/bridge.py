"""The package's own values on seeded games, written out for the kernel to confirm against the definitions."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import symbolic_st as sst
from proofs import kernel

MOST_PLAYERS = 6
_LEAST_SIZES = {"STII": 0, "SV": 1, "BV": 1, "SII": 0, "BII": 0, "CHII": 1}
"""For the others, I(∅) is a convention of the package and has no definition."""


@dataclass(frozen=True)
class Values:
    index: str
    n: int
    order: int
    table: tuple[Fraction, ...]
    """The game, in binary order."""
    values: dict[int, Fraction]
    """The package's value of each coalition, by its place in that order."""


def cases() -> Iterator[Values]:
    """For each n and k, a dense game of signed fractions with F(∅) ≠ 0, and each index that takes that order."""
    chance = random.Random(0)
    for n in range(1, MOST_PLAYERS + 1):
        for order in range(1, n + 1):
            table = tuple(Fraction(chance.randrange(-999, 1000, 2), chance.randint(1, 6)) for _ in range(2**n))
            game = sst.games.from_vector(table, "binary", range(n))
            for index, least in _LEAST_SIZES.items():
                if order == 1 or index not in ("SV", "BV"):
                    result = sst.interactions(game, index, order).items()
                    values = {sum(2 ** int(i) for i in S): Fraction(v.p, v.q) for S, v in result if len(S) >= least}
                    yield Values(index, n, order, table, values)


def confirm(folder: Path, tables: Iterator[Values] | Sequence[Values]) -> int:
    """Make each table of values a theorem, in a folder with the built proofs. Returns the number of values."""
    lines = ["From Coq Require Import QArith List.", f"From {kernel.LIBRARY} Require Import Bridge."]
    names, count = [], 0
    for each in tables:
        values = [each.values.get(coalition, Fraction(0)) for coalition in range(2**each.n)]
        arguments = f"Name_{each.index} {each.n} {each.order} {_fractions(each.table)} {_fractions(values)}"
        names.append(f"{each.index}_n{each.n}_k{each.order}")
        lines.append(f"Theorem {names[-1]} : confirmed {arguments}.")
        lines.append("Proof. refine (@check_confirms _ _ _ _ _ _); vm_cast_no_check (@eq_refl bool true). Qed.")
        count += len(each.values)
    lines.append(f"Definition all := ({', '.join(f'@{name}' for name in names)}).")
    lines.append('Redirect "values" Print Assumptions all.')
    try:
        kernel.compile_text(folder, "Values", "\n".join(lines))
    except kernel.Rejected as error:
        failed = [name for number, name in enumerate(names) if f'.v", line {4 + 2 * number},' in str(error)]
        reason = f"the values {failed[0]} are not those of the definition." if failed else error
        raise kernel.Rejected(f"The bridge: {reason}") from None
    if assumed := kernel.assumed(folder, "values"):
        raise kernel.Rejected(f"The bridge rests on {sorted(assumed)}.")
    return count


def _fractions(numbers: Sequence[Fraction]) -> str:
    return "(" + "".join(f"Qmake ({number.numerator}) {number.denominator} :: " for number in numbers) + "nil)"
