"""What counts as the next sentence. A model's text and the author's are cut by the same rule."""

import re

FULL_STOP = "。"
LONGEST_SENTENCE = 80
"""In characters. A limit in tokens would cut a model with small tokens sooner than the author."""
_FIRST = re.compile(rf"\s*([^{FULL_STOP}\n]{{0,{LONGEST_SENTENCE}}}{FULL_STOP}?)")


def first_sentence(text: str) -> str:
    """Up to the first full stop, the end of the line or the limit, whichever comes first."""
    return str(_FIRST.findall(text)[0])[:LONGEST_SENTENCE].strip()


def holds_a_sentence(text: str) -> bool:
    """Whether more text could no longer change `first_sentence`."""
    text = text.lstrip()
    return FULL_STOP in text or "\n" in text or len(text) > LONGEST_SENTENCE
