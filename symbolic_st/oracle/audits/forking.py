"""A forked copy of this process that answers questions."""

import ctypes
import multiprocessing
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any

from symbolic_st.oracle.audits.threads import on_a_new_thread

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
