"""The game in a terminal: `scopa play`, `watch`, `replay`, `rules`, `matches` and `export`.

A `ViewerState` is built from a match's events. `board` and `sheet` turn it into lines of text, and `Terminal`
shows the lines. None of them uses the network, so a live match and a record look the same.
"""
