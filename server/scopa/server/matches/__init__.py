"""Matches: each one's log, and its state, events and views."""
