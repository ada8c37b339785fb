from pathlib import Path

from rashisa.negation.shards import with_cues
from rashisa.negation.tables import by_document
from rashisa.report.tables import with_origin


def main(sentences: list[Path], cues: list[Path], origin: str, documents: Path) -> None:
    with_origin(by_document(with_cues(sentences, cues)), origin).write_parquet(documents)
