from pathlib import Path

from rashisa.files.sheets import write_sheet
from rashisa.jobs.settings import Limits
from rashisa.negation import asking
from rashisa.negation.items import read_items
from rashisa.negation.prompts import read_prompts


def main(
    removed: Path,
    prompts: Path,
    key: list[str],
    model: str,
    temperature: float | None,
    base_url: str,
    unkeyed: tuple[Limits, Path],
    sheet: Path,
) -> None:
    chat, instructions = asking.Chat(base_url, *unkeyed), read_prompts(prompts)
    rows = asking.review(chat, model, instructions, read_items(removed), temperature)
    write_sheet(rows, sheet, f"Model-labelled by {model}.", {})
