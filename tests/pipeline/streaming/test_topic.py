import json

import pytest

from keybeam.engine.batch import Batch, Origin, Reject
from keybeam.engine.config import Config
from keybeam.engine.errors import KeybeamError
from keybeam.pipeline.sinks.rejects import write_rejects
from keybeam.pipeline.sinks.remote import remote_sink
from tests.pipeline.streaming.support import receive


def test_more_than_one_request_can_hold_is_split_within_the_services_limits(pubsub, monkeypatch):
    topic, subscription = pubsub.create()
    sink = remote_sink(topic, Config())
    requests, publish = [], sink._client.publish
    monkeypatch.setattr(
        sink._client, "publish", lambda r, **options: requests.append(r) or publish(r, **options)
    )
    records = [{"id": n, "text": "x" * (4_000_000 if n < 3 else 1)} for n in range(1200)]
    assert sink.write(Batch.of(records)) == []
    assert all(len(r.messages) <= 1000 and len(type(r).serialize(r)) < 10**7 for r in requests)
    received = [json.loads(message.data) for message in receive(subscription, 1200)]
    assert sorted(received, key=lambda record: record["id"]) == records


def test_attributes_go_beside_the_record_unless_the_service_would_refuse_them(pubsub):
    topic, subscription = pubsub.create()
    given = [{"topic": "å", "timeout": "5"}, {"n": 1}, {"googol": "x"}, {"long": "x" * 1025}, "x"]
    records = [{"id": n, "pubsub_attributes": each} for n, each in enumerate(given)]
    remote_sink(topic, Config()).write(Batch.of(records))
    received = [(json.loads(each.data), dict(each.attributes)) for each in receive(subscription, 5)]
    received.sort(key=lambda pair: pair[0]["id"])
    assert received == [({"id": 0}, given[0])] + [(record, {}) for record in records[1:]]


def test_a_reject_too_large_for_a_message_arrives_in_pieces(pubsub):
    topic, subscription = pubsub.create()
    content = {"text": '🙂"' * 2_000_000}
    write_rejects(remote_sink(topic, Config()), [Reject("why", content, Origin("in", 3))])
    pieces = [json.loads(message.data) for message in receive(subscription, 4)]
    pieces.sort(key=lambda piece: piece["piece"])
    assert {(each["reason"], each["line"], each["pieces"]) for each in pieces} == {("why", 3, 4)}
    assert json.loads("".join(piece["content"] for piece in pieces)) == content


def test_a_missing_topic_is_found_before_the_job(pubsub):
    with pytest.raises(KeybeamError, match="topics/missing does not exist"):
        remote_sink("projects/example/topics/missing", Config()).check()


def test_only_an_index_can_be_updated_and_a_subscription_is_no_output():
    assert remote_sink("projects/out", Config()) is None
    with pytest.raises(KeybeamError, match="--update needs an index"):
        remote_sink("out", Config(), update=True)
    with pytest.raises(KeybeamError, match="name a topic"):
        remote_sink("projects/example/subscriptions/news", Config())
