from pathlib import Path

from rashisa.negation.asking import Access, Chat
from rashisa.negation.items import read_items
from rashisa.negation.settings import ChatModel, Task


def main(
    mixed: Path,
    prompts: Path,
    key: list[str],
    model: ChatModel,
    number: int,
    task: Task,
    unkeyed: Access,
    sheet: Path,
) -> None:
    Chat(model, prompts, unkeyed).annotate(read_items(mixed), task, number, sheet)
