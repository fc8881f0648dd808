"""Ladders: their schedules, fault rules and ratings."""
