from pathlib import Path

from rashisa.jobs.errors import InputError
from rashisa.negation.pairs import read_pairs, write_pairs
from rashisa.negation.questions import questions_of


def main(
    pairs: Path,
    prompts: Path,
    wording: Path,
    only_label_changing: bool,
    most_groups: int | None,
    seed: int,
    questions: Path,
    asked: Path,
) -> None:
    chosen = read_pairs(pairs)
    if only_label_changing and not (chosen := chosen.label_changing()).pairs:
        raise InputError(f"negation.scorecard: no pair of {pairs.stem} changes its label.")
    chosen = chosen.sample(most_groups, seed)
    questions_of(chosen, prompts, wording).table.write_parquet(questions)
    write_pairs(chosen, asked)
