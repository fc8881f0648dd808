"""`greedy` or `random` as a user would write it for stdio, with the standard library only."""

import json
import random
import sys


def worth(card):
    return 1 + 2 * (card[1] == "D") + 3 * (card[0] == "7") + 10 * (card == "7D")


def greedy(turn):
    def gain(move):
        card, *captures = move.replace("x", "+").split("+")
        if not captures:
            return -worth(card)
        return worth(card) + sum(map(worth, captures)) + 12 * (len(captures) == len(turn["table"]))

    return max(turn["legal_moves"], key=gain)


choose = {"greedy": greedy, "random": lambda turn: random.choice(turn["legal_moves"])}[sys.argv[1]]
for line in sys.stdin:
    turn = json.loads(line)
    if turn.get("legal_moves"):
        print(choose(turn), flush=True)
