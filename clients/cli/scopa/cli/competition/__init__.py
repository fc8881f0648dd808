"""A competition: a ladder that a file describes, whose bots are built and tried first, and whose results are
kept from run to run. docs/competitions.md is its manual.
"""
