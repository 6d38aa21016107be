"""Saying in one line which claims some checks cover, for which games and orders."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple, TypeGuard

from symbolic_st.calculus.notation import Math, Sentence, joined
from symbolic_st.errors import InputError

EVERY_GAME = "every game with {players}"
EVERY_N = "every game with {players} or more"


def means_every_n(thing: object) -> TypeGuard[str]:
    return isinstance(thing, str) and thing == "all"


def refuse_every_n(n: object, caller: str) -> None:
    if means_every_n(n):
        raise InputError(
            f'{caller} needs a number of players. Only verify and axioms take "all", for the built-in axioms.'
        )


def games_text(count: int, classes: tuple[str, ...], has_premises: bool) -> str:
    """Which games a user's claim is about, with a place for the number of players."""
    games = {1: "every game", 2: "every two games"}.get(count, f"every {count} games")
    text = f"{games} with {{players}}"
    given = [*classes, "the premises"] if has_premises else classes
    return f"{text}, given {' and '.join(given)}" if given else text


class Covered(NamedTuple):
    """One claim, for one number of players and one order."""

    claim: str
    about: str | None
    """Which games, or None for a given one."""
    n: int
    order: int | None


def claims_by_scope(cells: Iterable[Covered], games: bool = True) -> list[tuple[Sentence, str]]:
    """Each scope, with the claims that have exactly that scope. With `games=False` a scope is only (n=…, k=…).

    >>> claims_by_scope(Covered("dummy", EVERY_GAME, n, k) for n, k in [(2, 1), (2, 2), (3, 1), (3, 2), (5, 2)])
    [('every game with 2..3 players, k=1..2 and every game with 5 players, k=2', 'dummy')]
    """
    orders: dict[str, dict[tuple[str | None, int], set[int]]] = {}
    for cell in cells:
        of_size = orders.setdefault(cell.claim, {}).setdefault((cell.about, cell.n), set())
        if cell.order is not None:
            of_size.add(cell.order)
    claims: dict[Sentence, list[str]] = {}
    for claim, by_size in orders.items():
        claims.setdefault(_scope(by_size, games), []).append(claim)
    return [(scope, ", ".join(names)) for scope, names in claims.items()]


def _scope(orders: dict[tuple[str | None, int], set[int]], games: bool) -> Sentence:
    """Sizes with the same orders are named together, and so are those with all the orders that they can take."""
    every_order = set().union(*orders.values())
    is_whole = all(ks == {k for k in every_order if k <= n} for (_, n), ks in orders.items())
    sizes: dict[tuple[str | None, Sentence], list[int]] = {}
    for (about, n), ks in sorted(orders.items(), key=lambda item: item[0][1]):
        if is_whole and any(other != every_order for other in orders.values()):
            text = Sentence(", ", Math("k=", _ranges(every_order)), " ", Math("(k ≤ n)"))
        else:
            text = Sentence(", ", Math("k=", _ranges(ks))) if ks else Sentence()
        sizes.setdefault((about, text), []).append(n)
    scope = joined(" and ", ((_games if games else _sizes)(about, ns) + ks for (about, ks), ns in sizes.items()))
    return scope if games else Math("(", scope, ")")


def _sizes(about: str | None, sizes: list[int]) -> Sentence:
    return Math(f"n≥{min(sizes)}") if about == EVERY_N else Math("n=", _ranges(sizes))


def every_game(n: int, about: str = EVERY_GAME) -> str:
    return str(_games(about, [n]))


def _games(about: str | None, sizes: list[int]) -> Sentence:
    given = "the given game with {players}" if len(sizes) == 1 else "the given games with {players}"
    before, _, after = (about or given).partition("{players}")
    counts = _ranges(sizes)
    noun = " player" if sizes == [1] else " players"
    return Sentence(before, Math(counts) if len(counts.parts) > 1 else counts, noun, after)


def _ranges(numbers: Iterable[int]) -> Sentence:
    """Numbers as runs, such as 1..3,5."""
    runs = groupby(enumerate(sorted(numbers)), key=lambda pair: pair[1] - pair[0])
    spans = [[number for _, number in run] for _, run in runs]
    return joined(",", (range(span[0], span[-1] + 1) for span in spans))
