"""Where in a sentence each correction lies."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import count, pairwise
from typing import NamedTuple

from rashisa.files.normal_form import composed
from rashisa.text.morphology import analyse

KANJI = re.compile(r"[々〆〇\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f]")
MOST_DIFFS = 8
MOST_TRIES = 20_000
"""A real row needs only a few tries. A text that repeats one character could need billions."""


class Correction(NamedTuple):
    """The text on both sides comes from the corrected sentence, so it holds no other error."""

    left: str
    misuse: str
    correct: str
    right: str


def locate(before: str, after: str, diffs: Sequence[tuple[str, str]]) -> list[Correction] | None:
    """Place each (old, new) where replacing them all turns `before` into `after`.

    JWTD gives no offsets, and `old` can occur several times. None if no placement works.
    """
    dead_ends: set[tuple[int, frozenset[int]]] = set()
    tries = count()

    def place(old_at: int, new_at: int, left: frozenset[int]) -> dict[int, int] | None:
        if not left:
            return {} if before[old_at:] == after[new_at:] else None
        if (old_at, left) in dead_ends:
            return None
        for index in sorted(left):
            old, new = diffs[index]
            found = before.find(old, old_at)
            while found >= 0 and after.startswith(before[old_at:found], new_at):
                if next(tries) > MOST_TRIES:
                    return None
                start = new_at + found - old_at
                if after.startswith(new, start):
                    rest = place(found + len(old), start + len(new), left - {index})
                    if rest is not None:
                        return rest | {index: start}
                found = before.find(old, found + 1)
        dead_ends.add((old_at, left))
        return None

    starts = place(0, 0, frozenset(range(len(diffs)))) if len(diffs) <= MOST_DIFFS else None
    if starts is None:
        return None
    return [
        Correction(after[: starts[index]], old, new, after[starts[index] + len(new) :])
        for index, (old, new) in enumerate(diffs)
    ]


def _pieces(text: str) -> list[str]:
    """Morphemes, and the spaces between them."""
    cuts = sorted({0, len(text), *(cut for m in analyse(text) for cut in (m.start, m.end))})
    return [text[start:end] for start, end in pairwise(cuts)]


def derive(before: str, after: str) -> list[Correction]:
    """The corrections of a pair that comes without diffs, widened to whole morphemes."""
    old, new = _pieces(before), _pieces(after)
    matcher = SequenceMatcher(None, [*map(composed, old)], [*map(composed, new)], autojunk=False)
    return [
        Correction("".join(new[:c]), "".join(old[a:b]), "".join(new[c:d]), "".join(new[d:]))
        for kind, a, b, c, d in matcher.get_opcodes()
        if kind != "equal" and composed("".join(old[a:b])) != composed("".join(new[c:d]))
    ]


def is_kanji_conversion(correction: Correction) -> bool:
    """For derived corrections, which have no category: a kanji was exchanged for another."""
    old, new = (
        set(KANJI.findall(composed(form))) for form in (correction.misuse, correction.correct)
    )
    return bool(old - new and new - old)
