import json
from pathlib import Path

from rashisa.misuse.classifier import classifier, classify_in_chunks
from rashisa.misuse.prompts import Prompt
from rashisa.misuse.settings import Server


def main(
    sentences: Path,
    prompt: Path,
    model: Path,
    new_tokens: int,
    server: Server | None,
    unkeyed: Path,
    work: Path,
    verdicts: Path,
) -> None:
    asked = Prompt(**json.loads(prompt.read_bytes()))
    with classifier(model, asked, new_tokens, server, replies=unkeyed) as classify:
        classify_in_chunks(classify, sentences, work, verdicts)
