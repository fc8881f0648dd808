"""Where the expert's compiled code is kept, and whether it is there. This does not import Numba."""

import hashlib
import importlib.metadata
import importlib.util
import os
import platform
import sysconfig
from contextlib import suppress
from pathlib import Path

NEED_NUMBA = (
    "need Numba, which is not installed. In the Scopa checkout, run make install, or "
    "pip install -e '.[expert]'. "
    "There is no Numba for Intel Macs, or for a Python that has only just come out"
)
# The processor that an image's code is compiled for, since the image may run on any machine.
PORTABLE_CPU = "x86-64-v3" if platform.machine().lower() in ("x86_64", "amd64") else "generic"

_X86_64_V3 = ("avx", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe", "xsave")
_SOURCES = Path(__file__).with_name("expert")
# The kernels that Python calls in a decision.
_FOR_PLAYING = ("review", "review_suspicion", "review_searchers", "evaluate_moves")


def has_numba() -> bool:
    return importlib.util.find_spec("numba") is not None


def is_compiled() -> bool:
    """Whether the expert can start without compiling. It needs Numba."""
    return all(any(map(os.path.exists, files_to_read(name))) for name in _FOR_PLAYING)


def files_to_write(kernel: str) -> list[Path]:
    """Where to keep a kernel that this process compiles, in order of preference."""
    return _files(kernel, _cpus()[:1])


def files_to_read(kernel: str) -> list[Path]:
    """Where there may be code for a kernel that this processor can run, the fastest code first."""
    return _files(kernel, _cpus())


def _cpus() -> list[str]:
    """The processor that Numba compiles for, and then the portable one if this machine can run its code."""
    import llvmlite.binding as llvm

    features = llvm.get_host_cpu_features()
    own = os.environ.get("NUMBA_CPU_NAME", llvm.get_host_cpu_name())
    own += os.environ.get("NUMBA_CPU_FEATURES", features.flatten())
    portable = PORTABLE_CPU == "generic" or all(map(features.get, _X86_64_V3))
    return [own, PORTABLE_CPU] if portable else [own]


def _files(kernel: str, cpus: list[str]) -> list[Path]:
    """A file's name has a digest of all that its code depends on, so no file is ever out of date."""
    sources = (path.read_bytes() for path in sorted(_SOURCES.glob("*.py")))
    code = b"".join(text for text in sources if b"@kernel" in text or b"intrinsic" in text)
    versions = [importlib.metadata.version(name) for name in ("numba", "numpy")]
    code += f"{versions} {sysconfig.get_config_var('EXT_SUFFIX')}".encode()
    names = [f"{kernel}-{hashlib.sha256(code + cpu.encode()).hexdigest()[:16]}.kernel" for cpu in cpus]
    return [folder / name for name in names for folder in _folders()]


def _folders() -> list[Path]:
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    folders = [*([Path(chosen)] if chosen else []), _SOURCES / "__pycache__"]
    with suppress(RuntimeError):  # a container's user may have no home
        folders.append(Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "scopa"))
    return folders
