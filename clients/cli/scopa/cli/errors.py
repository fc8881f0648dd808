"""The error that ends a command."""


class CommandError(Exception):
    """Ends the command with this message on stderr and no traceback."""

    def __init__(self, message: str, exit_code: int = 1) -> None:
        super().__init__(message)
        self.exit_code = exit_code
