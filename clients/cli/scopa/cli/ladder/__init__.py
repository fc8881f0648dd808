"""`scopa ladder` and `scopa leaderboard`. The server runs the ladder; this hosts bots and shows results."""
