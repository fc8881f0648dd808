"""Compiles the expert's search, so that no player or bot has to wait for that later."""

import argparse
import os
import sys

from scopa.bot.compiled import PORTABLE_CPU, is_compiled
from scopa.bot.expert import warm_up

parser = argparse.ArgumentParser("python -m scopa.bot.expert", description=__doc__)
parser.add_argument("--portable", action="store_true", help="for other machines too, as in an image")
if parser.parse_args().portable:  # Numba has read these variables already, so start again with them
    variables = {"NUMBA_CPU_NAME": PORTABLE_CPU, "NUMBA_CPU_FEATURES": ""}
    os.execve(sys.executable, [sys.executable, "-m", "scopa.bot.expert"], os.environ | variables)
if not is_compiled():
    print("Compiling the expert. This takes about 20 seconds, once.", file=sys.stderr)
    warm_up()
if not is_compiled():
    sys.exit("The compiled expert could not be saved: set NUMBA_CACHE_DIR to a folder that can be written to")
print("The expert is compiled.", file=sys.stderr)
