import joblib
import pytest

from keybeam.pipeline.jobs import workers
from keybeam.pipeline.sources.splits import Split


@pytest.mark.parametrize(("megabytes", "expected"), [(8, 1), (48, 3), (4_000, 8)])
def test_the_default_is_one_process_on_small_input_and_every_core_on_large(
    monkeypatch, megabytes, expected
):
    started = []
    monkeypatch.setattr(joblib, "cpu_count", lambda: 8)
    monkeypatch.setattr(workers, "_run_here", lambda *given: started.append(1))
    monkeypatch.setattr(workers, "_run_in_processes", lambda *given: started.append(given[3]))
    workers.run_splits(print, [Split(n, (), 4_000_000) for n in range(megabytes // 4)])
    assert started == [expected]
