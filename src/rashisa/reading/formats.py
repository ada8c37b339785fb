"""Read a corpus in any of its formats, and build the texts that a model reads."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from rashisa.files.settings import Parsing
from rashisa.jobs.errors import InputError
from rashisa.reading.bccwj import read_release
from rashisa.reading.corpus import (
    OF_WORDS,
    WORD,
    Tables,
    read_long,
    read_report,
    read_tables,
)
from rashisa.reading.settings import Contents, Context, EyeLink
from rashisa.reading.spr2 import read_spr2


@dataclass(frozen=True)
class Format:
    kind: str
    parsing: Parsing
    of_text: Parsing
    eyelink: EyeLink | None

    def read(self, files: list[Path], text: list[Path], contents: Contents) -> Tables:
        """Read the corpus. `text` is the table of words, for formats that keep it separately."""
        if self.eyelink:
            return read_report(files, contents, self.parsing, self.eyelink)
        if self.kind == "tables":
            return read_tables(text, files, contents, self.of_text, self.parsing)
        if self.kind == "bccwj-eyetrack":
            return read_release(files, text, self.of_text)
        if self.kind == "bccwj-spr2":
            return read_spr2(files[0])
        return read_long(files, contents, self.parsing)

    def for_words(self) -> "Format":
        """Drop the column names and codes that concern times, so that they re-run no model."""

        def of_words(parsing: Parsing) -> Parsing:
            columns = {n: v for n, v in parsing.columns.items() if n in {*OF_WORDS, "subj"}}
            named = {*OF_WORDS, *columns.values()}
            codes = {n: v for n, v in parsing.codes.items() if n in named and isinstance(v, dict)}
            return parsing.model_copy(update={"columns": columns, "codes": codes})

        return Format(self.kind, of_words(self.parsing), of_words(self.of_text), self.eyelink)


def texts_of(name: str, words: pl.DataFrame, settings: Context) -> pl.DataFrame:
    """Number the contexts that a model reads as one text. `name` names the corpus in errors."""
    if settings.context == "sentence" and "sentence" not in words.columns:
        raise InputError(f"{name}: the context can be a sentence only if columns names sentence.")
    by = ["article", "sentence"] if settings.context == "sentence" else ["article"]
    texts = words.select(*WORD, "surface", context=pl.struct(by).rle_id())
    lead = pl.when(pl.col("context").is_first_distinct()).then(pl.lit(settings.before_text))
    return texts.with_columns(surface=lead.fill_null("") + pl.col("surface"))
