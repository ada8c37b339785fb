"""Plain text: splitting it into sentences, and removing Markdown from it."""

import re

from markdown_it import MarkdownIt

SENTENCE = re.compile(r"[^。]*。|[^。]+")
# An indented paragraph is more often prose than code.
_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("code")
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")


def without_markup(text: str) -> list[str]:
    """Return the lines of prose. Code blocks are removed, and each table cell becomes a line."""
    lines = []
    for block in _MARKDOWN.parse(text):
        parts = [_TAG.sub("", block.content)] if block.type == "html_block" else []
        for token in block.children or []:
            if token.type in {"text", "code_inline"}:
                parts.append(token.content)
            elif token.type.endswith("break") or token.content.lower().startswith("<br"):
                parts.append("\n")
        # CommonMark does not see emphasis that ends in punctuation, as in **「雨」**は.
        lines += "".join(parts).replace("**", "").split("\n")
    return [line.strip() for line in lines if line.strip()]
