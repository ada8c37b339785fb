"""BCCWJ-SPR2 as it is released: self-paced reading, as one table in a 7z archive."""

from io import BytesIO
from lzma import LZMAError
from pathlib import Path

import polars as pl

from rashisa.files.headers import ROW, WHERE
from rashisa.files.limits import TABLE_BYTES, refuse_above
from rashisa.files.normal_form import FORM
from rashisa.files.tables import PLACE
from rashisa.jobs.errors import InputError
from rashisa.reading.corpus import WORD, Tables

COLUMNS = {
    "SPR_subj_ID": ("subj", pl.String),
    "BCCWJ_Sample_ID": ("article", pl.String),
    "BCCWJ_start": ("start", pl.Int64),
    "SPR_sentence_ID": ("sentence", pl.Int64),
    "SPR_bunsetsu_ID": ("segmentN", pl.Int64),
    "SPR_surface": ("surface", pl.String),
    "DepPara_depnum": ("dependents", pl.Float64),
    "SPR_reading_time": ("self_paced", pl.Float64),
}


def read_rows(path: Path) -> pl.DataFrame:
    """Read the archive without `read_table`, which would strip spaces that the readers saw."""
    from py7zr import SevenZipFile  # slow to import
    from py7zr.exceptions import ArchiveError
    from py7zr.io import BytesIOFactory

    try:
        with SevenZipFile(path) as archive:
            size = sum(member.uncompressed for member in archive.list())
            refuse_above(TABLE_BYTES, size, f"{path}: its unpacked size")
            archive.extractall(factory=(unpacked := BytesIOFactory(TABLE_BYTES)))
        tables = []
        for member in unpacked.products.values():
            member.seek(0)
            kinds = {theirs: kind for theirs, (_, kind) in COLUMNS.items()}
            options = {"separator": "\t", "quote_char": None, "schema_overrides": kinds}
            tables.append(pl.read_csv(BytesIO(member.read()), columns=[*COLUMNS], **options))  # type: ignore[arg-type]
    except (ArchiveError, LZMAError, EOFError, pl.exceptions.PolarsError) as error:
        raise InputError(f"{path} is not BCCWJ-SPR2's archive: {error}") from None
    rows = pl.concat(tables).rename({theirs: ours for theirs, (ours, _) in COLUMNS.items()})
    return rows.with_row_index(ROW, 2).with_columns(pl.lit(f"{path}, row").alias(WHERE))


def read_spr2(path: Path) -> Tables:
    """Read the corpus. Each sentence was shown by itself, so it counts as one line."""
    place = pl.col("start").rank("dense").over("article").cast(pl.Int64)
    rows = read_rows(path).with_columns(pl.col("surface").str.normalize(FORM), word_id=place)
    of_words = ["surface", "sentence", "segmentN", "dependents"]
    words = rows.unique(WORD).sort(WORD).select(*WORD, *of_words, lineN=pl.col("sentence") + 1)
    return words, rows.select(*PLACE, "subj", *WORD, "self_paced")
