"""`scopa ladder`, `scopa standings` and `scopa leaderboard`.

A ladder takes one of two paths, with the same schedule, fault rules and ratings from `scopa.server.ladders`.
In `served_run.py` a server applies them, and `scopa.bot.hosting` runs the bots. In `private_run.py` this
process applies them, and the workers of `scopa.cli.referee` play the matches. `scopa.bot.report` words the
results of both.
"""
