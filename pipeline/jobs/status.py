"""A stream's status line."""

import sys
import threading
import time

from keybeam.pipeline.messages import one_line


def say(text: str) -> None:
    print(f"{time.strftime('%H:%M:%S')} {one_line(text)}", file=sys.stderr)


class Status:
    """Counts since the start. Rate and delay cover the time since the previous line."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._written = self._rejected = self._recent = 0
        self._delay = 0.0
        self._since = time.monotonic()

    def add(self, written: int, rejected: int, published: float) -> None:
        with self._lock:
            self._written += written
            self._rejected += rejected
            self._recent += written + rejected
            self._delay = max(self._delay, time.time() - published)

    def counts(self) -> str:
        written, rejected = self._written, self._rejected
        return f"read {written + rejected:,}, written {written:,}, rejected {rejected:,}"

    def line(self, held: int) -> str:
        with self._lock:
            now = time.monotonic()
            rate = self._recent / (now - self._since)
            delay = f"; delay up to {self._delay:,.2f} s" if self._recent else ""
            self._recent, self._delay, self._since = 0, 0.0, now
            return f"{rate:,.1f} messages/s; {self.counts()}, in hand {held:,}{delay}"
