"""The text of the HTML that Word saves and ЦБД serves."""

import re
from collections.abc import Callable

from selectolax.lexbor import LexborHTMLParser, LexborNode

from search.sources.paragraphs import Paragraphs

_UNSEEN = {"head", "title", "script", "style", "noscript", "template", "xml", "svg", "iframe", "del"}
_BLOCKS = {
    *("p", "div", "h1", "h2", "h3", "h4", "h5", "h6", "li", "ul", "ol", "dl", "dt", "dd", "hr", "pre"),
    *("table", "caption", "blockquote", "center", "address", "section", "article", "main"),
    *("header", "footer", "nav", "aside"),
}
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_RAISED = re.compile(r"vertical-align\s*:\s*super|mso-text-raise\s*:\s*[1-9]", re.IGNORECASE)


def text(html: str) -> str:
    """The markup is already text, so its charset tag, which in ЦБД is false, has no say."""
    page = LexborHTMLParser(html)
    # A page saved from the site has its menus around the sections that Word wrote.
    sections = page.css('div[class^="WordSection"]:not(div[class^="WordSection"] div)')
    paragraphs = Paragraphs()
    for root in sections or page.css("body"):
        _walk(root, paragraphs)
    return paragraphs.text()


def _walk(root: LexborNode, paragraphs: Paragraphs) -> None:
    # No recursion: tags that were left open nest as deep as the act is long.
    waiting: list[tuple[LexborNode, bool, bool] | Callable[[], None]] = [(root, False, False)]
    while waiting:
        step = waiting.pop()
        if callable(step):
            step()
            continue
        node, raised, preformatted = step
        if node.is_text_node:
            run = node.text_content or ""
            first, *others = run.split("\n") if preformatted else [run]
            paragraphs.add(first, raised=raised)
            for line in others:
                paragraphs.break_line()
                paragraphs.add(line, raised=raised)
            continue
        if not node.is_element_node or node.tag in _UNSEEN:
            continue
        style = node.attributes.get("style") or ""
        if _HIDDEN.search(style):
            continue
        if node.tag == "br":
            paragraphs.break_line()
        elif node.tag == "tr":
            paragraphs.open_row()
            waiting.append(paragraphs.close_row)
        elif node.tag in ("td", "th"):
            waiting.append(paragraphs.end_cell)
        elif node.tag in _BLOCKS:
            paragraphs.end_paragraph()
            waiting.append(paragraphs.end_paragraph)
        raised = raised or node.tag == "sup" or bool(_RAISED.search(style))
        children = list(node.iter(include_text=True))
        waiting += [(child, raised, preformatted or node.tag == "pre") for child in reversed(children)]
