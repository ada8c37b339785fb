"""The one normal form of text, and how two spellings of a label are compared."""

import unicodedata
from typing import Final

FORM: Final = "NFC"
"""A Mac or a PDF can give が as か and a separate voicing mark. This form joins them again."""


def composed(text: str) -> str:
    return unicodedata.normalize(FORM, text)


def plain(name: str | None) -> str:
    """A header or a label, without what differs by how it was typed."""
    return unicodedata.normalize("NFKC", name or "").strip().casefold()


def squeezed(text: str) -> str:
    return "".join(plain(text).split())
