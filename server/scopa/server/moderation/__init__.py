"""Suspending and deleting players."""
