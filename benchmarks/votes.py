"""Votes and other compact games: the processor time of each job.

The electoral college is read from tests/fixtures/published.json, which names its source. All other data is made up.
Arguments choose jobs by a part of their names. With an earlier release on PYTHONPATH, it times that one.
"""

import gc
import json
import random
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import symbolic_st as sst
from symbolic_st.games import Game, airport, from_dividends, glove, symmetric, weighted_voting
from symbolic_st.games.coalitions import representatives


def records(node: Any) -> Iterator[dict[str, Any]]:
    if isinstance(node, dict):
        yield node
    if isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from records(child)


def electoral_college() -> Game:
    published = json.loads((Path(__file__).parents[1] / "tests/fixtures/published.json").read_text(encoding="utf-8"))
    (vote,) = (case["game"] for case in records(published) if case.get("id") == "us-electoral-college-51")
    return weighted_voting(vote["quota"], vote["weights"])


def majority(players: int, heaviest: int) -> Game:
    chance = random.Random(0)
    weights = [chance.randint(1, heaviest) for _ in range(players)]
    return weighted_voting(sum(weights) // 2 + 1, weights)


def dividends() -> Game:
    chance = random.Random(0)
    return from_dividends({frozenset(chance.sample(range(1, 101), 8)): i + 1 for i in range(2000)}, 100)


GAMES: dict[str, Callable[[], Game]] = {
    "electoral college": electoral_college,
    "6 shareholders": lambda: majority(6, 3 * 10**6),
    "27 countries": lambda: majority(27, 8 * 10**7),
    "30 weights of 30 digits": lambda: majority(30, 10**30),
    "36 countries": lambda: majority(36, 8 * 10**7),
    "weights 1..100": lambda: weighted_voting(2526, range(1, 101)),
    "300 weights up to 20": lambda: majority(300, 20),
    "airport 1..250": lambda: airport(range(1, 251)),
    "symmetric, 1,000 players": lambda: symmetric([size >= 500 for size in range(1001)]),
    "glove, 300 players": lambda: glove(range(150), range(150, 300)),
    "2,000 dividends": dividends,
    "sum of an airport and gloves": lambda: airport(range(1, 61)) + 2 * glove(range(1, 31), range(31, 61)),
}


def timed(work: Callable[[], object]) -> float:
    gc.collect()
    start = time.process_time()
    work()
    return time.process_time() - start


def measure(name: str, make: Callable[[], Game]) -> None:
    """Each job gets a new game, so that it pays for the set-up."""
    whole, lone, counted = make(), make(), make()
    every = [coalition for coalition, _ in representatives(whole.classes, 2)]
    some = every if len(every) <= 6000 else every[:: len(every) // 1000]
    pair = lone.players[lone.n // 2 : lone.n // 2 + 2]
    jobs: dict[str, Callable[[], object]] = {
        "order 2": lambda: dict(sst.shapley_taylor(whole, 2)),
        "one pair": lambda: sst.interactions(lone, "STII", 2, coalitions=[pair])[pair],
        f"{len(some)} counted": lambda: list(map(counted.sums_by_size, some)),
    }
    cells = [f"{job} {timed(work):.2g} s" for job, work in jobs.items()]
    print(f"{name}: {'; '.join(cells)}", flush=True)


if __name__ == "__main__":
    dict(sst.shapley_taylor(majority(3, 3), 2))  # Modules that are imported on first use are not timed.
    for name, make in GAMES.items():
        if any(part in name for part in sys.argv[1:] or [""]):
            measure(name, make)
