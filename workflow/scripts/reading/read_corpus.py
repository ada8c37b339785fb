from pathlib import Path

from rashisa.jobs.progress import logger
from rashisa.reading.bccwj import read_release
from rashisa.reading.corpus import read_tables
from rashisa.reading.eyelink import read_report
from rashisa.reading.predictors import complete, regression_rows
from rashisa.reading.settings import EyeLink


def main(
    files: list[Path], kind: str, eyelink: EyeLink | None, language: str, words: Path, times: Path
) -> None:
    if eyelink:
        text, readings = read_report(files[0], eyelink)
    else:
        text, readings = read_tables(*files) if kind == "tables" else read_release(*files)
    text.select("article", "word_id", "surface").write_parquet(words)
    rows = regression_rows(complete(text, language), readings)
    rows.write_parquet(times)
    logger.info("%d words, %d readers, %d rows", len(text), rows["subj"].n_unique(), len(rows))
