"""One result of each kind. Where a user's text can get into it, that text is markup in every format."""

import symbolic_st as sst
from symbolic_st.games import from_dividends, generic

NAME = r"<i>`$*\x_"
GAME = from_dividends({(NAME, "y"): "a/3", "y": 1})
INDEX = sst.indices.from_moebius_weights(lambda n, k, s, r: 1, name=NAME)


def crashing(value_function, n, order):
    raise ValueError(NAME)


RESULTS = {
    "game": lambda: GAME,
    "values": lambda: sst.shapley_taylor(GAME, 2),
    "trace": lambda: sst.trace(GAME, GAME.players),
    "report": lambda: sst.verify(GAME, 1, show=True),
    "generic report": lambda: sst.verify(generic(3), 2, show=True),
    "refutation": lambda: sst.verify(generic(3), 2, index=INDEX, claim="efficiency"),
    "sweep": lambda: sst.verify([generic(2), generic(3)], 2, index=INDEX, claim="efficiency"),
    "axioms": lambda: sst.axioms(3, 1, [INDEX, "SII"]),
    "uniqueness": lambda: sst.uniqueness(3, 2, without=["interaction-distribution"]),
    "judgement": lambda: sst.oracle.check(from_dividends({(NAME, "y"): 1}), {0: 1, 1: 0.5}, "SV"),
    "audit": lambda: sst.oracle.audit(crashing, "SV", max_players=2),
}
