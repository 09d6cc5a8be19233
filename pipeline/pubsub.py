"""What the Pub/Sub source and sink share: clients, and the meaning of the service's errors."""

import os
from collections.abc import Callable
from typing import Any, TypeVar

import grpc  # type: ignore[import-untyped]
from google import pubsub_v1
from google.api_core import exceptions
from google.auth import exceptions as auth_exceptions

from keybeam.engine.errors import KeybeamError
from keybeam.pipeline.backoff import Backoff

T = TypeVar("T")

# The field of a record that holds its message's attributes.
ATTRIBUTES = "pubsub_attributes"

_CHECK_SECONDS = 10
# The emulator forgets everything in a restart, so NotFound too may pass.
_PASSING = (
    exceptions.ServerError,
    exceptions.TooManyRequests,
    exceptions.Aborted,
    exceptions.Cancelled,
    exceptions.NotFound,
    auth_exceptions.TransportError,
)
FAILURES = (exceptions.GoogleAPICallError, auth_exceptions.GoogleAuthError)


def publisher() -> Any:
    return _connect(pubsub_v1.PublisherClient)


def subscriber() -> Any:
    return _connect(pubsub_v1.SubscriberClient)


def look_up(get: Callable[..., object], kind: str, path: str) -> Any:
    """Raise KeybeamError unless the topic or subscription is there. Returns it, if permitted."""
    try:
        return get(**{kind: path}, retry=None, timeout=_CHECK_SECONDS)
    except exceptions.PermissionDenied:
        return None  # the publisher and subscriber roles may use it, but not look at it
    except exceptions.NotFound:
        raise KeybeamError(f"the {kind} {path} does not exist; create it first") from None
    except FAILURES as error:
        raise KeybeamError(f"cannot reach {path}: {error}") from None


def persist(request: Callable[[], T], path: str, patience: float) -> T:
    """Make a request, and again for as long as its failure is one that may pass."""
    backoff = Backoff(path, patience)
    while True:
        try:
            return request()
        except _PASSING as error:
            backoff.wait(str(error))
        except FAILURES as error:
            raise KeybeamError(f"cannot use {path}: {error}") from None


def _connect(client: Any) -> Any:
    if emulator := os.environ.get("PUBSUB_EMULATOR_HOST"):
        # The client's own channel to an emulator fails on a response over 4 MB.
        options = [("grpc.max_receive_message_length", -1), ("grpc.max_reconnect_backoff_ms", 2000)]
        channel = grpc.insecure_channel(emulator, options)
        return client(transport=client.get_transport_class("grpc")(channel=channel))
    try:
        return client()
    except auth_exceptions.DefaultCredentialsError:
        raise KeybeamError(
            "found no Google Cloud credentials; run `gcloud auth application-default login`, "
            "or set PUBSUB_EMULATOR_HOST to use an emulator"
        ) from None
