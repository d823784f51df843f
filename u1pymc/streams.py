"""The command line's standard output and error."""

import errno
import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO


class OutputError(Exception):
    """Standard output has failed. It is no `OSError`, which would be blamed on another file."""

    def __init__(self, number: int | None) -> None:
        super().__init__(os.strerror(number or errno.EIO))
        self.errno = number


class _Guarded:
    """A stream that is given up at its first failure. `failed` is told the error's number."""

    def __init__(self, stream: TextIO | None, failed: Callable[[int | None], None]) -> None:
        self.stream, self.failed = stream, failed

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream or io.StringIO(), name)

    def write(self, text: str) -> int:
        if self.stream is None:
            self.failed(errno.EBADF)
            return 0
        try:
            self.stream.write(text)
            self.stream.flush()
        except OSError as error:
            # What is left in the buffer would fail again as Python exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.stream.fileno())
            self.failed(error.errno)
        return len(text)


def _refuse(number: int | None) -> None:
    raise OutputError(number) from None


@contextmanager
def guarded() -> Iterator[None]:
    """Write standard output as UTF-8 or raise `OutputError`, and let standard error fail unseen."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    out: Any = _Guarded(sys.stdout, _refuse)
    err: Any = _Guarded(sys.stderr, lambda number: None)
    with redirect_stdout(out), redirect_stderr(err):
        yield
