"""Status lines on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from u1pymc import sources
from u1pymc.text import plain

QUIET_SECONDS = 30.0
"""The time between status lines where they cannot overwrite each other."""


def say(line: str) -> None:
    """Write one line to standard error."""
    print(plain(line), file=sys.stderr, flush=True)


def note_edits() -> None:
    """Take up edits of the package's source, and say which come too late for this process."""
    if names := sources.edited():
        say(f"Note: {', '.join(names)} changed after loading. Restart Python to use the new code.")


@contextmanager
def progress(name: str, live: bool = True) -> Iterator[Callable[[str], None]]:
    """Give a function that shows a status: a live line on a terminal, and few lines elsewhere."""
    if live and sys.stderr.isatty():
        from rich.console import Console
        from rich.text import Text

        with Console(stderr=True).status(Text(plain(f"{name}: starting"))) as status:
            yield lambda line: status.update(Text(plain(f"{name}: {line}")))
        return
    last = time.monotonic()

    def report(line: str) -> None:
        nonlocal last
        compiling = line.startswith("Compiling")
        if compiling or time.monotonic() - last >= QUIET_SECONDS:
            last = time.monotonic()
            say(line if compiling else f"{name}: {line}")

    yield report
