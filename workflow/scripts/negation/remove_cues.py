from pathlib import Path

from rashisa.negation.asking import Access, Chat
from rashisa.negation.items import read_items, write_items
from rashisa.negation.settings import ChatModel


def main(
    drawn: Path, prompts: Path, key: list[str], model: ChatModel, unkeyed: Access, removed: Path
) -> None:
    write_items(Chat(model, prompts, unkeyed).remove_cues(read_items(drawn)), removed)
