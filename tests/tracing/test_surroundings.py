"""`all` and `any` leave behind what Python's would, whichever item decides."""

import collections
import functools
import types

import numpy as np
import pytest

import symbolic_st as sst
from symbolic_st.games import from_function
from symbolic_st.tracing import surroundings

COALITIONS = sst.subsets(3)
LATE = COALITIONS[-2]
log = []


def by_a_walrus(F):
    return not any(F[(last := S)] == 37 for S in COALITIONS) or last != LATE


def by_two_walruses(F):
    both = any(F[(one := S)] == 37 for S in COALITIONS) and any(F[(other := S)] == 2 for S in COALITIONS)
    return not both or one == other


def by_a_flag_that_is_reset(F):
    is_late = False
    return not any((is_late := S == LATE) is None or F[S] == 37 for S in COALITIONS) or not is_late


def by_a_named_generator(F):
    tests = (F[S] == 37 for S in COALITIONS)
    return not any(tests) or len([bool(test) for test in tests]) != 1


def by_a_source_in_a_list(F):
    sources = [iter(COALITIONS)]
    return not any(F[S] == 37 for S in sources[0]) or len(list(sources[0])) != 1


def by_an_error_that_is_caught(F):
    try:
        return not any(F[S] == 37 for S in [*COALITIONS, None] if len(S) >= 0)
    except TypeError:
        return F[1] == F[1]


def noting(make, note, read):
    def claim(F):
        notes = make()
        return not any(note(notes, S) or F[S] == 37 for S in COALITIONS) or read(notes) != LATE

    return claim


@pytest.mark.parametrize(
    "claim",
    [
        by_a_walrus,
        by_two_walruses,
        by_a_flag_that_is_reset,
        by_a_named_generator,
        by_a_source_in_a_list,
        by_an_error_that_is_caught,
        noting(list, list.append, list.pop),
        noting(collections.deque, collections.deque.append, collections.deque.pop),
        noting(log.clear, lambda _, S: log.append(S), lambda _: log[-1]),
        noting(lambda: {"": 0}, lambda x, S: x.clear() or x.update({str(S): 0}), lambda x: str(LATE) in x and LATE),
        noting(bytearray, lambda notes, S: notes.append(COALITIONS.index(S)), lambda notes: COALITIONS[notes[-1]]),
        noting(types.SimpleNamespace, lambda notes, S: setattr(notes, "last", S), lambda notes: notes.last),
        noting(lambda: np.zeros(1, int), lambda notes, S: notes.fill(COALITIONS.index(S)), lambda x: COALITIONS[x[0]]),
    ],
)
def test_what_a_generator_leaves_behind(claim):
    assert claim(from_function(lambda S: 0, 3))
    assert not claim(from_function(lambda S: 37 if set(LATE) == S else 2, 3))
    report = sst.prove(claim, 3)
    assert report.verdict == "refuted" and not claim(report.witness.game)


@functools.cache
def weight(size):
    return size + 1


def test_a_generator_without_effects_is_one_formula(monkeypatch):
    def total(F, S):
        terms = []
        for i in S:
            terms.append(weight(len(S)) * F[i])
        return sum(terms)

    def claim(F):
        values = {S: total(F, S) for S in COALITIONS}
        return all(any(values[S] >= total(F, T) for T in COALITIONS) for S in COALITIONS)

    monkeypatch.setattr(surroundings, "IteratorMatters", lambda: pytest.fail("The items are tested in turn."))
    assert sst.prove(claim, 3)
