import resource
import time

import pytest

from keybeam.engine.batch import Batch
from keybeam.engine.errors import KeybeamError
from keybeam.pipeline.sinks.rolling import RollingSink
from tests.pipeline.streaming.support import documents, read_parts


def rolling(folder, megabytes=100, seconds=1000):
    sink = RollingSink(str(folder), megabytes, seconds)
    sink.check()
    return sink


def test_records_are_in_the_file_when_write_returns(tmp_path):
    sink = rolling(tmp_path)
    refused = sink.write(Batch.of([{"id": 1}, {"id": object()}, {"id": 3}]))
    assert read_parts(tmp_path) == [{"id": 1}, {"id": 3}]
    assert ["cannot be written as JSON" in each.reason for each in refused] == [True]


def test_files_roll_by_size_and_sort_in_order(tmp_path):
    rolling(tmp_path, megabytes=0.005).write(Batch.of(documents(50)))
    assert max(part.stat().st_size for part in tmp_path.iterdir()) <= 5000
    assert read_parts(tmp_path) == documents(50)


@pytest.mark.parametrize(("seconds", "files"), [(0.01, 2), (1000, 1)])
def test_files_roll_by_age(tmp_path, seconds, files):
    sink = rolling(tmp_path, seconds=seconds)
    for record in documents(2):
        sink.write(Batch.of([record]))
        time.sleep(0.02)
    assert len(list(tmp_path.iterdir())) == files


def test_a_restart_mends_a_dead_writers_file_but_not_a_live_ones(tmp_path):
    sink = rolling(tmp_path)
    sink.write(Batch.of([{"id": 1}]))
    (part,) = tmp_path.iterdir()
    with part.open("ab") as file:
        file.write(b'{"id":')
    rolling(tmp_path)
    assert part.read_bytes() == b'{"id":1}\n{"id":'
    sink.close()
    rolling(tmp_path).write(Batch.of([{"id": 2}]))
    assert part.read_bytes() == b'{"id":1}\n'
    assert read_parts(tmp_path) == [{"id": 1}, {"id": 2}]


def test_a_file_that_was_taken_away_is_not_written_to(tmp_path):
    sink = rolling(tmp_path)
    sink.write(Batch.of([{"id": 1}]))
    next(tmp_path.iterdir()).unlink()
    sink.write(Batch.of([{"id": 2}]))
    assert read_parts(tmp_path) == [{"id": 2}]


def test_a_write_that_runs_out_of_room_fails_and_leaves_whole_records(tmp_path):
    sink = rolling(tmp_path)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, limits[1]))
    try:
        with pytest.raises(KeybeamError, match="File too large"):
            sink.write(Batch.of(documents(12)))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert next(tmp_path.iterdir()).read_bytes().endswith(b"}\n")
