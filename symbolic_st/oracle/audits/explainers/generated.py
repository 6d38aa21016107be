"""Probes that are generated with a fixed seed: each trait alone, each pair of traits, and some larger mixes.

A trait is a way in which a feature is special, or an option of the learner. The features of a model all interact.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, cycle, product
from math import inf, nan
from random import Random

import numpy as np

from symbolic_st.models.inputs import read_inputs
from symbolic_st.models.trees.readers import read_model
from symbolic_st.oracle.audits.explainers.probe import ModelProbe
from symbolic_st.oracle.audits.explainers.recipes import OPTIONS, Columns, Learner

FEATURES = 4
"""Three still interact when one is unused. And no axis of 2 or 3 classes can be taken for that of the features."""
OF_REGRESSORS = (
    *("unused-feature", "on-threshold", "beside-threshold", "decimal-midpoint"),
    *("nan-seen", "nan-unseen", "zero-as-missing", "at-background", "near-background"),
)
OF_ORDINARY_MODELS = ("unused-feature", "nan-seen", "nan-unseen", "at-background", "categorical", "pandas-categorical")

_SINGLES, _MIXES = 6, 4  # For each learner: the probes with one given trait, and those with many.
_COPIES = 20  # The smallest leaf that the learners allow by default.
_CLASS_BORDERS = {2: [8], 3: [5, 9]}
_SPANS = [(1.0, 3.0), (-3.0, -1.0), (0.2, 0.4), (-0.7, -0.1)]
_DECIMALS = [(0.2, 0.3, 0.4), (0.1, 0.2, 0.3), (0.6, 0.7, 0.8), (4.8, 4.9, 5.0), (1.6, 1.65, 1.7)]
_CLOSE = [(1, 2**-20), (10**6, 1)]  # A number and a step from it, both of which float32 holds.
_MOST_FEATURES_WITH = {"unused-feature": 1, "at-background": 2}


@dataclass
class Feature:
    """The target depends only on which features are on."""

    traits: set[str]
    off: list[float]
    on: list[float]
    plain: tuple[float, float]
    """An ordinary value that is off, and one that is on."""
    special: list[float] = field(default_factory=list)

    @property
    def is_categorical(self) -> bool:
        return bool(self.traits & {"categorical", "pandas-categorical"})


def generated_probes(
    learner: Learner, tasks: Sequence[int | None], allowed: Sequence[str], n: int
) -> Iterator[ModelProbe]:
    """All of order 1, with only the allowed traits. A task is a number of classes, or None for a regressor."""
    traits = [trait for trait in allowed if trait not in OPTIONS and learner.takes(trait)]
    options = [trait for trait in allowed if trait in OPTIONS and learner.takes(trait)]
    chance, turns = Random(learner.stem), cycle(tasks)
    for trait in traits:
        yield from (_probe(learner, next(turns), [trait], n, number) for number in range(_SINGLES))
    for option, classes in product(options, tasks):
        if option != "link" or classes is None:
            yield _probe(learner, classes, [option], n)
    for pair in combinations(traits, 2):
        yield from (_probe(learner, next(turns), pair, n, number) for number in range(2))
    for number in range(_MIXES if len(traits) + len(options) > 2 else 0):
        mix = [trait for trait in traits if chance.random() < 0.5] + options[number % (len(options) or 1) :][:1]
        if len(mix) > 1:
            yield _probe(learner, None if "link" in mix else next(turns), mix, n, number)


def plain_probes(learner: Learner, classes: int | None, in_a_frame: bool) -> Iterator[ModelProbe]:
    """One for each class."""
    for number in range(len(learner.judged(classes))):
        probe = _probe(learner, classes, [], FEATURES, number)
        fault, traits = ("pandas", {"pandas"}) if in_a_frame else ("ordinary", set())
        yield replace(probe, fault=fault, traits=frozenset(traits), columns=Columns(in_a_frame=in_a_frame))


def _probe(learner: Learner, classes: int | None, traits: Sequence[str], n: int, number: int = 0) -> ModelProbe:
    """The feature that has all the traits, and the class that is judged, move on with the number."""
    chance = Random(f"{learner.stem} {classes} {traits} {number}")
    features = [_feature(own, chance) for own in _dealt(traits, n, number, chance)]
    rows = np.array(list(product(*(each.off + each.on for each in features))), dtype=float)
    is_on = np.array(list(product(*([0] * len(each.off) + [1] * len(each.on) for each in features))))
    # The features that are used come first, and weigh 2, 3 and 4. With those weights, every class needs all three.
    weights = 2 + np.argsort(np.argsort([not each.on for each in features], kind="stable"))
    targets = (1.0 + is_on * weights).prod(axis=1)
    if classes is not None:
        targets = np.digitize(is_on @ weights, _CLASS_BORDERS[classes])
    categorical = tuple(place for place, each in enumerate(features) if each.is_categorical)
    judged = learner.judged(classes)
    probe = ModelProbe(
        "+".join(traits),
        learner.recipe(classes, traits),
        rows,
        targets,
        rows[0],
        None,
        Columns(categorical, "pandas-categorical" in traits),
        _COPIES,
        traits=frozenset(traits),
        output=judged[number % len(judged)],
        outputs=len(judged),
    )
    if {"on-threshold", "beside-threshold"} & {*traits}:
        _add_thresholds(features, probe, chance)
    x, *background = np.column_stack([_column(each, place + number, chance) for place, each in enumerate(features)])
    return replace(probe, x=x, background=np.array(background))


def _dealt(traits: Sequence[str], n: int, number: int, chance: Random) -> list[set[str]]:
    """One feature has them all. In the first probe of a kind it is the only special one, and stands last.

    In the others it moves on, and each other feature draws any of the traits.
    """
    hands: list[set[str]] = [set() for _ in range(n)]
    first = (number - 1) % n
    for trait in traits:
        others = [place for place in range(n) if number and place != first and chance.random() < 0.7]
        for place in [first, *others][: min(_MOST_FEATURES_WITH.get(trait, n), n - (trait == "unused-feature"))]:
            hands[place].add(trait)
    return hands


def _feature(traits: set[str], chance: Random) -> Feature:
    """Its training values, and the special values that it is to have in x or in the background."""
    low, high = chance.choice(_SPANS if traits & {"on-threshold", "beside-threshold"} else _SPANS[:2])
    feature = Feature(traits, [low], [high], (low - 0.5, high + 0.5))
    if feature.is_categorical:
        feature = Feature(traits, [0, 2], [1, 3], (chance.choice([0, 2]), 1))  # No threshold parts them.
    elif "near-background" in traits:
        low, step = chance.choice(_CLOSE)
        feature = Feature(traits, [low], [low + 2 * step], (low, low + 3 * step))
    elif "decimal-midpoint" in traits:
        low, middle, high = chance.choice(_DECIMALS)
        feature = Feature(traits, [low], [high], (low, high), [middle])
    elif (
        "nan-unseen" in traits
    ):  # A model may send an unseen NaN to a fixed side, where 0 goes, or to the larger child.
        chance.choice([feature.off, feature.on]).append(low - 0.25 if chance.random() < 0.5 else high + 0.25)
    if "zero-as-missing" in traits:
        chance.choice([feature.off, feature.on]).append(0)
        feature.special.append(chance.choice([0, nan]))
    if "nan-seen" in traits:
        chance.choice([feature.off, feature.on]).append(nan)
    if traits & {"nan-seen", "nan-unseen"}:
        feature.special.append(nan)
    return replace(feature, on=[]) if "unused-feature" in traits else feature


def _add_thresholds(features: list[Feature], probe: ModelProbe, chance: Random) -> None:
    trees = read_model(probe.model(), read_inputs(probe.x, None), None).ensemble.trees
    thresholds = {
        split.feature: split.threshold
        for tree in trees
        for split in tree.splits.values()
        if abs(split.threshold) < 1e30
    }
    for place, threshold in thresholds.items():
        beside = [
            np.nextafter(kind(threshold), kind(side)) for kind in (np.float64, np.float32) for side in (-inf, inf)
        ]
        if "on-threshold" in features[place].traits:
            features[place].special.append(threshold)
        if "beside-threshold" in features[place].traits:
            features[place].special.append(float(chance.choice(beside)))


def _column(feature: Feature, turn: int, chance: Random) -> list[float]:
    """x's value, and those of three background rows. Special values take turns to stand in x."""
    off, on = feature.plain
    column = [on, off, off, off if "near-background" in feature.traits else chance.choice([off, on])]
    chance.shuffle(feature.special)
    places = [2, 0, 3] if turn % 3 == 2 and "at-background" not in feature.traits else [0, 2, 3]
    for place, value in zip(places, feature.special, strict=False):
        column[place] = value
    if feature.special and places[0] == 0 and len(feature.special) < 3:
        column[3] = on  # Then the background has both sides, wherever x is sent.
    return [column[0]] * 4 if "at-background" in feature.traits else column
