"""How much a sandboxed bot may use."""

from dataclasses import dataclass

MIB = 1 << 20


@dataclass(frozen=True)
class Limits:
    memory: int = 512 * MIB  # bytes in all its processes and its scratch folder
    processes: int = 64  # each thread counts as one
    scratch: int = 64 * MIB  # bytes in /tmp
    output: int = 16 * MIB  # bytes printed in one turn, or by a build

    @property
    def too_much_memory(self) -> str:
        return over_limit(self.memory, "memory")

    @property
    def too_many_processes(self) -> str:
        return f"went over its limit of {self.processes} processes and threads"

    @property
    def too_much_scratch(self) -> str:
        return over_limit(self.scratch, "scratch space")


BUILD_LIMITS = Limits(memory=2048 * MIB, processes=512, scratch=512 * MIB)


def over_limit(size: float, what: str) -> str:
    return f"went over its limit of {size / MIB:g} MiB of {what}"
