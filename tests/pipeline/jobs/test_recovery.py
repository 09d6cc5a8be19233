"""Real processes that are killed, interrupted or out of disk."""

import json
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import apache_beam as beam
import psutil
import pytest

from keybeam.engine import Extractor
from keybeam.pipeline.jobs.runners import new_pipeline, run_to_end
from keybeam.transforms import ExtractKeywords
from tests.pipeline.dumps import KEYBEAM, as_lines, counts, many, wait_for, write, written

RUN = ("run", "--input", "in.jsonl", "--output", "out", "--part-megabytes", "0.03")
COUNT = 2_400


@pytest.fixture
def dump(keybeam, documents):
    records = many(documents, COUNT)
    write("in.jsonl", as_lines(records) + b"broken\n")
    return records


@pytest.fixture
def start():
    processes = []

    def start(*command, **options):
        options = {"stderr": subprocess.PIPE, "text": True, "start_new_session": True, **options}
        processes.append(subprocess.Popen(command, **options))
        return processes[-1]

    yield start
    for process in processes:
        with process:
            process.kill()


def receipts():
    return sorted(Path("out/.keybeam").glob("0*.json"))


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def assert_resumes(keybeam, extractor, dump):
    assert not Path("out/summary.json").exists()
    finished = {
        part: part.stat().st_ino
        for receipt in receipts()
        for part in Path("out").glob(f"part-{receipt.stem}.*")
    }
    assert finished
    assert 0 < len(written("out")) < COUNT  # and every part that can be seen is whole
    assert "--resume" in keybeam(*RUN).err
    assert keybeam(*RUN, "--resume").status == 0
    assert written("out") == list(extractor.annotate(dump))
    assert counts("out") == (COUNT + 1, COUNT, 1)
    assert {part: part.stat().st_ino for part in finished} == finished
    assert not Path("out/.keybeam").exists()
    assert keybeam(*RUN, "--resume").err.startswith(f"read {COUNT + 1:,}")


def test_a_killed_job_resumes_and_its_workers_listen_nowhere(keybeam, start, dump, extractor):
    job = start(KEYBEAM, *RUN, "--workers", "2")
    wait_for(lambda: len(receipts()) > 2)
    family = [psutil.Process(job.pid), *psutil.Process(job.pid).children()]
    assert not [each for process in family for each in process.net_connections()]
    job.kill()
    wait_for(lambda: not any(map(is_alive, family)))
    assert_resumes(keybeam, extractor, dump)


def test_ctrl_c_stops_a_job_quietly(keybeam, start, dump, extractor):
    # A shell has its background jobs ignore Ctrl-C, and the tests may be one of them.
    job = start(KEYBEAM, *RUN, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    wait_for(receipts)
    os.killpg(job.pid, signal.SIGINT)
    assert job.communicate()[1] == "keybeam: stopped; add --resume to go on from here\n"
    assert job.returncode == 130
    assert_resumes(keybeam, extractor, dump)


def test_a_full_disk_is_named_and_the_job_resumes(keybeam, start, dump, extractor):
    dump[200]["attachment"] = "x" * 3_000_000
    write("in.jsonl", as_lines(dump) + b"broken\n")

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2_000_000, 2_000_000))

    job = start(KEYBEAM, *RUN, preexec_fn=limit_file_size)
    assert job.communicate()[1] == (
        "keybeam: cannot write to out: File too large; "
        "mend that, then run the same command with --resume\n"
    )
    assert job.returncode == 1
    assert not list(Path("out").rglob("*.tmp"))
    assert_resumes(keybeam, extractor, dump)


def test_two_workers_give_what_one_gives(keybeam, dump, own_model):
    assert keybeam(*RUN, "--workers", 2, "--model", own_model).status == 0
    assert written("out") == list(Extractor.load(model=own_model).annotate(dump))
    assert written("out/rejected")[0]["line"] == COUNT + 1


def test_dask_runs_the_job_past_a_killed_worker_and_a_users_own_pipeline(
    keybeam, start, dump, own_model, tmp_path
):
    if not os.environ.get("CI"):
        pytest.importorskip("distributed")
    loopback = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    cluster_file = tmp_path / "scheduler.json"
    (elsewhere := tmp_path / "elsewhere").mkdir()

    def dask(*arguments):
        command = (sys.executable, "-m", "dask", *arguments, *loopback)
        return start(*command, "--scheduler-file", cluster_file, cwd=elsewhere, stderr=None)

    dask("scheduler", "--port", "0")
    wait_for(lambda: cluster_file.exists() and cluster_file.read_text().endswith("}"))
    address = json.loads(cluster_file.read_text())["address"]
    workers = [dask("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]

    write("model.npz", own_model.read_bytes())
    on_dask = ("--runner", "DaskRunner", "--", f"--dask_client_address={address}")
    job = start(KEYBEAM, *RUN, "--model", "model.npz", *on_dask)

    def kill_one_as_it_writes():
        assert job.poll() is None, job.communicate()[1]
        for worker in workers:
            if any(file.path.endswith(".tmp") for file in psutil.Process(worker.pid).open_files()):
                worker.kill()
                return True
        return False

    wait_for(kill_one_as_it_writes)
    assert job.communicate()[1].startswith(f"read {COUNT + 1:,}, wrote {COUNT:,}")
    assert written("out") == list(Extractor.load(model=own_model).annotate(dump))
    assert len(written("out/rejected")) == 1

    pipeline = new_pipeline("DaskRunner", [f"--dask_client_address={address}"])
    result = pipeline | beam.Create([dump[0], "no record"]) | ExtractKeywords(model=own_model)
    both = [
        branch | name >> beam.Map(lambda element, name=name: {name: element})
        for name, branch in result._asdict().items()
    ]
    seen = tmp_path / "seen"
    seen.mkdir()
    _ = (
        both
        | beam.Flatten()
        | beam.Map(
            lambda each: (seen / f"part-{min(each)}-{os.urandom(4).hex()}").write_text(
                json.dumps(each)
            )
        )
    )
    run_to_end(pipeline)
    annotated, rejected = written(seen)
    assert annotated == {"annotated": written("out")[0]}
    assert rejected["rejected"]["content"] == "no record"
