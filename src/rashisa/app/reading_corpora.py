"""The reading study's corpora, as its rules see them."""

from rashisa.app.graph import Wildcards
from rashisa.app.sources import Brought, Sources
from rashisa.reading.formats import Format
from rashisa.reading.settings import OF_A_RELEASE, Corpus

EYETRACK_FILES = ["fpt.csv", "fpt.tbl", "total.csv", "total.tbl"]
SPR2_FILES = ["OW-unmasked.7z"]


def _needs(columns: str) -> str:
    return f"It needs {columns}. docs/reading.md shows how to name other files and columns."


class ReadingCorpus:
    def __init__(self, sources: Sources, name: str, settings: Corpus) -> None:
        self.sources, self.settings, self.source = sources, settings, settings.corpus or name
        self.is_licensed = settings.licensed or sources.is_licensed(self.source)

    @property
    def format(self) -> str:
        """A folder that has a table of words is read as `tables`, unless other files are named."""
        settings = self.settings
        if settings.format == "long" or settings.patterns("times"):
            return settings.format
        return "tables" if self.sources.has_table(self.source, "words") else settings.format

    @property
    def fills_skips(self) -> bool:
        """Whether an absent row means a skipped word. The published corpora list every word."""
        return self.settings.skips and self.format not in OF_A_RELEASE

    @property
    def skips(self) -> bool:
        return self.settings.skips and self.format != "bccwj-spr2"

    @property
    def times(self) -> Brought:
        settings = self.settings
        in_release = {
            "eyelink": [settings.eyelink.file],
            "bccwj-eyetrack": EYETRACK_FILES,
            "bccwj-spr2": SPR2_FILES,
        }.get(self.format, [])
        of_words = "word_id, surface" if self.format == "long" else "word_id"
        needs = _needs(f"the columns subj, article, {of_words}, {', '.join(settings.measures)}")
        if not in_release:
            return self.sources.table(self.source, settings, "times", needs=needs)
        needs = _needs(f"the format {self.format}")
        return self.sources.table(
            self.source,
            settings,
            "times",
            lambda: [self.sources.file(self.source, name, needs) for name in in_release],
            needs,
        )

    def words(self, stem: str = "words", suffix: str = ".csv") -> Brought:
        needs = _needs("the columns article, word_id and surface")
        return self.sources.table(self.source, self.settings, stem, suffix, needs, is_main=False)

    @property
    def text(self) -> Brought:
        """The table that holds the words, in the two formats that have one."""
        return self.words("text", ".xlsx") if self.format == "bccwj-eyetrack" else self.words()

    @property
    def form(self) -> Format:
        eyelink = self.settings.eyelink if self.format == "eyelink" else None
        return Format(self.format, self.times.parsing, self.text.parsing, eyelink)

    def text_files(self, _wildcards: Wildcards = None) -> list[str]:
        return self.text.files() if self.format in {"tables", "bccwj-eyetrack"} else []

    def origin(self, _wildcards: Wildcards = None) -> str:
        files = self.times.files() + self.text_files()
        return self.sources.origin(self.source, files, self.settings.origin)
