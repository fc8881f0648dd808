def serve() -> None:
    """Run the game service."""
