import json
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from google.api_core.exceptions import DeadlineExceeded

from keybeam.pipeline.pubsub import subscriber

SAMPLES_PATH = Path(__file__).parents[3] / "examples/documents.jsonl"
SAMPLES = [json.loads(line) for line in SAMPLES_PATH.read_bytes().splitlines()]


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return result


def documents(count):
    return [{**SAMPLES[n % len(SAMPLES)], "id": f"d{n}"} for n in range(count)]


def encoded(records):
    return [json.dumps(record).encode() for record in records]


def read_parts(folder):
    """The whole lines: a writer may be in the middle of the last one."""
    parts = sorted(Path(folder).glob("part-*.jsonl"))
    return [json.loads(line) for part in parts for line in part.read_bytes().split(b"\n")[:-1]]


def pull(subscription, seconds=1):
    """Take and acknowledge what the subscription has to offer."""
    with subscriber() as client, suppress(DeadlineExceeded):
        response = client.pull(subscription=subscription, max_messages=1000, timeout=seconds)
        if ids := [each.ack_id for each in response.received_messages]:
            client.acknowledge(subscription=subscription, ack_ids=ids)
        return [each.message for each in response.received_messages]
    return []


def receive(subscription, count):
    messages = []
    until(lambda: messages.extend(pull(subscription)) or len(messages) >= count)
    return messages


@contextmanager
def stand_in(answer, tls=None):
    """An HTTP server, for what a healthy OpenSearch cannot be made to do. Yields an index's URL.

    `answer(request, body)` gives a status and a JSON value.
    """

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            status, value = answer(self, self.rfile.read(int(self.headers["content-length"] or 0)))
            self.send_response(status)
            self.send_header("content-type", "application/json")
            self.end_headers()
            if self.command != "HEAD":
                self.wfile.write(json.dumps(value).encode())

        do_HEAD = do_PUT = do_POST

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    if tls:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
    Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    with server:
        try:
            yield f"http{'s' if tls else ''}://127.0.0.1:{server.server_port}/articles"
        finally:
            server.shutdown()


def bulk_ids(body):
    return [json.loads(line)["index"]["_id"] for line in body.splitlines()[::2]]


def bulk_answer(body, statuses=None):
    """A bulk response in which every item succeeds but those in `statuses`, by id."""
    items = [{"_id": id, "status": (statuses or {}).get(id, 201)} for id in bulk_ids(body)]
    for item in items:
        if item["status"] >= 400:
            item["error"] = {"type": "trouble", "reason": f"status {item['status']}"}
    return 200, {"items": [{"index": item} for item in items]}
