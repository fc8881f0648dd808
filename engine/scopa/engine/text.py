"""Makes other people's text safe to show. The server and every client use this one filter."""


def printable(text: str, substitute: str = " ") -> str:
    """`text` with `substitute` for each line break, control character and other unprintable character."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else substitute for each in text)


def one_line(text: str) -> str:
    """`text` made printable, with single spaces between its words."""
    return " ".join(printable(text).split())
