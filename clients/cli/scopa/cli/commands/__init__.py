"""The flags and help of each command.

These modules import only Typer and the standard library at the top, and the rest inside the command,
so that `scopa --help` is quick.
"""
