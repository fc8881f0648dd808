"""Descriptors of processes. Unlike a process id, one never comes to mean another process.

These are `os.pidfd_open` and `signal.pidfd_send_signal`, which some builds of Python lack, such as
conda-forge's, because they were compiled for an older Linux.
"""

import ctypes
import os
from functools import cache

_SEND_SIGNAL, _OPEN = 424, 434  # the numbers of the system calls, on x86-64 and ARM64 alike


def pidfd_open(pid: int) -> int:
    return _system_call(_OPEN, pid, 0)


def pidfd_send_signal(pidfd: int, number: int) -> None:
    _system_call(_SEND_SIGNAL, pidfd, number, 0, 0)


def _system_call(*arguments: int) -> int:
    result: int = _libc().syscall(*map(ctypes.c_long, arguments))
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)
