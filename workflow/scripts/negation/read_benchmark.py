from pathlib import Path

from rashisa.files.batches import write_batches
from rashisa.files.settings import Parsing
from rashisa.negation.benchmarks import sentence_batches
from rashisa.negation.settings import Texts


def main(files: list[Path], texts: Texts, parsing: Parsing, sentences: Path) -> None:
    write_batches(sentence_batches(files, texts, parsing), sentences)
