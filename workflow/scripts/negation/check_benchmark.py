from pathlib import Path

from rashisa.files.settings import Parsing
from rashisa.files.tables import refuse_copies
from rashisa.negation.benchmarks import check_sentences
from rashisa.negation.items import check_labels
from rashisa.negation.settings import Task, Texts


def main(
    files: list[Path],
    sentences: list[Path],
    dataset: str,
    texts: Texts,
    parsing: Parsing,
    task: Task | None,
    places: list[int],
    checked: Path,
) -> None:
    refuse_copies(files)
    check_sentences(dataset, sentences, files, texts.layout)
    if task:
        check_labels([files[at] for at in places], texts, task, parsing)
    checked.touch()
