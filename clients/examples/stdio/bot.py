"""Plays the move that takes the most cards: scopa ladder "stdio:python3 bot.py" greedy"""

import json
import sys

for line in sys.stdin:
    turn = json.loads(line)
    if turn["legal_moves"]:
        print(max(turn["legal_moves"], key=len), flush=True)
