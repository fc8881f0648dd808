"""How kernels are compiled and cached, and the bit counts that Numba does not offer."""

import hashlib
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import cgutils
from numba.extending import intrinsic

_F = TypeVar("_F", bound=Callable[..., Any])
_HERE = Path(__file__).parent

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
    directory = _cache_directory()
    config: Any = numba.config
    usual, config.CACHE_DIR = config.CACHE_DIR, str(directory or "")
    try:
        return cast(_F, numba.njit(cache=directory is not None, **_OPTIONS)(function))
    finally:
        config.CACHE_DIR = usual


@cache
def _cache_directory() -> Path | None:
    # Numba notices a change only in a function's own file, so the name holds a digest of every kernel.
    sources = (path.read_bytes() for path in sorted(_HERE.glob("*.py")))
    compiled = b"".join(text for text in sources if b"@kernel" in text or b"intrinsic" in text)
    name = f"kernels-{hashlib.sha256(compiled).hexdigest()[:12]}"
    for root in _cache_roots():
        with suppress(OSError):
            (root / name).mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=root / name).close()
            return root / name
    return None


def _cache_roots() -> Iterator[Path]:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(chosen)
    yield _HERE / "__pycache__"
    with suppress(RuntimeError):  # a container's user may have no home
        yield Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "scopa")


def _bit_count(operation: Callable[[Any, Any], Any]) -> Callable[[int], int]:
    def typer(_context: Any, mask: Any) -> Any:
        return numba.int64(numba.int64), lambda _c, builder, _s, args: operation(builder, args[0])

    return cast(Callable[[int], int], intrinsic(typer))


# Numba compiles a function once more for each literal that it is given. `variable(0)` is not a literal.
variable = cast(Callable[[int], int], numba.int64)

count = _bit_count(lambda builder, mask: builder.ctpop(mask))
lowest = _bit_count(lambda builder, mask: builder.cttz(mask, cgutils.false_bit))
highest = _bit_count(lambda builder, mask: builder.sub(mask.type(63), builder.ctlz(mask, cgutils.false_bit)))
