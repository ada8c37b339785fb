"""Unicode normalisation of text, and of labels that are to be compared."""

import unicodedata
from typing import Final

FORM: Final = "NFC"
"""A Mac or a PDF can give が as か and a separate voicing mark. This form joins them again."""


def composed(text: str) -> str:
    return unicodedata.normalize(FORM, text)


def plain(name: str | None) -> str:
    """Normalise a header or a label, ignoring width, letter case and surrounding spaces."""
    return unicodedata.normalize("NFKC", name or "").strip().casefold()


def squeezed(text: str) -> str:
    return "".join(plain(text).split())
