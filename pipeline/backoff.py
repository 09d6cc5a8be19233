"""Waiting out a server that is busy or away."""

import random
import time

from keybeam.engine.errors import KeybeamError
from keybeam.pipeline.messages import note

PATIENCE_SECONDS = 300.0
_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 5.0
_QUIET_SECONDS = 30.0
_quiet_until: dict[str, float] = {}  # by server: many requests may be waiting for the same one


class Backoff:
    """The pauses between the attempts at one request."""

    def __init__(self, server: str, patience: float) -> None:
        self._server = server
        self._patience = patience
        self._pause = _FIRST_PAUSE
        self._first_failure: float | None = None

    def wait(self, cause: str) -> None:
        """Pause, for longer each time. Raises KeybeamError once patience has run out."""
        now = time.monotonic()
        self._first_failure = self._first_failure or now
        waited = now - self._first_failure
        if waited >= self._patience:
            raise KeybeamError(f"gave up on {self._server} after {waited:.0f} s: {cause}")
        if waited >= 1 and now >= _quiet_until.get(self._server, now):
            _quiet_until[self._server] = now + _QUIET_SECONDS
            note(f"waiting for {self._server}: {cause}")
        # At random, so that workers do not all come back at once.
        time.sleep(random.uniform(self._pause / 2, self._pause))
        self._pause = min(2 * self._pause, _LONGEST_PAUSE)
