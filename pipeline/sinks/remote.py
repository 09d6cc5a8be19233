"""Which sink an address names. A client library is imported only when it is needed."""

import re

from keybeam.engine.config import Config
from keybeam.engine.errors import KeybeamError, import_extra
from keybeam.pipeline.backoff import PATIENCE_SECONDS
from keybeam.pipeline.sinks.sink import Sink


def is_index(address: str) -> bool:
    return address.lower().startswith(("http://", "https://"))


def is_topic(address: str) -> bool:
    return re.fullmatch(r"projects/[^/]+/topics/[^/]+", address) is not None


def remote_sink(
    address: str, config: Config, *, update: bool = False, patience: float = PATIENCE_SECONDS
) -> Sink | None:
    """The sink for an index or a topic, or None for a folder.

    `patience` is how many seconds it waits for a server that is busy or away.
    """
    if is_index(address):
        import_extra("opensearchpy", "opensearch")
        from keybeam.pipeline.sinks.index import IndexSink

        return IndexSink(address, config.fields, update=update, patience=patience)
    if update:
        raise KeybeamError("--update needs an index as the output, as in http://HOST:9200/INDEX")
    if is_topic(address):
        import_extra("google.pubsub_v1", "gcp")
        from keybeam.pipeline.sinks.topic import TopicSink

        return TopicSink(address, patience=patience)
    if re.fullmatch(r"projects/[^/]+/subscriptions/[^/]+", address):
        raise KeybeamError(f"cannot write to the subscription {address}; name its topic instead")
    return None
