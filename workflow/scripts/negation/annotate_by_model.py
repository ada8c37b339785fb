from pathlib import Path

from rashisa.files.sheets import write_sheet
from rashisa.jobs.settings import Limits
from rashisa.negation import asking
from rashisa.negation.items import read_items
from rashisa.negation.prompts import read_prompts
from rashisa.negation.settings import Task


def main(
    mixed: Path,
    prompts: Path,
    key: list[str],
    model: str,
    number: int,
    task: Task,
    base_url: str,
    unkeyed: tuple[Limits, Path],
    sheet: Path,
) -> None:
    chat, instructions = asking.Chat(base_url, *unkeyed), read_prompts(prompts)
    rows = asking.annotate(chat, model, number, instructions, task, read_items(mixed))
    write_sheet(rows, sheet, f"Model-labelled by {model}.", {})
