"""Holding BLAS to one thread: our matrices are small, and the cores belong to other workers."""

import threading
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController


class _OneThread:
    """The limit lasts while any caller, in any thread, is inside."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._callers = 0
        self._before: list[tuple[Any, int]] = []

    def __enter__(self) -> None:
        with self._lock:
            if not self._callers:
                self._before = [(library, library.get_num_threads()) for library in _blas()]
                for library, _ in self._before:
                    library.set_num_threads(1)
            self._callers += 1

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._callers -= 1
            for library, threads in () if self._callers else self._before:
                library.set_num_threads(threads)


one_thread = _OneThread()


@cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas").lib_controllers
