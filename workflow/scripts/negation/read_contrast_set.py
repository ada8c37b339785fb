from pathlib import Path

from rashisa.files.settings import Parsing
from rashisa.negation.contrast_sets import read_contrast_set
from rashisa.negation.pairs import write_pairs
from rashisa.negation.settings import ContrastTask


def main(files: list[Path], task: ContrastTask, parsing: Parsing, pairs: Path) -> None:
    write_pairs(read_contrast_set(files, task, parsing), pairs)
