"""Watching over a local stream: its status line, and stopping it on a signal."""

from __future__ import annotations

import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from typing import TYPE_CHECKING

from keybeam.engine.errors import KeybeamError
from keybeam.pipeline.jobs.status import Status, say

if TYPE_CHECKING:
    from keybeam.pipeline.sources.leases import Leases

STATUS_SECONDS = 10
# Within the 30 s that Kubernetes allows between SIGTERM and SIGKILL.
GRACE_SECONDS = 20
_TICK_SECONDS = 0.1


def supervise(run: Callable[[], object], leases: Leases, status: Status, greeting: str) -> None:
    """Return after a signal, once the messages in hand are done."""
    with _signals() as received:
        say(greeting)
        ended = _in_background(run)
        next_line = time.monotonic() + STATUS_SECONDS
        while not received and wait([ended], _TICK_SECONDS).not_done:
            if time.monotonic() >= next_line:
                next_line = time.monotonic() + STATUS_SECONDS
                say(status.line(len(leases)))
        leases.stop()
        deadline = time.monotonic() + GRACE_SECONDS
        while wait([ended], _TICK_SECONDS).not_done:
            # `timeout` and some shells send a signal twice, so a second one counts only later.
            if time.monotonic() >= deadline or received[-1] - received[0] > 0.5:
                raise KeybeamError(
                    f"stopped with {len(leases):,} messages not yet written; "
                    "the subscription will deliver them again"
                )
    ended.result()
    say(f"stopped; {status.counts()}")


@contextmanager
def _signals() -> Iterator[list[float]]:
    """A list that gains the time of each SIGINT and SIGTERM."""
    received: list[float] = []
    before = {
        number: signal.signal(number, lambda *_: received.append(time.monotonic()))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield received
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _in_background(run: Callable[[], object]) -> Future[object]:
    """Unlike an executor's thread, this one lets the process exit while a sink is stalled."""
    ended: Future[object] = Future()

    def work() -> None:
        try:
            ended.set_result(run())
        except BaseException as error:
            ended.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return ended
