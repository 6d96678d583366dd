"""Building HTML so that a plain string is always text."""

import base64
import html
from collections.abc import Iterable
from typing import TypeAlias


class Markup(str):
    """HTML that has been escaped already."""


Content: TypeAlias = str | Iterable["Content"] | None

_VOID = ("img", "meta", "br")


def markup(content: Content) -> Markup:
    if isinstance(content, Markup):
        return content
    if isinstance(content, str):
        # A lone surrogate, which JSON can hold, has no UTF-8.
        return Markup(html.escape(content.encode(errors="backslashreplace").decode()))
    return Markup("".join(map(markup, content or ())))


def tag(spec: str, /, *content: Content, **attributes: str | None) -> Markup:
    """`tag("td.number.faint", "7")`: the name, then any classes."""
    name, *classes = spec.split(".")
    pairs = {"class": " ".join(classes) or None} | attributes
    shown = "".join(f' {key}="{markup(x)}"' for key, x in pairs.items() if x is not None)
    return Markup(f"<{name}{shown}>" + ("" if name in _VOID else f"{markup(content)}</{name}>"))


def table(spec: str, headings: Iterable[Content], rows: Iterable[Content]) -> Markup:
    """Each row is its cells, as tags. It scrolls where the window is too narrow."""
    head = tag("thead", tag("tr", (tag("th", heading, scope="col") for heading in headings)))
    body = tag("tbody", (tag("tr", row) for row in rows))
    return tag("div.scroll", tag(f"table.{spec}", head, body))


def image(svg: bytes, description: str) -> Markup:
    """As an <img>, a drawing can run no script, and its ids meet no other's."""
    source = f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"
    return tag("img", src=source, alt=description)
