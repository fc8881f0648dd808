"""The system call filter of a sandbox, as the BPF program that bubblewrap loads."""

import errno
import platform
import struct

# By machine: its AUDIT_ARCH value, and the place of its number in the pairs below.
MACHINES = {"x86_64": (0xC000003E, 0), "aarch64": (0xC00000B7, 1)}

# With these a bot could leave the process group that is stopped between its turns, or leave its core. They
# report success and do nothing, because ordinary tools call them and give up on an error.
_IGNORED = {"setpgid": (109, 154), "setsid": (112, 157), "sched_setaffinity": (203, 122)}
# No bot needs these, and they reach other processes or large parts of the kernel.
_REFUSED = {
    "ptrace": (101, 117),
    "process_vm_writev": (311, 271),
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "perf_event_open": (298, 241),
    "bpf": (321, 280),
    "userfaultfd": (323, 282),
    "io_uring_setup": (425, 425),
}
# These hold memory that belongs to no process, so that only a cgroup counts it.
_UNCOUNTED_MEMORY = {
    "shmget": (29, 194),
    "semget": (64, 190),
    "msgget": (68, 186),
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
}
_SOCKET, _AF_VSOCK = (41, 198), 40  # a virtual machine's sockets to its host ignore network namespaces

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_NUMBER, _ARCHITECTURE, _FIRST_ARGUMENT = 0, 4, 16  # offsets in struct seccomp_data
_ALLOW, _ERRNO = 0x7FFF0000, 0x00050000
_FIRST_X32_CALL = 0x40000000


def system_call_filter(has_memory_cgroup: bool) -> bytes:
    architecture, column = MACHINES[platform.machine()]
    refused = _REFUSED if has_memory_cgroup else _REFUSED | _UNCOUNTED_MEMORY
    refuse = _instruction(_RETURN, _ERRNO | errno.ENOSYS)
    program = [
        _instruction(_LOAD, _ARCHITECTURE),
        _instruction(_IF_EQUAL, architecture, skip_if_true=1),
        refuse,
        _instruction(_LOAD, _NUMBER),
        _instruction(_IF_AT_LEAST, _FIRST_X32_CALL, skip_if_false=1),
        refuse,
    ]
    for calls, result in ((_IGNORED, _instruction(_RETURN, _ERRNO)), (refused, refuse)):
        for numbers in calls.values():
            program += [_instruction(_IF_EQUAL, numbers[column], skip_if_false=1), result]
    program += [
        _instruction(_IF_EQUAL, _SOCKET[column], skip_if_false=3),
        _instruction(_LOAD, _FIRST_ARGUMENT),
        _instruction(_IF_EQUAL, _AF_VSOCK, skip_if_false=1),
        refuse,
        _instruction(_RETURN, _ALLOW),
    ]
    return b"".join(program)


def _instruction(code: int, value: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, skip_if_true, skip_if_false, value)
