"""The process that `forking.py` starts: it imports Scopa, and forks a `scopa` command at each request."""

import gc
import importlib
import json
import os
import socket
import sys

from scopa.cli import main

# What most commands import. Numba and OpenTelemetry are left out: they read variables and start threads.
MODULES = (
    "scopa.cli.app",
    "scopa.cli.bot",
    "scopa.cli.check.session",
    "scopa.cli.competition.running",
    "scopa.cli.game.local_play",
    "scopa.cli.game.matches",
    "scopa.cli.game.remote_play",
    "scopa.cli.game.replay",
    "scopa.cli.ladder.runner",
    "scopa.cli.service",
    "scopa.server.players.identity_provider",
    "scopa.server.store.postgres",
    "scopa.server.store.sqlite",
    "scopa.server.transport.http.port",
    "uvloop",
)


def fork_at_each_request(connection):
    """Returns only in a new process, with its request and its three streams."""
    while True:
        connection.send(b"ready")
        request, streams, *_ = socket.recv_fds(connection, 1 << 20, 3)
        if not request:
            os._exit(0)
        if not (parent := os.fork()):
            if not (command := os.fork()):
                return json.loads(request), streams
            connection.send(str(command).encode())
            os._exit(0)  # which hands the command over to the test
        for stream in streams:
            os.close(stream)
        os.waitpid(parent, 0)


def take_over(request, streams):
    for own, stream in enumerate(streams):
        os.dup2(stream, own)
        os.close(stream)
    sys.stdout.reconfigure(line_buffering=sys.stdout.isatty())
    os.chdir(request["cwd"])
    os.environ.clear()
    os.environ.update(request["env"])
    sys.argv = request["argv"]


if __name__ == "__main__":
    for name in MODULES:
        importlib.import_module(name)
    gc.freeze()  # or the first collection in each fork would copy every page
    with socket.socket(fileno=int(sys.argv[1])) as connection:
        take_over(*fork_at_each_request(connection))
    main()
