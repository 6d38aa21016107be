"""The audit of a backend, the same probes as pytest tests, and the weights that a backend uses."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from symbolic_st import limits
from symbolic_st.errors import InputError, brief
from symbolic_st.exact.convert import export, whole_number
from symbolic_st.exact.layers import Array
from symbolic_st.formats.files import decode, parse_json, stamped
from symbolic_st.formats.results import Reported, from_document
from symbolic_st.games.coalitions import Roster, everyone
from symbolic_st.indices.index import Index
from symbolic_st.indices.known import find
from symbolic_st.oracle.audits.games.probes import DENSE_PROBE_PLAYERS, GameProbe, fixed_probes
from symbolic_st.oracle.audits.isolation import Failure, UnreadableAnswer, Worker, answer, exit_text
from symbolic_st.oracle.audits.probe import Probe, checked_orders, has_too_many_coalitions
from symbolic_st.oracle.audits.runner import Ask, WrappedBackend, definition_of, run_probes, try_probe
from symbolic_st.oracle.comparison import reference_for
from symbolic_st.oracle.judgement import Audit, WeightRow
from symbolic_st.oracle.options import CheckOptions, check_options

_PLAYERS_FOR_WEIGHTS = 4


def audit(
    backend: Callable[..., Any],
    index: str | Index,
    *,
    order: int | Iterable[int] | None = None,
    min_players: int = 1,
    max_players: int = 12,
    precision: str = "float64",
    tolerance: float | str | None = None,
    conventions: str | Iterable[str] = (),
    weights: bool = False,
    timeout: float = 30,
    isolate: bool | None = None,
) -> Audit:
    """Run a backend on probes, which are games that each expose one kind of fault, and shrink what fails.

    The backend is called as `backend(value_function, n, order)`, and returns anything that `check` reads.
    `value_function` maps m coalitions, as a boolean array of shape (m, n), to their m values. `order`, `min_players`
    and `max_players` restrict the probes. `precision`, `tolerance` and `conventions` are as in `check`.

    If the values are wrong, or with `weights=True`, the report also shows the weight that the backend gives to a
    dividend of each size, beside the right one.

    Where the system can fork, the backend runs in a process of its own. So a crash, or `timeout` seconds without an
    answer, becomes a finding and does not end yours. `isolate=False` calls the backend directly.
    """
    options = check_options(index, precision, tolerance, conventions)
    probes, allowed = probes_for(options.index, order, min_players, max_players)
    _require_reach(backend, max_players)
    with closing(Worker(backend, timeout, isolate, needs_no_threads=isinstance(backend, ProgramBackend))) as ask:
        result = run_probes(ask, probes, options, definition_of(backend), allowed, timeout)
        wrong = next((finding for finding in result.findings if finding.judgement is not None), None)
        if result.not_run or not (weights or wrong) or options.index.players:
            return result
        # The weights are read at the order that failed, or else at the probed order that is nearest to 2.
        k = wrong.order if wrong else min((probe.order for probe in probes), key=lambda k: abs(k - 2))
        n = max(min(_PLAYERS_FOR_WEIGHTS, max_players), min_players, wrong.n if wrong else k)
        if n > DENSE_PROBE_PLAYERS:
            return result
        return replace(result, weights=tuple(_weights(ask, options, n, k)))


def pytest_tests(
    backend: Callable[..., Any],
    index: str | Index,
    *,
    order: int | Iterable[int] | None = None,
    min_players: int = 1,
    max_players: int = 12,
    precision: str = "float64",
    tolerance: float | str | None = None,
    conventions: str | Iterable[str] = (),
) -> Callable[..., None]:
    """The probes of `audit` as a parametrised pytest test, with one case for each probe.

    Assign it to a name that pytest collects: `test_stii = pytest_tests(backend, "STII")`.
    """
    import pytest

    options = check_options(index, precision, tolerance, conventions)
    probes, _ = probes_for(options.index, order, min_players, max_players)
    _require_reach(backend, max_players)

    @pytest.mark.parametrize("probe", probes, ids=lambda probe: probe.name)
    def test(probe: Probe) -> None:
        outcome = try_probe(partial(answer, backend), probe, options, explain=True)
        said = outcome.result.detail if isinstance(outcome.result, Failure) else str(outcome.result)
        if outcome.verdict == "wrong" or outcome.is_in_doubt:
            pytest.fail("\n".join([said, *probe.source()]), pytrace=False)
        if outcome.verdict == "inconclusive":
            is_unanswered = isinstance(outcome.result, Failure)
            pytest.skip(said if is_unanswered else "At this precision the probe cannot tell right from wrong.")

    return test


def probes_for(
    index: Index, order: int | Iterable[int] | None, min_players: int, max_players: int
) -> tuple[list[GameProbe], Callable[[Probe], bool]]:
    """The probes, smallest first, and the rule that they were chosen by."""
    from symbolic_st.oracle.audits.games.probes import generated_probes  # It imports Hypothesis, which is slow.

    most = whole_number("max_players", max_players, 1, limits.AUDIT_PLAYERS)
    least = whole_number("min_players", min_players, 1, most, "max_players")
    if index.players:
        least = most = _named_players(index, least, most)
    orders = None if index.takes(2) else [1]
    if order is not None:
        orders = checked_orders(index, order, most)

    def allowed(probe: Probe) -> bool:
        n = probe.game.n
        return least <= n and (orders is None or probe.order in orders) and not has_too_many_coalitions(n, probe.order)

    probes = fixed_probes(most, orders) + generated_probes(least, most, orders)
    if index.players:  # Null players fill up the smaller games.
        probes = [replace(probe, n=most) for probe in probes]
    if not (probes := sorted(filter(allowed, probes), key=lambda probe: probe.n)):
        raise InputError("No probe has these orders and numbers of players. Widen order, min_players or max_players.")
    return probes, allowed


def _require_reach(backend: Callable[..., Any], max_players: int) -> None:
    if isinstance(backend, ProgramBackend):
        instead = "Lower max_players, or test larger games with the files of `symbolic-st vectors`."
        limits.require(max_players, limits.REQUEST_PLAYERS, "players in the table that a program is sent", instead)


def _named_players(index: Index, least: int, most: int) -> int:
    n = len(index.players or ())
    if not index.fits(Roster(range(n))):
        raise InputError(f"A backend knows players by position, so this {index.name} must name them 0 to {n - 1}.")
    if not least <= n <= most:
        raise InputError(f"This {index.name} is for {n} players, which min_players and max_players rule out.")
    return n


def _weights(ask: Ask, options: CheckOptions, n: int, order: int) -> Iterator[WeightRow]:
    """On the unanimity game of r players, the value of s of them is the weight itself."""
    for r in range(1, n + 1):
        probe = GameProbe("unanimity", n, order, {everyone(r): 1})
        if isinstance(said := ask(probe), Failure):
            return
        try:
            (row,) = probe.read(said, options.output, probe.order, options.conventions)
        except InputError:
            return
        reference = reference_for(probe.game, options, order)
        cells = {cell.coalition: cell for cell in row.cells}
        for s in range(1, min(r, order) + 1):
            if cell := cells.get(everyone(s)):
                m = reference.measure(cell, options.index, order)
                got = None if m.got is None else export(m.got * cell.divisor)
                yield WeightRow(s, r, got, export(m.exact * cell.divisor), m.passes)


@dataclass(frozen=True)
class ProgramBackend(WrappedBackend):
    arguments: tuple[str, ...]
    index: str

    def __call__(self, value_function: Callable[[Any], Array], n: int, order: int) -> Reported:
        coalitions, players = np.arange(2**n)[:, None], np.arange(n)
        is_member = (coalitions >> players) & 1
        table = value_function(is_member).tolist()
        request = stamped("request", {"index": self.index, "order": order, "n": n, "table": table})
        run = subprocess.run(self.arguments, input=json.dumps(request).encode(), capture_output=True, check=False)
        if run.returncode:
            last_words = run.stderr.decode(errors="replace").strip()[-300:]
            raise RuntimeError(f"the program {exit_text(run.returncode)}. {last_words}")
        try:
            return from_document(parse_json(decode(run.stdout, advice="Print the answer in UTF-8.")))
        except InputError as error:
            printed = brief(run.stdout.decode(errors="replace")) if run.stdout else "nothing"
            raise UnreadableAnswer(
                f"{error} The program printed {printed}. Its standard output must hold one JSON document and nothing "
                "else; other text can go to standard error."
            ) from None

    def definition(self) -> list[str]:
        return [f"backend = sst.oracle.command({list(self.arguments)!r}, {self.index!r})"]


def _words(line: str) -> list[str]:
    """On Windows a backslash parts the folders of a path, and only double quotes join words."""
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32" or os.name == "nt":
        words.escape, words.quotes = "", '"'
    return list(words)


def command(program: str | Sequence[str], index: str) -> ProgramBackend:
    """A backend for `audit` that runs a program, written in any language, once for each probe. No shell is used.

    The program reads a game as JSON on its standard input, and prints its values. docs/formats.md has the details.
    """
    try:
        arguments = tuple(_words(program) if isinstance(program, str) else map(str, program))
    except ValueError as error:
        raise InputError(f"The command {brief(program)} cannot be split into words: {error}.") from None
    if not arguments or shutil.which(arguments[0]) is None:
        raise InputError(
            f"The command {brief(program)} does not start with a program that can be run. A program that is not on "
            "the PATH needs its folder, as in ./backend."
        )
    return ProgramBackend(arguments, find(index).name)
