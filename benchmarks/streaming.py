"""The streaming job beside a pass-through job on Beam's own reader, and the index sink's rate.

    python -m benchmarks.streaming [--messages N] [--seconds S] [--documents N]

Both jobs read a subscription and publish to a topic, on the Pub/Sub emulator, which shares the
machine with them. Times are those at which the emulator took each output message.
Exits with 1 if a target is missed.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import cycle, islice
from pathlib import Path

import msgspec
from google.api_core.exceptions import DeadlineExceeded

from benchmarks.corpora import SAMPLES, read_lines
from benchmarks.processes import KEYBEAM
from benchmarks.reporting import new_parser
from examples.servers import OpenSearch, PubSub
from keybeam.engine import Config, Extractor
from keybeam.engine.batch import batches
from keybeam.engine.records import Record
from keybeam.pipeline.sinks.remote import index_sink

LEAST_SPEEDUP = 4
LONGEST_DELAY = 0.3
MESSAGES_A_SECOND = 10

PASS_THROUGH = """
import sys
import apache_beam as beam
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.runners.direct.direct_runner import BundleBasedDirectRunner

options = PipelineOptions(["--streaming", "--no_auth"])
with beam.Pipeline(BundleBasedDirectRunner(), options) as pipeline:
    pipeline | beam.io.ReadFromPubSub(subscription=sys.argv[1]) | beam.io.WriteToPubSub(sys.argv[2])
"""

Command = Callable[[str, str], list[str]]


def pass_through(subscription: str, topic: str) -> list[str]:
    return [sys.executable, "-c", PASS_THROUGH, subscription, topic]


def keybeam(subscription: str, topic: str) -> list[str]:
    return [KEYBEAM, "run", "--input", subscription, "--output", topic, "--", "--no_auth"]


def numbered(records: list[Record], count: int) -> Iterator[Record]:
    return ({**record, "id": n} for n, record in enumerate(islice(cycle(records), count)))


class Stream:
    """A job between two topics."""

    def __init__(self, pubsub: PubSub, command: Command) -> None:
        self._pubsub = pubsub
        self._topic, subscription = pubsub.create()
        output, self._results = pubsub.create()
        self._command = command(subscription, output)

    def publish(self, records: list[Record]) -> None:
        self._pubsub.publish(self._topic, (json.dumps(record).encode() for record in records))

    @contextmanager
    def running(self) -> Iterator[None]:
        with tempfile.TemporaryDirectory() as folder:
            self._log = Path(folder, "log")
            with self._log.open("w") as log:
                self._job = subprocess.Popen(self._command, stderr=log, cwd=folder)
            try:
                yield
            finally:
                self._job.kill()
                self._job.wait()

    def collect(self, count: int) -> dict[int, float]:
        """When each record came out, by id."""
        client, times = self._pubsub.subscriber, {}
        while len(times) < count:
            if self._job.poll() is not None:
                sys.exit(self._log.read_text())
            with suppress(DeadlineExceeded):
                response = client.pull(subscription=self._results, max_messages=1000, timeout=5)
                # The plain protocol buffers, to leave the processor to the job.
                if received := type(response).pb(response).received_messages:
                    ids = [each.ack_id for each in received]
                    client.acknowledge(subscription=self._results, ack_ids=ids)
                for message in (each.message for each in received):
                    id = msgspec.json.decode(message.data)["id"]
                    times.setdefault(id, message.publish_time.ToMicroseconds() / 1e6)
        return times


def rate(pubsub: PubSub, command: Command, records: list[Record]) -> float:
    """Messages a second through a backlog, from the first one out to the last."""
    stream = Stream(pubsub, command)
    stream.publish(records)
    with stream.running():
        times = sorted(stream.collect(len(records)).values())
    # The first request's messages were worked on before the clock started.
    return sum(each > times[0] + 0.02 for each in times) / (times[-1] - times[0])


def delays(pubsub: PubSub, command: Command, records: list[Record]) -> list[float]:
    """Each message's seconds from in to out, in a trickle that ends in silence."""
    stream = Stream(pubsub, command)
    with stream.running():
        stream.publish([records[0] | {"id": -1}])
        stream.collect(1)  # the job has started
        start, sent = time.monotonic(), []
        for number, record in enumerate(records):
            time.sleep(max(0, start + number / MESSAGES_A_SECOND - time.monotonic()))
            sent.append(time.time())
            stream.publish([record])
        times = stream.collect(len(records))
    return [times[number] - at for number, at in enumerate(sent)]


def index_rate(opensearch: OpenSearch, annotated: list[Record], count: int, name: str) -> float:
    sink = index_sink(f"{opensearch.url}/{name}", Config())
    sink.check()
    start = time.perf_counter()
    for batch in batches(numbered(annotated, count)):
        if refused := sink.write(batch):
            sys.exit(refused[0].reason)
    return count / (time.perf_counter() - start)


def main() -> int:
    parser = new_parser(__doc__)
    parser.add_argument("--input", type=Path, default=SAMPLES, help="JSON Lines, repeated to size")
    parser.add_argument("--messages", type=int, default=20_000, help="in the backlog")
    parser.add_argument("--seconds", type=int, default=30, help="of ten messages a second")
    parser.add_argument("--documents", type=int, default=10_000, help="indexed; then ten times it")
    options = parser.parse_args()
    records = read_lines(options.input)
    words = statistics.mean(len(record["text"].split()) for record in records)
    print(f"{len(records):,} distinct documents of {words:.0f} words on average\n")

    print("| job | messages/s | median delay | 95% within | last message |\n|---|---|---|---|---|")
    figures = {}
    with PubSub() as pubsub:
        backlog = list(numbered(records, options.messages))
        trickle = list(numbered(records, options.seconds * MESSAGES_A_SECOND))
        for command in (pass_through, keybeam):
            speed, waits = rate(pubsub, command, backlog), delays(pubsub, command, trickle)
            shown = (statistics.median(waits), statistics.quantiles(waits, n=20)[-1], waits[-1])
            figures[command] = speed, max(shown)
            cells = " | ".join(f"{1000 * seconds:,.0f} ms" for seconds in shown)
            print(f"| {command.__name__} | {speed:,.0f} | {cells} |", flush=True)
    speedup, delay = figures[keybeam][0] / figures[pass_through][0], figures[keybeam][1]
    print(f"\n{speedup:.1f} times the pass-through job's rate; the target is {LEAST_SPEEDUP}.")
    print(
        f"95% and the last within {1000 * delay:.0f} ms; the target is {1000 * LONGEST_DELAY:.0f}."
    )

    print("\n| documents indexed | documents/s |\n|---|---|")
    annotated = list(Extractor.load().annotate(records))
    with OpenSearch() as opensearch:
        index_rate(opensearch, annotated, options.documents, "warm-up")
        for count in (options.documents, 10 * options.documents):
            print(f"| {count:,} | {index_rate(opensearch, annotated, count, f'n{count}'):,.0f} |")
    return 0 if speedup >= LEAST_SPEEDUP and delay <= LONGEST_DELAY else 1


if __name__ == "__main__":
    sys.exit(main())
