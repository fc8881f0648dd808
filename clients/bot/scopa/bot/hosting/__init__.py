"""Runs bots as child processes, and restarts them. It is no part of the public API.

A `BotProcess` is one bot. The `Supervisor` starts and stops any number of them, as a policy tells it to.
"""
