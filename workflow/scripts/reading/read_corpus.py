from pathlib import Path

from rashisa.files.tables import named
from rashisa.reading.formats import Format
from rashisa.reading.preparation import prepare
from rashisa.reading.settings import Contents


def main(
    files: list[Path],
    text: list[Path],
    form: Format,
    contents: Contents,
    fills_skips: bool,
    predictors: Path,
    times: Path,
) -> None:
    prepared = prepare(named(files), form.read(files, text, contents), contents, fills_skips)
    prepared.words.write_parquet(predictors)
    prepared.rows.write_parquet(times)
