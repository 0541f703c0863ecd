"""Signals that must not stop the runner before it has cleaned up."""

import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from types import FrameType

_ENDING = (signal.SIGTERM, signal.SIGHUP)


@contextmanager
def _handled(
    numbers: Iterable[signal.Signals], handler: Callable[[int, FrameType | None], None]
) -> Iterator[None]:
    in_main = threading.current_thread() is threading.main_thread()
    before = {number: signal.signal(number, handler) for number in numbers if in_main}
    try:
        yield
    finally:
        for number, previous in before.items():
            signal.signal(number, previous)


def _exit(number: int, _: FrameType | None) -> None:
    raise SystemExit(128 + number)


def exit_on_signals() -> AbstractContextManager[None]:
    """Turn SIGTERM and SIGHUP into SystemExit, unless they are already handled or ignored."""
    return _handled([n for n in _ENDING if signal.getsignal(n) == signal.SIG_DFL], _exit)


def undisturbed() -> AbstractContextManager[None]:
    """Let a clean-up finish, whatever else is sent meanwhile."""
    return _handled([signal.SIGINT, *_ENDING], lambda *_: None)
