"""`scopa ladder` and `scopa leaderboard`.

The server schedules and rates, `scopa.bot.hosting` runs the bots, and `scopa.bot.report` words the results.
This package joins them, and keeps what `--resume` needs.
"""
