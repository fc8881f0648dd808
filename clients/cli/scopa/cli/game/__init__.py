"""The game in a terminal: `scopa play`, `watch`, `replay`, `rules`, `matches` and `export`.

A `ViewerState` is what a viewer knows, folded from events. `board` and `sheet` turn one into lines, and `Terminal`
shows them. Those know no network, so a live match and a record look the same.
"""
