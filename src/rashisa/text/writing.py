"""Plain text: where its sentences end, and how two spellings are compared."""

import re
import unicodedata

SENTENCE = re.compile(r"[^。]*。|[^。]+")


def squeezed(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())
