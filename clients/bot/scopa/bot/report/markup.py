"""Builds HTML in which every string is text, unless it was made here."""

from collections.abc import Iterable, Sequence
from html import escape


class Html(str):
    """Markup. Any other string is escaped on its way into the page."""


def join(*parts: str) -> Html:
    return Html("".join(part if isinstance(part, Html) else escape(part) for part in parts))


def tag(name: str, *children: str, **attributes: object) -> Html:
    """`class_` stands for class and `aria_label` for aria-label. An attribute that is None is left out."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(str(value))}"'
        for key, value in attributes.items()
        if value is not None
    )
    return Html(f"<{name}{written}>{join(*children)}</{name}>")


def remark(*text: str) -> Html:
    return tag("p", *text, class_="remark")


def table(headings: Sequence[str], rows: Iterable[Sequence[str]], kind: str) -> Html:
    """A narrow screen shows each row as a block, so each cell also carries its heading."""

    def row(name: str, *cells: str) -> Html:
        labelled = zip(headings[1:], cells, strict=True)
        return tag(
            "tr",
            tag("th", name, scope="row"),
            *(tag("td", cell, data_label=label) for label, cell in labelled),
        )

    head = tag("thead", tag("tr", *(tag("th", heading, scope="col") for heading in headings)))
    return tag("table", head, tag("tbody", *(row(*each) for each in rows)), class_=f"figures {kind}")


def folded_list(items: Sequence[str], shown: int, rest: str) -> Html:
    """The first `shown` items, and the others behind a line such as "12 more `rest`"."""
    lines = [tag("li", item) for item in items]
    if len(lines) <= shown + 1:
        return tag("ul", *lines) if lines else Html()
    more = tag("summary", f"{len(lines) - shown:,} more {rest}")
    return join(tag("ul", *lines[:shown]), tag("details", more, tag("ul", *lines[shown:]), class_="more"))


def counted(count: int, singular: str, plural: str = "") -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"
