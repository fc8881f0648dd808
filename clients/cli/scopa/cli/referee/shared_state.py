"""The memory in which a worker shows its parent what it is doing.

A bot that runs inside a worker can hang it or end it at any moment. The parent then reads here whose turn
it was, and the moves so far. Writing takes no system call, so a worker can afford it for each move.
"""

import mmap

from scopa.server.ladders.state import Thinking

SIZE = 1 << 20  # bytes; the longest match needs under a tenth of this

# Places in `SharedState.numbers`. MOVES, SECONDS and LONGEST are followed by the same figure for side 1.
DEADLINE = 0  # on time.monotonic(), by which a bot must have loaded or moved; 0 while no bot has control
LOADING = 1  # 1 while that bot is being loaded
MOVES, SECONDS, LONGEST = 2, 4, 6
_HEADER = 8 * 8  # bytes; the text of the moves follows, and ends at the first zero byte


class SharedState:
    def __init__(self, descriptor: int) -> None:
        self._memory = mmap.mmap(descriptor, SIZE)
        self._memory.seek(_HEADER)
        self.numbers = memoryview(self._memory)[:_HEADER].cast("d")
        self.write_move = self._memory.write

    def clear(self) -> None:
        used = self._memory.tell()
        self._memory[:used] = bytes(used)
        self._memory.seek(_HEADER)

    def moves(self) -> str:
        return self._memory[_HEADER : self._memory.find(b"\0", _HEADER)].decode().rstrip()

    def thinking(self) -> tuple[Thinking, ...]:
        numbers = self.numbers
        return tuple(
            Thinking(int(numbers[MOVES + side]), numbers[SECONDS + side], numbers[LONGEST + side])
            for side in (0, 1)
        )
