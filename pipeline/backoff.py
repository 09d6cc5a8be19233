"""Waiting out a server that is busy or away."""

import random
import sys
import time

from keybeam.engine.errors import KeybeamError
from keybeam.pipeline.messages import one_line

PATIENCE_SECONDS = 300.0
_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 5.0
_QUIET_SECONDS = 30.0


class Backoff:
    """The pauses between the attempts at one request."""

    def __init__(self, server: str, patience: float) -> None:
        self._server = server
        self._patience = patience
        self._pause = _FIRST_PAUSE
        self._started = time.monotonic()
        self._tell_after = 1.0  # a shorter hiccup is not worth a line

    def wait(self, cause: str) -> None:
        """Pause, for longer each time. Raises KeybeamError once patience has run out."""
        waited = time.monotonic() - self._started
        if waited >= self._patience:
            raise KeybeamError(f"gave up on {self._server} after {waited:.0f} s: {cause}")
        if waited >= self._tell_after:
            print(one_line(f"keybeam: waiting for {self._server}: {cause}"), file=sys.stderr)
            self._tell_after = waited + _QUIET_SECONDS
        # At random, so that workers do not all come back at once.
        time.sleep(random.uniform(self._pause / 2, self._pause))
        self._pause = min(2 * self._pause, _LONGEST_PAUSE)
