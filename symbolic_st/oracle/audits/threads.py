"""Calling a function in this process with a limit on its time, and on another thread with this thread's settings."""

import contextvars
import gc
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import lru_cache
from typing import NoReturn, TypeVar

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
