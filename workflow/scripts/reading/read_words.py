from pathlib import Path

from rashisa.files.tables import named
from rashisa.reading.formats import Format, texts_of
from rashisa.reading.settings import Contents, Context


def main(files: list[Path], text: list[Path], form: Format, context: Context, words: Path) -> None:
    found, _ = form.read(files, text, Contents.model_construct(measures=[]))
    texts_of(named(text or files), found, context).write_parquet(words)
