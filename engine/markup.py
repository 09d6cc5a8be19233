"""The readable text of HTML."""

from typing import NamedTuple

_NOT_CONTENT = (
    "script, style, noscript, template, svg, iframe, select, button, nav, body > header, "
    "body > footer, [hidden], [role=navigation], [role=banner], [role=contentinfo]"
)
_BLOCKS = (
    "address, article, aside, blockquote, br, caption, dd, details, div, dt, figcaption, footer, "
    "form, h1, h2, h3, h4, h5, h6, header, hr, li, main, p, pre, section, summary, td, th"
)
_BREAK = "\u2029"  # PARAGRAPH SEPARATOR


class Page(NamedTuple):
    title: str
    text: str


def read_page(html: str, title: str = "") -> Page:
    """A page's title (as given, else its own, else its first heading) and its paragraphs."""
    from selectolax.lexbor import LexborHTMLParser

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
