"""The `scopa` command."""

__all__ = ["main"]


def main() -> None:
    from scopa.cli.app import run

    run()
