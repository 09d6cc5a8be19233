"""Google's Pub/Sub emulator and OpenSearch on loopback, for the example, tests and benchmark.

.ci/install-servers installs both. To try them with your own data, run: python examples/servers.py
"""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
import uuid
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

from google.cloud import pubsub_v1

START_SECONDS = 180
PROJECT = "projects/example"


class NotInstalled(Exception):
    def __init__(self, name: str) -> None:
        super().__init__(f"{name} is not installed; run .ci/install-servers")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


class Server:
    """A process with a port and a scratch folder, both of which it keeps across a restart."""

    ready_path = "/"

    def __init__(self) -> None:
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.folder = Path(tempfile.mkdtemp(prefix="keybeam-"))

    def launch(self, **options: Any) -> subprocess.Popen[bytes]:
        raise NotImplementedError

    def start(self) -> None:
        log = self.folder / "server.log"
        with log.open("wb") as output:
            self.process = self.launch(stdout=output, stderr=output, stdin=subprocess.DEVNULL)
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        deadline = time.monotonic() + START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                direct.open(self.url + self.ready_path, timeout=5).close()
                return
            except OSError:
                time.sleep(0.1)
        self.stop()
        raise RuntimeError(f"{type(self).__name__} did not start:\n{log.read_text()[-3000:]}")

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        shutil.rmtree(self.folder)


class PubSub(Server):
    """The emulator. It points this process and its children at itself, and away from the cloud."""

    def __init__(self) -> None:
        sdk = Path(shutil.which("gcloud") or "gcloud").resolve().parent.parent
        self.program = sdk / "platform/pubsub-emulator/bin/cloud-pubsub-emulator"
        if not self.program.exists():
            raise NotInstalled("the Pub/Sub emulator")
        super().__init__()
        os.environ.update(PUBSUB_EMULATOR_HOST=f"127.0.0.1:{self.port}", NO_GCE_CHECK="true")

    def launch(self, **options: Any) -> subprocess.Popen[bytes]:
        self.publisher = pubsub_v1.PublisherClient()
        self.subscriber = pubsub_v1.SubscriberClient()
        command = [str(self.program), "--host=127.0.0.1", f"--port={self.port}"]
        return subprocess.Popen(command, **options)

    def create(self, name: str | None = None) -> tuple[str, str]:
        """Create a topic and a subscription to it, and return their paths."""
        name = name or f"t{uuid.uuid4().hex[:8]}"
        topic, subscription = f"{PROJECT}/topics/{name}", f"{PROJECT}/subscriptions/{name}"
        self.publisher.create_topic(name=topic)
        self.subscriber.create_subscription(name=subscription, topic=topic, ack_deadline_seconds=10)
        return topic, subscription

    def publish(self, topic: str, messages: Iterable[bytes], **attributes: str) -> list[str]:
        """Publish messages and return their ids."""
        futures = [self.publisher.publish(topic, data, **attributes) for data in messages]
        return [future.result() for future in futures]


class OpenSearch(Server):
    """One node, without security, from the conda-forge package under $KEYBEAM_OPENSEARCH."""

    ready_path = "/_cluster/health?wait_for_status=yellow&timeout=2s"

    def __init__(self) -> None:
        self.prefix = Path(os.environ.get("KEYBEAM_OPENSEARCH", "/opt/keybeam-opensearch"))
        self.home = self.prefix / "libexec/opensearch"
        if not self.home.exists():
            raise NotInstalled("OpenSearch")
        super().__init__()
        options = shutil.copytree(self.home / "config", self.folder / "config") / "jvm.options"
        options.write_text(options.read_text().replace("logs/", f"{self.folder}/"))
        self.user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        if self.user:
            for path in (self.folder, *self.folder.rglob("*")):
                shutil.chown(path, self.user)

    def launch(self, **options: Any) -> subprocess.Popen[bytes]:
        settings = {
            "discovery.type": "single-node",
            "network.host": "127.0.0.1",
            "http.port": self.port,
            "transport.port": free_port(),
            "path.data": self.folder / "data",
            "path.logs": self.folder / "logs",
            "cluster.routing.allocation.disk.threshold_enabled": "false",
        }
        environment = {
            "PATH": os.defpath,
            "OPENSEARCH_JAVA_HOME": str(self.prefix / "lib/jvm"),
            "OPENSEARCH_PATH_CONF": str(self.folder / "config"),
            "OPENSEARCH_TMPDIR": str(self.folder),
            # A short-lived node starts sooner without the optimising compiler.
            "OPENSEARCH_JAVA_OPTS": "-XX:TieredStopAtLevel=1",
        }
        command = [str(self.home / "bin/opensearch"), *(f"-E{k}={v}" for k, v in settings.items())]
        return subprocess.Popen(
            command, env=environment, user=self.user, cwd=self.folder, **options
        )


def main() -> None:
    with PubSub() as pubsub, OpenSearch() as opensearch:
        topic, subscription = pubsub.create("documents")
        print(f"export PUBSUB_EMULATOR_HOST=127.0.0.1:{pubsub.port}")
        print(f"keybeam run --input {subscription} --output {opensearch.url}/articles")
        print(f"# Publish to {topic}. Ctrl-C stops both, and deletes their data.", flush=True)
        signal.pause()


if __name__ == "__main__":
    try:
        main()
    except NotInstalled as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        pass
