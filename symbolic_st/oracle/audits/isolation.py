"""Calling a backend where its crash or its hang cannot take the audit with it."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
import traceback
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, Literal

from symbolic_st.errors import InputError, brief
from symbolic_st.formats.results import Reported, reported
from symbolic_st.oracle.audits.probe import Probe

_CAN_ISOLATE = "fork" in multiprocessing.get_all_start_methods()


@dataclass(frozen=True)
class Failure:
    """Why the backend gave no values."""

    kind: Literal["crash", "hang"]
    detail: str
    cause: str = ""
    """What crashes that are alike have in common, such as the type of the error."""

    @staticmethod
    def unreadable(error: InputError) -> Failure:
        return Failure("crash", f"its result cannot be read: {error}", "unreadable result")


def answer(backend: Callable[..., Any], probe: Probe) -> Reported | Failure:
    try:
        result = probe.ask(backend)
    except (Exception, SystemExit) as error:
        detail = traceback.format_exception_only(error)[-1].strip()[:500]
        return Failure("crash", detail, f"{type(error).__module__}.{type(error).__qualname__}")
    try:
        if isinstance(result, str | os.PathLike):
            raise InputError("a backend returns values, not text.")
        return reported(result)
    except InputError as error:
        return Failure.unreadable(error)


class Worker:
    """Runs the backend in a forked copy of this process, which is kept for as long as it answers.

    Forking lets the backend be any function, a lambda too. With `isolate=False` it is simply called.
    """

    def __init__(self, backend: Callable[..., Any], timeout: float, isolate: bool | None) -> None:
        if not callable(backend):
            raise InputError(f"{brief(backend)} is not a function.")
        if not isinstance(timeout, int | float) or not 0 < timeout <= 10**6:
            raise InputError(f"timeout={brief(timeout)} must be a number of seconds above 0.")
        if isolate and not _CAN_ISOLATE:
            raise InputError("isolate=True needs a system that can fork.")
        self._backend, self._timeout = backend, timeout
        self._isolate = _CAN_ISOLATE if isolate is None else isolate
        self._child: tuple[BaseProcess, Connection] | None = None

    def __call__(self, probe: Probe) -> Reported | Failure:
        if not self._isolate:
            return answer(self._backend, probe)
        process, pipe = self._child = self._child or self._start()
        try:
            pipe.send(probe)
            if pipe.poll(self._timeout):
                result: Reported | Failure = pipe.recv()
                return result
            failure = Failure("hang", f"no answer within {self._timeout:g} seconds")
        except (EOFError, OSError):
            process.join(1)
            failure = Failure(
                "crash", f"the process ended with status {process.exitcode}", f"status {process.exitcode}"
            )
        self.close()
        return failure

    def close(self) -> None:
        if self._child is not None:
            (process, pipe), self._child = self._child, None
            with suppress(ProcessLookupError, PermissionError):
                assert process.pid
                os.killpg(process.pid, signal.SIGKILL)  # With all that it has started.
            process.kill()
            process.join()
            pipe.close()

    def _start(self) -> tuple[BaseProcess, Connection]:
        context = multiprocessing.get_context("fork")
        ours, theirs = context.Pipe()
        process = context.Process(target=self._serve, args=(theirs, ours))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "This process .* is multi-threaded")
            process.start()
        theirs.close()
        return process, ours

    def _serve(self, pipe: Connection, other_end: Connection) -> None:
        other_end.close()
        os.setpgid(0, 0)
        os.dup2(2, 1)  # What a backend prints is not part of our result.
        sys.stdout = sys.stderr

        def serve() -> None:
            with suppress(EOFError):
                while True:
                    pipe.send(answer(self._backend, pipe.recv()))

        # OpenMP's threads do not survive a fork, and the thread that owned them would wait for them for ever.
        thread = threading.Thread(target=serve)
        thread.start()
        thread.join()
