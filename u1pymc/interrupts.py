"""Ctrl-C on the command line: it always stops the command, and never shows a traceback."""

import os
import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from typing import Any, NoReturn

MESSAGE = "Interrupted. Finished runs are kept, and the same command carries on from them."
STATUS = 130
FRAGILE = ("importlib._bootstrap", "_frozen_importlib", "numba.", "llvmlite.")
"""Modules under which `KeyboardInterrupt` may be swallowed, printed, or end in a crash."""
GRACE_SECONDS = 3.0
"""The time for cleaning up, after which an interrupt counts as swallowed."""


def _leave() -> NoReturn:
    with suppress(OSError):
        # A live status line hides the cursor.
        os.write(2, b"\r\x1b[K\x1b[?25h" * os.isatty(2) + MESSAGE.encode() + b"\n")
    os._exit(STATUS)


@contextmanager
def caught(is_last: bool) -> Iterator[None]:
    """Make Ctrl-C raise `KeyboardInterrupt` from this block, or else end the process.

    If the block `is_last` in the process, Ctrl-C is ignored while Python shuts down.
    """
    if not is_interruptible():
        yield
        return
    pressed = threading.Event()
    deadline = threading.Timer(GRACE_SECONDS, _leave)
    usual_hook = sys.unraisablehook

    def stop(number: int, frame: FrameType | None) -> None:
        modules = (str(x.f_globals.get("__name__")) for x, _ in traceback.walk_stack(frame))
        if pressed.is_set() or any(module.startswith(FRAGILE) for module in modules):
            _leave()
        pressed.set()
        deadline.start()
        raise KeyboardInterrupt

    def unraisable(event: Any) -> None:
        if pressed.is_set():
            _leave()
        usual_hook(event)

    sys.unraisablehook = unraisable
    signal.signal(signal.SIGINT, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN if is_last else signal.default_int_handler)
        sys.unraisablehook = usual_hook
        deadline.cancel()
        if pressed.is_set():
            raise KeyboardInterrupt


def is_interruptible() -> bool:
    """Tell whether Ctrl-C raises `KeyboardInterrupt` in this thread, as by default."""
    is_main = threading.current_thread() is threading.main_thread()
    return is_main and signal.getsignal(signal.SIGINT) is signal.default_int_handler


@contextmanager
def held() -> Iterator[None]:
    """Put Python's own `KeyboardInterrupt` off until the end of the block."""
    if not is_interruptible():
        yield
        return
    pressed = threading.Event()
    signal.signal(signal.SIGINT, lambda number, frame: pressed.set())
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if pressed.is_set():
            raise KeyboardInterrupt
