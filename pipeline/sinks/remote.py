"""Which sink an address names. A client library is imported only when it is needed."""

from keybeam.engine.config import Config
from keybeam.engine.errors import KeybeamError, import_extra
from keybeam.pipeline.addresses import is_folder, is_index, is_topic
from keybeam.pipeline.backoff import PATIENCE_SECONDS
from keybeam.pipeline.sinks.sink import Sink


def remote_sink(
    address: str, config: Config, *, update: bool = False, patience: float = PATIENCE_SECONDS
) -> Sink | None:
    """The sink for an index or a topic, or None for a folder.

    `patience` is how many seconds it waits for a server that is busy or away.
    """
    if is_index(address):
        return index_sink(address, config, update=update, patience=patience)
    if update:
        raise KeybeamError("--update needs an index as the output, as in http://HOST:9200/INDEX")
    return None if is_folder(address) else topic_sink(address, patience=patience)


def index_sink(
    url: str, config: Config, *, update: bool = False, patience: float = PATIENCE_SECONDS
) -> Sink:
    import_extra("opensearchpy", "opensearch")
    from keybeam.pipeline.sinks.index import IndexSink

    return IndexSink(url, config.fields, update=update, patience=patience)


def topic_sink(topic: str, *, patience: float = PATIENCE_SECONDS) -> Sink:
    if not is_topic(topic):
        raise KeybeamError(f"cannot publish to {topic}; name a topic, as in projects/P/topics/T")
    import_extra("google.pubsub_v1", "gcp")
    from keybeam.pipeline.sinks.topic import TopicSink

    return TopicSink(topic, patience=patience)
