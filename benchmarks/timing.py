"""What the benchmarks share."""

import timeit
from collections.abc import Callable


def best_of(runs: int, work: Callable[[], object]) -> float:
    return min(timeit.repeat(work, number=1, repeat=runs))


def report(work: str, ours: float, peer_name: str, peer: float) -> None:
    ratio = f"{peer / ours:,.0f} times faster" if ours < peer else f"{ours / peer:.1f} times as long"
    print(f"{work}: {ours:.3g} s; {peer_name}: {peer:.3g} s; {ratio}")
