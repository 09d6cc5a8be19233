import time
from contextlib import closing

from keybeam.pipeline.sources.leases import MAX_BYTES, PULLS, Leases
from tests.pipeline.streaming.support import pull, until


def test_what_is_not_acknowledged_is_handed_back_at_once(pubsub):
    topic, subscription = pubsub.create()
    pubsub.publish(topic, [b"a", b"b"])
    with closing(Leases(subscription)) as leases:
        group = next(leases.groups())
        until(lambda: len(leases) == 2)
        leases.acknowledge([group[0].ack_id])
    assert [each.data for each in pull(subscription, 5)] == list(
        {b"a", b"b"} - {group[0].message.data}
    )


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
