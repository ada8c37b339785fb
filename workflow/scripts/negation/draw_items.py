from pathlib import Path

from rashisa.files.settings import Parsing
from rashisa.jobs.errors import InputError
from rashisa.jobs.progress import logger
from rashisa.negation.cues import with_cues
from rashisa.negation.items import draw_items, write_items
from rashisa.negation.settings import Task, Texts


def main(
    files: list[Path],
    sentences: Path,
    cues: Path,
    places: list[int],
    texts: Texts,
    task: Task,
    parsing: Parsing,
    seed: int,
    drawn: Path,
) -> None:
    detected = with_cues([sentences], [cues]).collect()
    items = draw_items({at: files[at] for at in places}, texts, task, detected, seed, parsing)
    if not items:
        raise InputError(f"{files[places[0]]} has no cue whose importance could be judged.")
    logger.info("%d items", len(items))
    write_items(items, drawn)
