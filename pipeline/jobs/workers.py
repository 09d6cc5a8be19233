"""Running a pipeline over splits: on a cluster, in this process, or on several local ones.

Beam's own local workers listen on every interface, so each local process here runs a pipeline of
its own, and takes the next split from a shared counter. Beam is imported only where a pipeline
runs, so that no worker waits for its parent to import it first.
"""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from typing import Any

from keybeam.engine.errors import KeybeamError
from keybeam.pipeline.in_process import InProcess
from keybeam.pipeline.jobs.job import is_runner
from keybeam.pipeline.messages import quiet_logs
from keybeam.pipeline.progress import Progress
from keybeam.pipeline.sources.splits import Split

Build = Callable[[Any], object]

# Less than this is done sooner than another process can start.
_BYTES_FOR_A_WORKER = 16_000_000

_taken: Any = None  # in a worker: how many splits all workers have taken
_done: Any = None  # and the weight of those that they have finished


def run_splits(
    build: Build,
    splits: list[Split],
    *,
    runner: str = "DirectRunner",
    workers: int | None = None,
    beam_arguments: Sequence[str] = (),
    progress: Progress = lambda share: None,
) -> None:
    """Run the pipeline that `build` applies to a PCollection of splits.

    `build` must pickle, as a `partial` of a module's function does. It must write its results to
    files: with several local workers, no grouping or combining reaches across them.
    """
    if not splits:
        return
    if not is_runner(runner, "Direct"):
        _run_on_cluster(build, splits, runner, beam_arguments)
    elif (count := min(workers or _workers_for(splits), len(splits))) > 1:
        _run_in_processes(build, splits, beam_arguments, count, progress)
    else:
        _run_here(build, _reporting(splits, progress), beam_arguments)


def _workers_for(splits: list[Split]) -> int:
    if (useful := _weight(splits) // _BYTES_FOR_A_WORKER) < 2:
        return 1
    import joblib  # its count respects a container's CPU quota

    return min(useful, int(joblib.cpu_count()))


def _weight(splits: list[Split]) -> int:
    return max(1, sum(split.weight for split in splits))


def _run_on_cluster(
    build: Build, splits: list[Split], runner: str, arguments: Sequence[str]
) -> None:
    import apache_beam as beam

    from keybeam.pipeline.jobs.runners import new_pipeline, run_to_end

    pipeline = new_pipeline(runner, arguments)
    build(pipeline | "Splits" >> beam.Create(splits))
    run_to_end(pipeline)


def _run_here(build: Build, splits: Iterator[Split], arguments: Sequence[str]) -> None:
    import apache_beam as beam

    from keybeam.pipeline.jobs.runners import new_pipeline, run_to_end

    pipeline = new_pipeline("DirectRunner", arguments)
    build(pipeline | beam.Impulse() | "Splits" >> beam.FlatMap(_each, InProcess(splits)))
    gc.freeze()  # or every full collection walks all that Beam's modules hold
    try:
        run_to_end(pipeline)
    finally:
        gc.unfreeze()


def _each(impulse: Any, splits: Any) -> Iterator[Any]:
    yield from splits.get()


def _reporting(splits: list[Split], progress: Progress) -> Iterator[Split]:
    done, total = 0, _weight(splits)
    for split in splits:
        yield split  # the steps are fused, so this returns when the split is written
        done += split.weight
        progress(done / total)


def _run_in_processes(
    build: Build, splits: list[Split], arguments: Sequence[str], count: int, progress: Progress
) -> None:
    # Not fork: gRPC and pyarrow may have threads running by now.
    context = multiprocessing.get_context("spawn")
    taken, done = context.Value("q"), context.Value("q")
    total = _weight(splits)
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(count, context, _start_worker, (taken, done)) as pool:
        try:
            pending = {pool.submit(_work, build, splits, arguments) for _ in range(count)}
            while pending:
                ended, pending = wait(pending, 0.25, FIRST_EXCEPTION)
                for future in ended:
                    future.result()
                # Without the lock, which a killed worker may hold for ever.
                progress(done.get_obj().value / total)
        except BrokenProcessPool:
            raise KeybeamError(
                "a worker was killed, perhaps for lack of memory; "
                "run the same command with --resume and fewer --workers"
            ) from None
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()
            raise


def _start_worker(taken: Any, done: Any) -> None:
    global _taken, _done
    _taken, _done = taken, done
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent deals with Ctrl-C
    quiet_logs()
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """An orphan that went on writing would get in the way of `--resume`."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(build: Build, splits: list[Split], arguments: Sequence[str]) -> None:
    _run_here(build, _take(splits), arguments)


def _take(splits: list[Split]) -> Iterator[Split]:
    while True:
        with _taken.get_lock():
            index = _taken.value
            _taken.value += 1
        if index >= len(splits):
            return
        yield splits[index]
        with _done.get_lock():
            _done.value += splits[index].weight
