"""The expert of the last release, as a strategy. It runs in its own process, on that release's engine."""

import json
import subprocess
import tempfile
from pathlib import Path

from scopa.engine import Move
from tests.upgrade.release import Release

# It answers each line, a view of a preset in JSON, with a move.
_PLAYER = """
import json, sys
from scopa.bot.expert import Expert
from scopa.engine import PRESETS, Card, Move, View

def cards(names):
    return tuple(map(Card, names))

expert = Expert(int(sys.argv[1]))
for line in sys.stdin:
    fields = json.loads(line)
    fields |= {name: tuple(fields[name]) for name in ("hand_sizes", "sweeps", "totals")}
    fields |= {name: cards(fields[name]) for name in ("hand", "table")}
    fields |= {name: tuple(map(Move.parse, fields[name])) for name in ("plays", "legal_moves")}
    fields |= {"rules": PRESETS[fields["rules"]], "piles": tuple(map(cards, fields["piles"]))}
    print(expert.choose(View(**fields)).notation, flush=True)
"""
_NUMBERS = (
    "seat",
    "deal_number",
    "turn",
    "dealer",
    "to_move",
    "hand_sizes",
    "stock_size",
    "sweeps",
    "totals",
)


class ReleasedExpert:
    """It starts at its first choice, and ends when this process does."""

    def __init__(self, seed):
        self._seed, self._process = seed, None

    def choose(self, view):
        if len(view.legal_moves) == 1:
            return view.legal_moves[0]
        if self._process is None:
            self._directory = tempfile.TemporaryDirectory()
            command = [Release(Path(self._directory.name)).python, "-I", "-c", _PLAYER, str(self._seed)]
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
            )
        fields = {name: getattr(view, name) for name in _NUMBERS}
        fields |= {name: list(map(str, getattr(view, name))) for name in ("hand", "table")}
        fields |= {name: [move.notation for move in getattr(view, name)] for name in ("plays", "legal_moves")}
        fields |= {"rules": view.rules.preset, "piles": [list(map(str, pile)) for pile in view.piles]}
        print(json.dumps(fields), file=self._process.stdin, flush=True)
        return Move.parse(self._process.stdout.readline().strip())
