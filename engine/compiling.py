"""Numba, set up so that a kernel is compiled once for each installation and loads quickly."""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import binding, ir
from numba.core.caching import FunctionCache
from numba.core.runtime.nrt import rtsys
from numba.extending import overload, register_jitable

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS: Any = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: F) -> F:
    """Compile a function on first use, and keep the machine code on disk for later processes."""
    compiled: Any = numba.jit(function, **_OPTIONS)
    # With no writable folder, beside the code or in the user's cache, each process compiles.
    with suppress(RuntimeError):
        compiled._cache = _Cache(function)

    @wraps(function)
    def call(*arguments: Any) -> Any:
        return compiled(*arguments)

    # A kernel that calls this one gets its own copy: what the cache holds cannot be linked.
    overload(call, jit_options=_OPTIONS, strict=False)(lambda *types: function)
    return cast(F, call)


def inlined(function: F) -> F:
    """A step inside kernels. It makes no array, which spares it from counting references.

    To call one from Python, make a `kernel` of it.
    """
    register_jitable(forceinline=True, _nrt=False, error_model="numpy")(function)
    return function


class _Cache(FunctionCache):
    """What `cache=True` installs, less four of its faults."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # Numba would first import its whole compiler and SciPy, which takes half a second.
        rtsys.initialize(target_context)
        loaded = self._load_overload(sig, target_context)
        if loaded is None:
            _explain_the_wait()
        return loaded

    def save_overload(self, sig: Any, data: Any) -> None:
        # Numba would keep the LLVM code beside the machine code, and parse it at every start.
        data.library._shared_module = _outline(data.fndesc.llvm_cpython_wrapper_name)
        with suppress(OSError):  # a full disk is no reason to fail
            super().save_overload(sig, data)

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        # Numba watches only a kernel's own file, not the constants and kernels that it imports.
        return super()._index_key(sig, codegen), _last_change()


def _outline(entry_point: str) -> Any:
    """An LLVM module with the one name that Numba looks up in a loaded kernel."""
    module = ir.Module()
    function = ir.Function(module, ir.FunctionType(ir.VoidType(), []), entry_point)
    ir.IRBuilder(function.append_basic_block()).ret_void()
    return binding.parse_assembly(str(module))


@cache
def _explain_the_wait() -> None:
    if sys.stderr and sys.stderr.isatty():
        print("keybeam: compiling for this machine; this happens once", file=sys.stderr)


@cache
def _last_change() -> float:
    return max(path.stat().st_mtime for path in Path(__file__).parent.rglob("*.py"))
