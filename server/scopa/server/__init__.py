"""The game service. `scopa serve` runs it; nothing in this package is public Python API."""
