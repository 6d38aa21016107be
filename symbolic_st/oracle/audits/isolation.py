"""Calling a backend where its crash or its hang cannot take the audit with it."""

from __future__ import annotations

import contextvars
import ctypes
import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, Literal, NoReturn, TypeVar

from symbolic_st.errors import InputError, brief
from symbolic_st.formats.results import Reported, reported
from symbolic_st.oracle.audits.probe import Probe

CAN_FORK = "fork" in multiprocessing.get_all_start_methods()
TICK_SECONDS = 0.25


class Fork:
    """Forking lets `answer` be any function, a lambda too, and keeps all that this process has set up."""

    def __init__(self, answer: Callable[[Any], Any]) -> None:
        context = multiprocessing.get_context("fork")
        self.has_lost_threads = threading.active_count() > 1
        """Whether this process has threads, such as a pool's. They do not run in the copy."""
        self.pipe, theirs = context.Pipe()
        self._idle_seconds = context.RawValue(ctypes.c_double, 0)
        self._process = context.Process(target=self._serve, args=(answer, theirs))
        # The thread that forks is the copy's main thread. One that has used OpenMP would wait there for its team.
        on_a_new_thread(lambda: _start(self._process)).result()
        theirs.close()

    @property
    def idle_seconds(self) -> float:
        """For how long the copy has been waiting for something, rather than computing."""
        return float(self._idle_seconds.value)

    def exit_status(self) -> int | None:
        self._process.join(1)
        return self._process.exitcode

    def close(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            assert self._process.pid
            os.killpg(self._process.pid, signal.SIGKILL)  # With all that it has started.
        self._process.kill()
        self._process.join()
        self.pipe.close()

    def _serve(self, answer: Callable[[Any], Any], pipe: Connection) -> None:
        self.pipe.close()
        os.setpgid(0, 0)
        os.dup2(2, 1)  # What a backend prints is not part of our result.
        sys.stdout = sys.stderr
        threading.Thread(target=self._watch, daemon=True).start()
        with suppress(EOFError):
            while True:
                question = pipe.recv()
                self._idle_seconds.value = 0
                pipe.send(answer(question))

    def _watch(self) -> None:
        while True:
            before = time.process_time()
            time.sleep(TICK_SECONDS)
            was_idle = time.process_time() - before < TICK_SECONDS / 50
            self._idle_seconds.value = self._idle_seconds.value + TICK_SECONDS if was_idle else 0


def _start(process: BaseProcess) -> None:
    """A pool's worker may have no children, lest they outlive it. Ours ends when its pipe closes."""
    parent = multiprocessing.current_process()
    is_daemon, parent.daemon = parent.daemon, False
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "This process .* is multi-threaded")
            process.start()
    finally:
        parent.daemon = is_daemon


T = TypeVar("T")


class _Interrupted(BaseException):
    """It is no `Exception`, so that the function that is being called does not catch it."""


def on_a_new_thread(function: Callable[[], T], holders: Sequence[threading.local] | None = None) -> Future[T]:
    """The thread starts with the caller's context variables and thread-local attributes.

    `decimal` and NumPy keep their settings in the first, and scikit-learn and joblib in the second.
    """
    settings = [(holder, dict(_attributes(holder))) for holder in (_thread_locals() if holders is None else holders)]
    future: Future[T] = Future()

    def run() -> None:
        try:
            for holder, attributes in settings:
                _attributes(holder).update(attributes)
            future.set_result(function())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=contextvars.copy_context().run, args=(run,), daemon=True).start()
    return future


def within(seconds: float, function: Callable[[], T]) -> T:
    """Raises `TimeoutError` if the time runs out. Only POSIX's main thread can be interrupted; others run on."""
    has_signals = hasattr(signal, "pthread_kill") and hasattr(signal, "SIGUSR2")
    if not has_signals or threading.current_thread() is not threading.main_thread():
        return on_a_new_thread(function, _known_thread_locals(len(sys.modules))).result(seconds)

    def interrupt(*_: object) -> NoReturn:
        raise _Interrupted

    timer = threading.Timer(seconds, signal.pthread_kill, (threading.get_ident(), signal.SIGUSR2))
    earlier = signal.signal(signal.SIGUSR2, interrupt)  # SIGALRM is left to the function.
    try:
        try:
            timer.start()
            return function()
        finally:
            timer.cancel()
            timer.join()
    except _Interrupted:
        raise TimeoutError from None
    finally:
        signal.signal(signal.SIGUSR2, earlier)


def _thread_locals() -> list[threading.local]:
    return [thing for thing in gc.get_objects() if issubclass(type(thing), threading.local)]


@lru_cache(maxsize=1)
def _known_thread_locals(modules: int) -> list[threading.local]:
    """The search takes longer than most runs of an estimator. Libraries make theirs when they are imported."""
    return _thread_locals()


def _attributes(holder: threading.local) -> dict[str, object]:
    """Those of the current thread, whatever a subclass makes of attribute access."""
    attributes: dict[str, object] = threading.local.__getattribute__(holder, "__dict__")
    return attributes


class NoVerdict(InputError):
    """One of our own backends cannot answer a probe. That is nobody's fault, and leaves the audit inconclusive."""


class UnreadableAnswer(InputError):
    """A program ran to its end, and what it printed is no result."""


@dataclass(frozen=True)
class Failure:
    """Why the backend gave no values."""

    kind: Literal["crash", "hang", "no verdict"]
    detail: str
    cause: str = ""
    """What crashes that are alike have in common, such as the type of the error."""
    was_raised: bool = False
    """The backend raised an error, so calling it again puts no process at risk."""

    @staticmethod
    def unreadable(error: InputError) -> Failure:
        return Failure("crash", f"its result cannot be read: {error}", "unreadable result")


def answer(backend: Callable[..., Any], probe: Probe) -> Reported | Failure:
    try:
        result = probe.ask(backend)
    except NoVerdict as obstacle:
        return Failure("no verdict", str(obstacle))
    except UnreadableAnswer as error:
        return Failure.unreadable(error)
    except (Exception, SystemExit) as error:
        detail = traceback.format_exception_only(error)[-1].strip()[:500]
        return Failure("crash", detail, f"{type(error).__module__}.{type(error).__qualname__}", was_raised=True)
    try:
        if isinstance(result, str | os.PathLike):
            raise InputError("a backend returns values, not text.")
        return reported(result)
    except InputError as error:
        return Failure.unreadable(error)


def exit_text(status: int | None) -> str:
    """How a process ended. Python reports a signal as a negative status."""
    if status is not None and status < 0:
        with suppress(ValueError):
            return f"was killed by the signal {signal.Signals(-status).name}"
    return f"ended with exit status {status}"


class Worker:
    """Runs the backend in a forked copy of this process, which is kept for as long as it answers.

    A right backend can fail there: it may wait for a pool whose threads were not copied, or refuse to run after a fork.
    So before such a failure counts, the backend is tried in this process. If it answers, the audit goes on here.
    With `isolate=False` it is simply called. One that `needs_no_threads` is never tried here.
    """

    def __init__(
        self, backend: Callable[..., Any], timeout: float, isolate: bool | None, needs_no_threads: bool = False
    ) -> None:
        if not callable(backend):
            raise InputError(f"{brief(backend)} is not a function.")
        if not isinstance(timeout, int | float) or not 0 < timeout <= 10**6:
            raise InputError(f"timeout={brief(timeout)} must be a number of seconds above 0.")
        if isolate and not CAN_FORK:
            raise InputError("isolate=True needs a system that can fork.")
        self._answer, self._timeout = partial(answer, backend), timeout
        self._trusts_the_fork = needs_no_threads
        self._confirmed_causes: set[str] = set()
        self._fork: Fork | None = None
        self._ask: Callable[[Probe], Reported | Failure] = self._answer
        if CAN_FORK if isolate is None else isolate:
            self._ask = self._ask_the_fork

    def __call__(self, probe: Probe) -> Reported | Failure:
        return self._ask(probe)

    def close(self) -> None:
        if self._fork is not None:
            self._fork.close()
            self._fork = None

    def _ask_the_fork(self, probe: Probe) -> Reported | Failure:
        fork = self._fork = self._fork or Fork(self._answer)
        try:
            _send(fork, probe)
            result = self._wait_for(fork, probe)
        except (EOFError, OSError):
            status = fork.exit_status()
            self.close()
            return Failure("crash", f"the process {exit_text(status)}", f"status {status}")
        if result is None or self._is_raised_in_the_fork_only(result, probe):
            self.close()
            self._ask = self._ask_here
            return self._ask_here(probe)
        if isinstance(result, Failure) and result.kind == "hang":
            self.close()
        return result

    def _wait_for(self, fork: Fork, probe: Probe) -> Reported | Failure | None:
        """None if the backend is stuck in the fork, and is not stuck here."""
        deadline = time.monotonic() + self._timeout
        may_be_stuck = fork.has_lost_threads and not self._trusts_the_fork
        while not fork.pipe.poll(min(TICK_SECONDS, self._timeout)):
            is_late = time.monotonic() > deadline
            if may_be_stuck and fork.idle_seconds >= (TICK_SECONDS if is_late else 4 * TICK_SECONDS):
                may_be_stuck, started = False, time.monotonic()
                with printing_to_stderr():
                    finished, _ = wait([on_a_new_thread(partial(self._answer, probe))], self._timeout)
                if finished and not fork.pipe.poll(time.monotonic() - started):  # It was not merely slow.
                    return None
            elif is_late:
                return self._hang
        result: Reported | Failure = fork.pipe.recv()
        return result

    def _is_raised_in_the_fork_only(self, result: Reported | Failure, probe: Probe) -> bool:
        if self._trusts_the_fork or not isinstance(result, Failure):
            return False
        if not result.was_raised or result.cause in self._confirmed_causes:
            return False
        self._confirmed_causes.add(result.cause)
        return not isinstance(self._ask_here(probe), Failure)

    def _ask_here(self, probe: Probe) -> Reported | Failure:
        try:
            with printing_to_stderr():
                return within(self._timeout, partial(self._answer, probe))
        except TimeoutError:
            return self._hang

    @property
    def _hang(self) -> Failure:
        return Failure("hang", f"no answer within {self._timeout:g} seconds")


def _send(fork: Fork, probe: Probe) -> None:
    """Only a probe that holds a model of the user's can fail to be pickled."""
    try:
        fork.pipe.send(probe)
    except OSError:  # The copy has ended, which is a crash.
        raise
    except Exception as error:
        raise InputError(
            f"The model cannot be sent to the process in which the explainer runs, as it cannot be pickled: {error}. "
            "Pass isolate=False to run the explainer in this process."
        ) from None


@contextmanager
def printing_to_stderr() -> Iterator[None]:
    """What a backend prints, from Python or from C, is not part of our result."""
    standard_output = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        os.dup2(standard_output, 1)
        os.close(standard_output)
