"""`scopa bot`."""

from typing import Annotated

import typer

from scopa.cli.commands.options import Name, Remote, Server, TlsCa, TlsCert, TlsKey, Token, UseTls


def bot(
    strategy: Annotated[
        str, typer.Option(metavar="NAME", help="random, greedy, hard, expert, or your own as file.py:Class.")
    ] = "greedy",
    server: Server = None,
    name: Name = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="Makes the strategy's choices repeatable.")
    ] = None,
    queue: Annotated[
        list[str] | None,
        typer.Option(metavar="PRESET", help="Also queue for opponents under these rules, match after match."),
    ] = None,
    token: Token = None,
    tls: UseTls = False,
    tls_ca: TlsCa = None,
    tls_cert: TlsCert = None,
    tls_key: TlsKey = None,
) -> None:
    """Run a bot that accepts every challenge, until it is stopped.

    Without --name or a token, it is named after its strategy.
    """
    from scopa.cli.bot import serve_bot

    serve_bot(Remote(server, token, tls, tls_ca, tls_cert, tls_key), name, strategy, seed, queue or [])
