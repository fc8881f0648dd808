"""The flags and help of each command.

These modules import only Typer, the standard library and a few light modules at the top, and the rest inside
the command, so that `scopa --help` is quick.
"""
