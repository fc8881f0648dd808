"""Plays the matches of a private ladder without a server, in workers that each referee one at a time.

A worker calls trusted Python bots directly, and talks to all others over pipes. `workers.py` is the parent's
handle on a worker, and `worker.py` is the worker's program.
"""
