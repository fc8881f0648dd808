"""How kernels are compiled and cached, and the bit counts that Numba does not offer."""

import os
import pickle
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.core import caching, cgutils, compiler, serialize
from numba.extending import intrinsic

from scopa.bot import compiled

_F = TypeVar("_F", bound=Callable[..., Any])

# Kernels never allocate: their callers pass in memory. That lets them run without reference counts
# (`_nrt`), which would cost an atomic operation for every array in every call.
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "fastmath": True,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "_nrt": False,
}


def kernel(function: _F) -> _F:
    """Compile a function that only other kernels call."""
    options: dict[str, Any] = {"no_cpython_wrapper": True, **_OPTIONS}
    return cast(_F, numba.njit(**options)(function))


def entry(function: _F) -> _F:
    """Compile a function that Python calls, and keep the result on disk if there is anywhere to write."""
    dispatcher: Any = numba.njit(**_OPTIONS)(function)
    dispatcher._cache = _Cache(function.__name__)
    return cast(_F, dispatcher)


class _Cache(caching.NullCache):
    """Takes the place of Numba's own cache, which does not suit an image or a quick start.

    That one cannot read a folder without writing to it, or use code that was compiled for a plainer
    processor, or notice a change in another file. It also imports the whole compiler before it loads.
    """

    def __init__(self, name: str) -> None:
        self._name = name

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        for path in compiled.files_to_read(self._name):
            with suppress(OSError, EOFError, pickle.UnpicklingError):
                saved_for, parts = pickle.loads(path.read_bytes())
                if saved_for == sig:
                    return cast(Any, compiler.CompileResult)._rebuild(target_context, *parts)
        return None

    def save_overload(self, sig: Any, cres: Any) -> None:
        data = cast(Any, serialize).dumps((sig, cres._reduce()))
        for path in compiled.files_to_write(self._name):
            with suppress(OSError):
                path.parent.mkdir(parents=True, exist_ok=True)
                (partial := path.with_suffix(f".{os.getpid()}")).write_bytes(data)
                partial.replace(path)  # so that no other process reads half a file
                return


def _bit_count(operation: Callable[[Any, Any], Any]) -> Callable[[int], int]:
    def typer(_context: Any, mask: Any) -> Any:
        return numba.int64(numba.int64), lambda _c, builder, _s, args: operation(builder, args[0])

    return cast(Callable[[int], int], intrinsic(typer))


# Numba compiles a function once more for each literal that it is given. `variable(0)` is not a literal.
variable = cast(Callable[[int], int], numba.int64)

count = _bit_count(lambda builder, mask: builder.ctpop(mask))
lowest = _bit_count(lambda builder, mask: builder.cttz(mask, cgutils.false_bit))
highest = _bit_count(lambda builder, mask: builder.sub(mask.type(63), builder.ctlz(mask, cgutils.false_bit)))
