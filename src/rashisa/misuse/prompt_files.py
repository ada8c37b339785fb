"""From the file that users edit to the prompt that a costly job reads."""

import json
from dataclasses import asdict
from pathlib import Path

from rashisa.files.documents import read_yaml
from rashisa.jobs.errors import InputError
from rashisa.misuse.prompts import PromptFile, build_prompt
from rashisa.misuse.settings import Format


def write_prompt(file: Path, answer_format: Format, target: Path) -> None:
    prompts = read_yaml(file, PromptFile)
    if answer_format not in prompts.how_to_answer:
        raise InputError(f"{file}: how_to_answer lacks {answer_format}")
    target.write_text(json.dumps(asdict(build_prompt(prompts, answer_format))))
