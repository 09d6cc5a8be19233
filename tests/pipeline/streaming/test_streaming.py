import json
import signal
import threading
import time
from collections import Counter

import psutil
import pytest

from examples.servers import PubSub, free_port
from keybeam.engine import Extractor
from keybeam.pipeline.cli import main
from keybeam.pipeline.jobs.supervisor import GRACE_SECONDS
from keybeam.pipeline.sources.leases import LEASE_SECONDS, MAX_MESSAGES, PULL_MESSAGES, PULLS
from tests.pipeline.streaming.support import (
    SAMPLES,
    SAMPLES_PATH,
    bulk_answer,
    bulk_ids,
    documents,
    encoded,
    pull,
    read_parts,
    receive,
    stand_in,
)

BAD = [
    b'{"text": "cut off',
    b"caf\xe9",
    b'{"body": "no text field"}',
    b'{"text": "a", "year": "x"}',
]


def by_id(records):
    return {record["id"]: record for record in records}


def test_nothing_is_lost_to_three_kills_and_an_index_outage(
    pubsub, opensearch, index, start, tmp_path
):
    topic, subscription = pubsub.create()
    good = [record | {"year": 2024} for record in documents(9_900)]
    bad_ids = []
    rejected = tmp_path / "keybeam-rejected" / subscription.rpartition("/")[2]

    def publish(part):
        for first in range(1_980 * part, 1_980 * (part + 1), 396):
            pubsub.publish(topic, encoded(good[first : first + 396]))
            bad_ids.extend(pubsub.publish(topic, BAD))

    for part in range(3):
        publish(part)
        before = index.count() if part else 0
        run = start(subscription, index.url)
        run.until(lambda run=run: "streaming" in run.said)
        run.until(lambda before=before: index.count() > before)
        run.kill()
        run.wait()
    assert index.count() < 3 * 1_980, "the kills came too late to prove anything"

    publish(3)
    before = index.count()
    run = start(subscription, index.url)
    run.until(lambda: index.count() > before)
    opensearch.stop()
    try:
        publish(4)
        run.until(lambda: "waiting for" in run.said)
    finally:
        opensearch.start()
    run.until(lambda: index.count() == len(good))
    run.until(lambda: {each["line"] for each in read_parts(rejected)} >= set(bad_ids))
    run.finish()

    assert index.documents() == by_id(Extractor.load().annotate(good))
    reasons = {each["line"]: each["reason"] for each in read_parts(rejected)}
    assert len(reasons) == len(bad_ids) == 100
    for id, words in zip(bad_ids, ["JSON", "UTF-8", "no 'text'", "field [year]"] * 25, strict=True):
        assert words in reasons[id]


def test_a_stalled_sink_keeps_its_leases_and_takes_on_no_more(pubsub, start):
    topic, subscription = pubsub.create()
    stalled, released, stored = threading.Event(), threading.Event(), Counter()

    def answer(request, body):
        if body:
            stalled.set()
            released.wait()
            stored.update(bulk_ids(body))
        return bulk_answer(body)

    records = documents(8_000)
    with stand_in(answer) as url:
        run = start(subscription, url)
        try:
            pubsub.publish(topic, encoded(records[:4_500]))
            run.until(stalled.is_set)
            run.until(lambda: "in hand" in run.said)
            before = psutil.Process(run.pid).memory_info().rss
            # 35 MB more are on offer while the deadline passes.
            pubsub.publish(topic, encoded(each | {"pad": "x" * 10_000} for each in records[4_500:]))
            run.until(lambda: run.said.count("in hand") >= 3)
            assert psutil.Process(run.pid).memory_info().rss < before + 5_000_000
            held = int(run.said.split("in hand ")[-1].replace(",", ""))
            assert MAX_MESSAGES <= held <= MAX_MESSAGES + PULLS * PULL_MESSAGES
        finally:
            released.set()
        run.until(lambda: len(stored) == len(records))
        run.finish()
    assert stored == Counter(record["id"] for record in records), "a lease ran out"


def test_streaming_and_batch_give_the_same_records_in_every_sink(pubsub, index, start, tmp_path):
    topic, subscription = pubsub.create()
    results, reading = pubsub.create()
    pubsub.publish(topic, encoded(SAMPLES))
    run = start(subscription, "streamed", "--top", "4")
    for output in (tmp_path / "batch", index.url, results):
        start(SAMPLES_PATH, output, "--top", "4").wait_for_success()
    run.until(lambda: len(read_parts(tmp_path / "streamed")) == len(SAMPLES))
    run.finish(signal.SIGINT)

    expected = by_id(Extractor.load(top=4).annotate(SAMPLES))
    assert all(len(record["extracted_keywords"]) == 4 for record in expected.values())
    assert by_id(read_parts(tmp_path / "streamed")) == expected
    assert by_id(read_parts(tmp_path / "batch")) == expected
    assert index.documents() == expected
    assert by_id(json.loads(each.data) for each in receive(reading, len(SAMPLES))) == expected
    assert "waiting" not in run.said
    assert run.said.endswith("stopped; read 12, written 12, rejected 0\n")


def test_topic_to_topic_with_attributes_and_a_record_that_outgrows_the_limit(pubsub, start):
    (topic, subscription), (output, results), (rejected, rejects) = [pubsub.create() for _ in "abc"]
    large = {"id": "large", "text": SAMPLES[0]["text"], "pad": "x" * 9_989_300}
    pubsub.publisher.publish(topic, json.dumps(large).encode()).result()
    (id,) = pubsub.publish(topic, [SAMPLES[0]["text"].encode()], source="crawler")
    run = start(subscription, output, "--rejected", rejected, "--top", "10")
    run.until(lambda: "streaming" in run.said)
    (message,) = receive(results, 1)
    pieces = sorted((json.loads(m.data) for m in receive(rejects, 5)), key=lambda p: p["piece"])
    run.finish()

    assert dict(message.attributes) == {"source": "crawler"}
    plain = {"id": id, "text": SAMPLES[0]["text"]}
    assert [json.loads(message.data)] == list(Extractor.load(top=10).annotate([plain]))
    assert "limit of 10 MB" in pieces[0]["reason"]
    assert json.loads("".join(piece["content"] for piece in pieces)).items() >= large.items()


def test_processes_share_a_folder_and_a_signal_finishes_what_is_in_hand(pubsub, start, tmp_path):
    topic, subscription = pubsub.create()
    folder = tmp_path / "out"
    folder.mkdir()
    torn = folder / "part-20240101T000000.000000Z-00000000.jsonl"
    torn.write_text('{"id": "earlier"}\n{"id": "to')
    first, second = [start(subscription, folder, "--roll-megabytes", "0.5") for _ in range(2)]
    first.until(lambda: "streaming" in first.said and "streaming" in second.said)
    records = documents(5_000)
    publishing = threading.Thread(target=pubsub.publish, args=(topic, encoded(records)))
    publishing.start()
    first.until(lambda: len(list(folder.iterdir())) > 3)
    first.finish()
    publishing.join()
    second.until(lambda: len(read_parts(folder)) > len(records))
    second.finish()

    ids = Counter(record["id"] for record in read_parts(folder))
    assert ids == Counter(["earlier", *(record["id"] for record in records)])
    assert torn.read_text() == '{"id": "earlier"}\n'
    assert max(part.stat().st_size for part in folder.iterdir()) <= 500_000
    assert all("written 0," not in run.said.splitlines()[-1] for run in (first, second))


def test_a_written_message_does_not_come_again(pubsub, start, tmp_path):
    topic, subscription = pubsub.create()
    pubsub.publish(topic, [b"Heat pumps", BAD[0]])
    run = start(subscription, "out")
    run.until(lambda: read_parts(tmp_path / "out") and read_parts(tmp_path / "out/rejected"))
    run.finish()
    time.sleep(LEASE_SECONDS)
    assert pull(subscription, 2) == []


def test_a_second_signal_gives_up_on_a_stalled_sink_and_hands_the_messages_back(pubsub, start):
    topic, subscription = pubsub.create()
    pubsub.publish(topic, [b"Heat pumps"])
    with stand_in(lambda _, body: (503 if body else 200, {})) as url:
        run = start(subscription, url)
        run.until(lambda: "waiting for" in run.said)
        run.terminate()
        time.sleep(1.5)
        assert run.poll() is None
        run.terminate()
        assert run.wait(GRACE_SECONDS - 5) == 1
    assert "the subscription will deliver them again" in run.said
    assert [message.data for message in receive(subscription, 1)] == [b"Heat pumps"]


def test_a_sink_that_fails_for_good_ends_the_job_and_loses_nothing(pubsub, start):
    topic, subscription = pubsub.create()
    pubsub.publish(topic, [b"Heat pumps"])
    with stand_in(lambda _, body: (403 if body else 200, {})) as url:
        run = start(subscription, url)
        assert run.wait(120) == 1
    assert run.said.splitlines()[-1].startswith(f"keybeam: cannot use the index {url}: access was")
    assert "Traceback" not in run.said
    assert [message.data for message in receive(subscription, 1)] == [b"Heat pumps"]


def test_it_outlives_a_broker_restart(pubsub, start, tmp_path, monkeypatch):
    monkeypatch.setenv("PUBSUB_EMULATOR_HOST", pubsub.url.removeprefix("http://"))  # to restore it
    with PubSub() as broker:
        topic, subscription = broker.create("news")
        broker.publish(topic, encoded(SAMPLES[:1]))
        run = start(subscription, "out")
        run.until(lambda: read_parts(tmp_path / "out"))
        broker.stop()
        run.until(lambda: "waiting for" in run.said)
        broker.start()
        broker.create("news")
        broker.publish(topic, encoded(SAMPLES[1:]))
        run.until(lambda: by_id(read_parts(tmp_path / "out")).keys() == by_id(SAMPLES).keys())
        run.finish()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            "-i projects/example/subscriptions/missing -o out",
            "subscriptions/missing does not exist",
        ),
        ("-i {source} -o http://127.0.0.1:{closed}/articles", "Connection refused"),
        ("-i {source} -o projects/example/topics/missing", "topics/missing does not exist"),
        ("-i {source} -o {topic}", "would read its own output"),
        ("-i {source} -o out --rejected {topic}", "would read its own output"),
        ("-i {source} -o out --rejected out/", "are the same"),
        ("-i {source} -o file.txt", "Not a directory"),
        ("-i {source} -o batch", "holds a batch run"),
        ("-i {source} -o hdfs://folder", "cannot append"),
        ("-i {source} -i file.txt -o out", "one --input"),
        ("-i {source} -o out --overwrite", "only ever adds"),
        ("-i {source} -o out --workers 2", "start the same command again"),
        ("-i {source} -o out --runner DaskRunner", "cannot stream"),
    ],
)
def test_a_mistake_at_the_start_is_one_line(
    arguments, message, pubsub, tmp_path, monkeypatch, capsys
):
    topic, source = pubsub.create()
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file.txt").write_text("Heat pumps")
    if "batch" in arguments:
        assert main(["run", "-i", "file.txt", "-o", "batch", "--", "--no_auth"]) == 0
        capsys.readouterr()
    arguments = arguments.format(source=source, topic=topic, closed=free_port())
    assert main(["run", *arguments.split(), "--", "--no_auth"]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


def test_an_unreachable_broker_is_one_line(monkeypatch, capsys):
    monkeypatch.setenv("PUBSUB_EMULATOR_HOST", f"127.0.0.1:{free_port()}")
    arguments = "run -i projects/example/subscriptions/news -o out -- --no_auth"
    assert main(arguments.split()) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "cannot reach projects/example/subscriptions/news" in line
