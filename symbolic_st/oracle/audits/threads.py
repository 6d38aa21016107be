"""Calling a function in this process with a limit on its time, and on another thread with this thread's settings."""

import contextvars
import gc
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import NoReturn, TypeVar

T = TypeVar("T")


class _Interrupted(BaseException):
    """It is no `Exception`, so that the function that is being called does not catch it."""


def on_a_new_thread(function: Callable[[], T]) -> Future[T]:
    """The thread starts with the caller's context variables and thread-local attributes.

    `decimal` and NumPy keep their settings in the first, and scikit-learn and joblib in the second.
    """
    holders = [thing for thing in gc.get_objects() if issubclass(type(thing), threading.local)]
    settings = [(holder, dict(_attributes(holder))) for holder in holders]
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
    """Raises `TimeoutError` if the time runs out. Only the main thread can be interrupted; others run on."""
    if threading.current_thread() is not threading.main_thread():
        return on_a_new_thread(function).result(seconds)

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


def _attributes(holder: threading.local) -> dict[str, object]:
    """Those of the current thread, whatever a subclass makes of attribute access."""
    attributes: dict[str, object] = threading.local.__getattribute__(holder, "__dict__")
    return attributes
