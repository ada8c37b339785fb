from pathlib import Path

from rashisa.negation.asking import Access, Chat
from rashisa.negation.items import read_items
from rashisa.negation.settings import ChatModel


def main(
    removed: Path, prompts: Path, key: list[str], model: ChatModel, unkeyed: Access, sheet: Path
) -> None:
    Chat(model, prompts, unkeyed).review(read_items(removed), sheet)
