"""The rule detector of negation cues. The rules themselves are in cue_rules.yaml."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate
from pathlib import Path

from rashisa.files.documents import read_yaml
from rashisa.negation.cues import PAPERS_KIND, Cue, as_cues
from rashisa.text.morphology import Morpheme, analyse, as_in_dictionary

PLAIN, POLITE = "無い", "有る|御座る ます ず"
CONTRACTED = {("て", "ちゃ"), ("て", "ちゃあ"), ("て", "じゃ"), ("て", "じゃあ")}
"""These are contractions of ては, but UniDic gives them the lemma て."""


def _lemma_pattern(slot: str) -> str:
    lemmas = "|".join(map(re.escape, slot.removesuffix("?").split("|")))
    return f"(?: (?:{lemmas})(?= )){'?' * slot.endswith('?')}"


def _described(morpheme: Morpheme) -> str:
    surface, _, _, lemma, pos, conjugation, form = morpheme
    return f"{surface} {lemma} {pos[0]}-{pos[1]} {conjugation} {form}"


@dataclass(frozen=True)
class InContext:
    """A rule about a morpheme, the morpheme before it, and the text that follows it.

    `word` and `previous` match the start of a morpheme's description, as `_described` writes it.
    """

    word: re.Pattern[str]
    previous: re.Pattern[str] = re.compile("")
    following: re.Pattern[str] = re.compile("")

    def holds(self, sentence: str, morphemes: list[Morpheme], at: int) -> bool:
        return bool(
            self.word.match(_described(morphemes[at]))
            and self.previous.match(_described(morphemes[at - 1]) if at else "")
            and self.following.match(sentence, morphemes[at].end)
        )


@dataclass(frozen=True)
class Rules:
    cues: dict[str, list[str]]
    further_kinds: dict[str, InContext]
    look_alikes: list[InContext]
    spellings: list[str]
    exceptions: dict[str, list[str]]
    written_exceptions: list[str]

    @cached_property
    def any_spelling(self) -> re.Pattern[str]:
        return re.compile("|".join(self.spellings))

    @cached_property
    def lemma_patterns(self) -> list[re.Pattern[str]]:
        """The exceptions, as patterns over a sentence's lemmas with a space around each lemma."""
        listed = [text for group in self.exceptions.values() for text in group]
        expressions = dict.fromkeys([*listed, *(text.replace(PLAIN, POLITE) for text in listed)])
        return [re.compile("".join(map(_lemma_pattern, text.split()))) for text in expressions]

    def kind_of(self, sentence: str, morphemes: list[Morpheme], at: int) -> str | None:
        """Return the kind of cue that a morpheme is, or None if it is not a cue."""
        morpheme, place = morphemes[at], (sentence, morphemes, at)
        if morpheme.lemma in self.cues.get(morpheme.pos[0], ()):
            return None if any(rule.holds(*place) for rule in self.look_alikes) else PAPERS_KIND
        if morpheme.pos[0] not in {"助動詞", "助詞"}:
            return None
        return next((kind for kind, rule in self.further_kinds.items() if rule.holds(*place)), None)


def read_rules(path: Path) -> Rules:
    return read_yaml(path, Rules)


@cache
def _shipped_rules() -> Rules:
    return read_rules(Path(__file__).with_name("cue_rules.yaml"))


def _starts_in_exceptions(sentence: str, morphemes: list[Morpheme], rules: Rules) -> Iterator[int]:
    """Yield the start offset of each morpheme that is inside a fixed expression."""
    each = ["て は" if (m.lemma, m.surface) in CONTRACTED else m.lemma for m in morphemes]
    lemmas = "".join(f" {lemma}" for lemma in each) + " "
    places = accumulate((len(lemma) + 1 for lemma in each), initial=0)
    start_at = dict(zip(places, (morpheme.start for morpheme in morphemes), strict=False))
    for pattern in rules.lemma_patterns:
        for found in pattern.finditer(lemmas):
            yield from (start_at[at] for at in range(*found.span()) if at in start_at)
    for written in rules.written_exceptions:
        for found in re.finditer(written, sentence):
            yield from range(*found.span())


def find_cues(
    sentence: str, rules: Rules | None = None, further_kinds: Collection[str] | None = None
) -> list[Cue]:
    """Return the negation cues of one sentence, with their character offsets.

    It finds the paper's kinds of cue, and also `further_kinds`. By default, those are all kinds.
    """
    rules, (text, places) = rules or _shipped_rules(), as_in_dictionary(sentence)
    if not rules.any_spelling.search(text):
        return []
    morphemes = analyse(text)
    wanted = {PAPERS_KIND, *(rules.further_kinds if further_kinds is None else further_kinds)}
    kinds = (rules.kind_of(text, morphemes, at) for at in range(len(morphemes)))
    found = {m: kind for m, kind in zip(morphemes, kinds, strict=True) if kind and kind in wanted}
    if not found:
        return []
    excepted = set(_starts_in_exceptions(text, morphemes, rules))
    kept, given = [m for m in found if m.start not in excepted], places or range(len(text) + 1)
    return [
        cue._replace(start=given[cue.start], end=given[cue.end], kind=found[morpheme])
        for morpheme, cue in zip(kept, as_cues(kept, morphemes), strict=True)
    ]
