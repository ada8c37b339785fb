"""The categorical representation: a distribution written out as percentages."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

LINE = re.compile(r"\s*(.+?)\s*:\s*([0-9]{1,3}(?:\.[0-9]+)?)\s*%\s*")


def write(options: Sequence[str], shares: Sequence[float]) -> str:
    """Whole percentages that sum to 100, by largest remainders."""
    exact = 100 * np.array(shares) / sum(shares)
    whole = np.floor(exact).astype(int)
    whole[np.argsort(whole - exact, kind="stable")[: 100 - whole.sum()]] += 1
    return "\n".join(f"{option}: {share}%" for option, share in zip(options, whole, strict=True))


def read(options: Sequence[str], text: str) -> list[float] | None:
    """Shares that sum to 1. A missing option has none. None where the text is anything else."""
    names = [unicodedata.normalize("NFKC", option) for option in options]
    shares: dict[str, float] = {}
    for line in filter(str.strip, unicodedata.normalize("NFKC", text).splitlines()):
        found = LINE.fullmatch(line)
        if not found or found[1] not in names or found[1] in shares:
            return None
        shares[found[1]] = float(found[2])
    total = sum(shares.values())
    return [shares.get(name, 0) / total for name in names] if total else None
