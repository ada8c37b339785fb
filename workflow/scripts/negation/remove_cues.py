from pathlib import Path

from rashisa.jobs.settings import Limits
from rashisa.negation import asking
from rashisa.negation.items import read_items, write_items
from rashisa.negation.prompts import read_prompts


def main(
    drawn: Path,
    prompts: Path,
    key: list[str],
    model: str,
    temperature: float | None,
    base_url: str,
    unkeyed: tuple[Limits, Path],
    removed: Path,
) -> None:
    chat, instructions = asking.Chat(base_url, *unkeyed), read_prompts(prompts)
    write_items(
        asking.remove_cues(chat, model, instructions, read_items(drawn), temperature), removed
    )
