"""Ladders: who plays whom, what counts, and what the results say."""
