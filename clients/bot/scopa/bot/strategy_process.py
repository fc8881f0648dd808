"""Plays a Python strategy as a stdio bot: `python -m scopa.bot.strategy_process file.py:Class`."""

import os
import sys

from scopa.bot.choosing import Chooser, StrategyFailure
from scopa.bot.loading import StrategyError, load_strategy
from scopa.bot.turn_line import decode_turn


def main(spec: str) -> None:
    # The protocol moves to other descriptors, so that the strategy's print() and input() cannot disturb it.
    turns, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    seed = os.environ.get("SCOPA_BOT_SEED")
    try:
        new_strategy = load_strategy(spec, int(seed) if seed else None)
    except StrategyError as error:
        sys.exit(f"scopa: {error}")
    chooser = Chooser(new_strategy)
    for line in turns:
        view, new_match = decode_turn(line)
        if new_match:
            chooser = Chooser(new_strategy)
        choice = chooser.choose(view)
        if isinstance(choice, StrategyFailure):
            print(choice.trace or choice.summary, file=sys.stderr)
            answers.write(f"resign {choice.resignation(view)}\n".encode())
        else:
            answers.write(f"{choice}\n".encode())


if __name__ == "__main__":
    main(sys.argv[1])
