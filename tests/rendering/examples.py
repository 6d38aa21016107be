"""Worked examples that are hard to lay out."""

from functools import cache

import numpy as np

import symbolic_st as sst
from examples import gallery

NAMES = ["a_b", "50%", "<b>x</b>", r"\input{x}", "a|b", "café & [co] #1"]
FEATURES = ["MedInc", "HouseAge", "AveRooms", "AveBedrm", "Latitude", "AveOccup"]
FRACTIONS = [0, "1/a", "1/b", "1/(a+b)", "1/c", "1/(a+c)", "1/(b+c)", "1/(a+b+c)"]
MONEY = ["0", "41.06", "1234571.25", "1234567.89", "3", "50.2", "19.99", "2469180.75"]
GROUPS = [f"Year 10 Group {letter} (morning)" for letter in "ABC"]
HEBREW = ["אבי", "דני כהן", "רות"]
JAPANESE = [f"{family}\u3000太郎" for family in ("山田", "佐藤", "鈴木", "高橋", "田中", "伊藤", "渡辺")]


def named(names):
    return sst.example(
        sst.games.from_dividends({tuple(names[:3]): "log(3)/(a+alpha) + sqrt(2)", names[0]: 1}, names), 2
    )


def wide_model():
    x, *background = np.random.default_rng(0).normal(size=(12, 8)) * 1e-9
    return sst.example(sst.games.from_model(lambda rows: rows[:, 7] * rows.sum(axis=1), x, background), 1)


_MADE = {page.__name__: page for page in gallery.PAGES[:-1]} | {
    "names": lambda: named(NAMES),
    "floats": lambda: sst.example(sst.games.from_vector(np.random.default_rng(0).normal(size=32), "binary"), 3),
    "features": lambda: sst.example(sst.games.symmetric([0, 1, 4, 9, 16, 25, 40], FEATURES), 3),
    "fractions": lambda: sst.example(sst.games.from_vector(FRACTIONS, "binary", ["Ștefan", "Ana", "Cy"]), 2),
    "six": lambda: sst.example(sst.games.generic(6), 2),
    "hundred": lambda: sst.example(sst.games.glove(range(40), range(40, 100)), 2, {3, 77}),
    "wide_model": wide_model,
    "groups": lambda: sst.example(sst.games.from_vector(MONEY, "binary", GROUPS), 2),
    "hebrew": lambda: sst.example(sst.games.from_vector(MONEY, "binary", HEBREW), 2),
    "hebrew_in_japanese": lambda: sst.example(sst.games.symmetric(range(4), HEBREW), 2, language="ja"),
    "japanese_cut": lambda: sst.example(sst.games.symmetric(range(8), JAPANESE), 2, language="ja"),
}


EXAMPLES = {name: cache(make) for name, make in _MADE.items()}
