"""Read a generated classification. Apart from the prompts, so that a change costs no GPU time."""

import re

from rashisa.misuse.prompts import COGNITIVE, KEYSTROKE

RESULT = re.compile(rf"^[ *#]*Result[ *:：]*({COGNITIVE}|{KEYSTROKE})[ *.。\r]*$", re.M | re.I)


def read_label(reply: str) -> bool | None:
    """Whether the reply's first `Result:` line says cognitive. None if it has no such line."""
    found = RESULT.search(reply)
    return found[1].lower() == COGNITIVE.lower() if found else None
