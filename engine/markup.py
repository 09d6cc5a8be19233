"""The readable text of HTML."""

import re
from itertools import accumulate
from typing import NamedTuple

from keybeam.engine.errors import BadRecord

MAX_NESTING = 2_000

_NOT_CONTENT = (
    "script, style, noscript, template, svg, iframe, select, button, nav, body > header, "
    "body > footer, [hidden], [role=navigation], [role=banner], [role=contentinfo]"
)
_BLOCKS = (
    "address, article, aside, blockquote, br, caption, dd, details, div, dt, figcaption, footer, "
    "form, h1, h2, h3, h4, h5, h6, header, hr, li, main, p, pre, section, summary, td, th"
)
_CONTAINER = re.compile(r"<(/?)(?:div|section|article|blockquote|ul|ol|dl|table)\b", re.IGNORECASE)
_BREAK = "\u2029"  # PARAGRAPH SEPARATOR


class Page(NamedTuple):
    title: str
    text: str


def read_page(html: str, title: str = "") -> Page:
    """A page's title (as given, else its own, else its first heading) and its paragraphs."""
    from selectolax.lexbor import LexborHTMLParser

    # The parser's time grows with the square of the depth.
    if html.count("<") > MAX_NESTING:
        depths = accumulate(-1 if closes else 1 for closes in _CONTAINER.findall(html))
        if max(depths, default=0) > MAX_NESTING:
            raise BadRecord(f"the HTML is nested deeper than the limit of {MAX_NESTING:,} levels")
    tree = LexborHTMLParser(html.encode(errors="replace"))
    heading = tree.css_first("head > title") or tree.css_first("h1")
    if not title and heading:
        title = " ".join(heading.text().split())
    if tree.body is None:
        return Page(title, "")
    # Last first, so that no node is touched once its parent is gone.
    for node in reversed(tree.body.css(_NOT_CONTENT)):
        node.decompose(recursive=False)
    for node in tree.body.css(_BLOCKS):
        node.insert_before(_BREAK)
        node.insert_after(_BREAK)
    paragraphs = (" ".join(block.split()) for block in tree.body.text().split(_BREAK))
    return Page(title, "\n\n".join(filter(None, paragraphs)))
