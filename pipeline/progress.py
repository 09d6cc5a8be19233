"""A progress bar. rich is loaded only for a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Progress = Callable[[float], None]  # told the share of the work that is done


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on standard error, if that is a terminal. It pulses until it is told a share."""
    if not sys.stderr.isatty():
        yield lambda share: None
        return
    from rich import console, progress

    columns = (
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        progress.TimeRemainingColumn(),
    )
    terminal = console.Console(stderr=True)
    with progress.Progress(*columns, console=terminal, transient=True, refresh_per_second=4) as bar:
        task = bar.add_task("", total=None)
        yield lambda share: bar.update(task, total=1, completed=share)
