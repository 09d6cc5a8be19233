import os
import signal
import subprocess
import sys
import uuid

import pytest
from opensearchpy import OpenSearch as Client

from examples.servers import NotInstalled, OpenSearch, PubSub, free_port
from tests.pipeline.streaming.support import until


def _serve(kind):
    try:
        server = kind()
    except NotInstalled as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))
    with server:
        yield server


@pytest.fixture(scope="package", autouse=True)
def _no_cloud():
    """Until the emulator starts, a Pub/Sub client finds a closed port on loopback."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PUBSUB_EMULATOR_HOST", f"127.0.0.1:{free_port()}")
        patch.setenv("NO_GCE_CHECK", "true")
        yield


@pytest.fixture(scope="package")
def pubsub(_no_cloud):
    yield from _serve(PubSub)


@pytest.fixture(scope="package")
def opensearch():
    yield from _serve(OpenSearch)


class Index:
    def __init__(self, server):
        self.client = Client(server.url, timeout=60)
        self.name = f"i{uuid.uuid4().hex[:8]}"
        self.url = f"{server.url}/{self.name}"

    def search(self, **body):
        self.client.indices.refresh(index=self.name)
        return self.client.search(index=self.name, body=body)

    def documents(self):
        return {hit["_id"]: hit["_source"] for hit in self.search(size=10_000)["hits"]["hits"]}

    def count(self):
        self.client.indices.refresh(index=self.name)
        return self.client.count(index=self.name)["count"]


@pytest.fixture
def index(opensearch):
    """An index that does not exist yet."""
    return Index(opensearch)


class Run(subprocess.Popen):
    """`keybeam run` in a process of its own."""

    def __init__(self, folder, source, output, *options):
        self.log = folder / f"{uuid.uuid4().hex}.log"
        main = "import sys; from keybeam.pipeline.cli import main; sys.exit(main())"
        arguments = ["run", "--input", source, "--output", output, *options, "--", "--no_auth"]
        with self.log.open("w") as log:
            super().__init__([sys.executable, "-c", main, *arguments], stderr=log, cwd=folder)

    @property
    def said(self):
        return self.log.read_text()

    def until(self, condition):
        def check():
            assert self.poll() is None, self.said
            return condition()

        return until(check)

    def finish(self, how=signal.SIGTERM):
        self.send_signal(how)
        self.wait_for_success()

    def wait_for_success(self):
        assert self.wait(120) == 0, self.said


@pytest.fixture
def start(tmp_path):
    runs = []

    def start(*arguments):
        runs.append(Run(tmp_path, *arguments))
        return runs[-1]

    yield start
    for run in runs:
        run.kill()
        run.wait()
