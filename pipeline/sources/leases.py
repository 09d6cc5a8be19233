"""Holding a subscription's messages from the pull to the acknowledgement.

This uses plain pulls. The client's streaming pull leaves flow control to the server, and the
emulator has none: behind a stalled sink it piles up messages whose leases nobody extends.
"""

import math
import threading
from collections import deque
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from google.api_core.exceptions import DeadlineExceeded
from google.pubsub_v1 import PullResponse

from keybeam.engine.batch import BATCH_CHARACTERS, BATCH_RECORDS
from keybeam.engine.errors import KeybeamError
from keybeam.pipeline import pubsub
from keybeam.pipeline.chunks import chunks

# No pull starts while this much is held.
MAX_MESSAGES = 2_000
MAX_BYTES = 20_000_000
# The service answers promptly only if several pulls are waiting.
PULLS = 4
PULL_MESSAGES = 500
_PULL_SECONDS = 10
# Short, so that a killed process's messages soon come again. No deadline is under ten seconds.
LEASE_SECONDS = 10
_RENEW_SECONDS = 2
_ID_BYTES, _IDS = 400_000, 1_000  # the service takes 512 KB a request

Received = Any  # a ReceivedMessage protocol buffer


def check_subscription(subscription: str, outputs: Container[str | None]) -> None:
    with pubsub.subscriber() as client:
        found = pubsub.look_up(client.get_subscription, "subscription", subscription)
    if found and found.topic in outputs:
        raise KeybeamError(
            f"the job would read its own output from {found.topic}; use another topic"
        )


class Leases:
    """Pulls ahead in the background, and keeps each lease until `acknowledge` or `close`."""

    def __init__(self, subscription: str) -> None:
        self.subscription = subscription
        self._client = pubsub.subscriber()
        self._pull_client = pubsub.subscriber()  # closing it is what cancels the waiting pulls
        self._changed = threading.Condition()
        self._waiting: deque[Received] = deque()
        self._sizes: dict[str, int] = {}  # of everything held, by acknowledgement id
        self._failure: Exception | None = None
        self._stopping = False
        self._closed = threading.Event()

    def __len__(self) -> int:
        return len(self._sizes)

    def groups(self) -> Iterator[list[Received]]:
        """Whatever has arrived, a batch's worth at most and with no wait for more, until `stop`."""
        for work in (self._renew, *[self._pull] * PULLS):
            threading.Thread(target=work, daemon=True).start()
        while group := self._take():
            yield group
        if self._failure:
            raise self._failure

    def acknowledge(self, ids: list[str]) -> None:
        self._send(self._client.acknowledge, ids, patience=LEASE_SECONDS / 2)
        with self._changed:
            for each in ids:
                self._sizes.pop(each, None)
            self._changed.notify_all()

    def stop(self) -> None:
        """Pull no more. `groups` ends after the messages that are already here."""
        with self._changed:
            self._stopping = True
            self._changed.notify_all()
        self._pull_client.transport.close()

    def close(self) -> None:
        """Hand back what was not acknowledged, for another process to take."""
        self.stop()
        self._closed.set()
        self._set_deadline(0)
        self._client.transport.close()

    def _take(self) -> list[Received]:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._stopping)
            group = next(chunks(self._waiting, _size, BATCH_CHARACTERS, BATCH_RECORDS), [])
            return [self._waiting.popleft() for _ in group]

    def _pull(self) -> None:
        try:
            while self._wait_for_room():
                received = pubsub.persist(self._request, self.subscription, math.inf)
                with self._changed:
                    self._waiting.extend(received)
                    self._sizes.update((each.ack_id, _size(each)) for each in received)
                    self._changed.notify_all()
        except Exception as error:
            if not self._stopping:
                self._failure = error
                self.stop()

    def _wait_for_room(self) -> bool:
        def has_room() -> bool:
            return len(self) < MAX_MESSAGES and sum(self._sizes.values()) < MAX_BYTES

        with self._changed:
            self._changed.wait_for(lambda: self._stopping or has_room())
            return not self._stopping

    def _request(self) -> Iterable[Received]:
        try:
            response = self._pull_client.pull(
                subscription=self.subscription,
                max_messages=PULL_MESSAGES,
                retry=None,
                timeout=_PULL_SECONDS,
            )
        except DeadlineExceeded:  # a quiet subscription
            return []
        return list(PullResponse.pb(response).received_messages)

    def _renew(self) -> None:
        while not self._closed.wait(_RENEW_SECONDS):
            self._set_deadline(LEASE_SECONDS)

    def _set_deadline(self, seconds: int) -> None:
        with self._changed:
            ids = list(self._sizes)
        self._send(partial(self._client.modify_ack_deadline, ack_deadline_seconds=seconds), ids, 0)

    def _send(self, call: Callable[..., None], ids: list[str], patience: float) -> None:
        """A request that fails loses nothing: at worst its messages are delivered again."""
        for chunk in chunks(ids, len, _ID_BYTES, _IDS):
            request = partial(
                call, subscription=self.subscription, ack_ids=chunk, retry=None, timeout=5
            )
            with suppress(KeybeamError, ValueError):  # the latter if the client was just closed
                pubsub.persist(request, self.subscription, patience)


def _size(received: Received) -> int:
    return int(received.ByteSize())
