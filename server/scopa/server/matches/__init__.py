"""Matches: a log of commands each, and everything that follows from it."""
