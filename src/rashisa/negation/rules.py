"""The rule detector of negation cues. The rules themselves are in cue_rules.yaml."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate
from pathlib import Path

from rashisa.files.documents import read_yaml
from rashisa.negation.cues import Cue, as_cues
from rashisa.text.morphology import Morpheme, analyse


def _slot(slot: str) -> str:
    lemmas = "|".join(map(re.escape, slot.removesuffix("?").split("|")))
    return f"(?: (?:{lemmas})(?= )){'?' * slot.endswith('?')}"


@dataclass(frozen=True)
class Rules:
    cues: dict[str, list[str]]
    spellings: list[str]
    exceptions: dict[str, list[str]]
    written_exceptions: list[str]

    @cached_property
    def any_spelling(self) -> re.Pattern[str]:
        return re.compile("|".join(map(re.escape, self.spellings)))

    @cached_property
    def lemma_patterns(self) -> list[re.Pattern[str]]:
        """Each matches in a sentence's lemmas, written with a space before and after each."""
        expressions = (text for group in self.exceptions.values() for text in group)
        return [re.compile("".join(map(_slot, text.split()))) for text in expressions]


def read_rules(path: Path) -> Rules:
    return read_yaml(path, Rules)


@cache
def _shipped_rules() -> Rules:
    return read_rules(Path(__file__).with_name("cue_rules.yaml"))


def _excepted(sentence: str, morphemes: list[Morpheme], rules: Rules) -> Iterator[int]:
    """Where each morpheme inside a fixed expression starts."""
    lemmas = "".join(f" {morpheme.lemma}" for morpheme in morphemes) + " "
    places = accumulate((len(morpheme.lemma) + 1 for morpheme in morphemes), initial=0)
    start_at = dict(zip(places, (morpheme.start for morpheme in morphemes), strict=False))
    for pattern in rules.lemma_patterns:
        for found in pattern.finditer(lemmas):
            yield from (start_at[at] for at in range(*found.span()) if at in start_at)
    for written in rules.written_exceptions:
        for found in re.finditer(written, sentence):
            yield from range(*found.span())


def find_cues(sentence: str, rules: Rules | None = None) -> list[Cue]:
    """The negation cues of one sentence, with offsets into it."""
    rules = rules or _shipped_rules()
    if not rules.any_spelling.search(sentence):
        return []
    morphemes = analyse(sentence)
    found = [m for m in morphemes if m.lemma in rules.cues.get(m.pos[0], ())]
    if not found:
        return []
    excepted = set(_excepted(sentence, morphemes, rules))
    return as_cues([m for m in found if m.start not in excepted], morphemes)
