import time
from contextlib import closing

from keybeam.pipeline.sources.leases import MAX_BYTES, PULLS, Leases
from tests.pipeline.streaming.support import pull


def test_what_is_not_acknowledged_is_handed_back_at_once(pubsub, monkeypatch):
    # Full, as behind a stalled sink: the emulator would serve a waiting pull even once cancelled.
    monkeypatch.setattr("keybeam.pipeline.sources.leases.PULLS", 1)
    monkeypatch.setattr("keybeam.pipeline.sources.leases.MAX_MESSAGES", 1)
    topic, subscription = pubsub.create()
    pubsub.publish(topic, [b"a", b"b"])
    with closing(Leases(subscription)) as leases:
        group = next(leases.groups())
        assert len(group) == 2
        leases.acknowledge([group[0].ack_id])
    left = {b"a", b"b"} - {group[0].message.data}
    assert {each.data for each in pull(subscription, 5)} == left


def test_large_messages_are_held_up_to_a_size(pubsub):
    topic, subscription = pubsub.create()
    pubsub.publish(topic, [b"x" * 6_000_000] * 12)
    most = seen = 0
    with closing(Leases(subscription)) as leases:
        for group in leases.groups():
            time.sleep(1 if seen == 0 else 0)
            most = max(most, len(leases))
            leases.acknowledge([each.ack_id for each in group])
            if (seen := seen + len(group)) == 12:
                leases.stop()
    assert most <= MAX_BYTES // 6_000_000 + PULLS
