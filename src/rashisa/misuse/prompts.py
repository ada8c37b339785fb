"""The classifier's prompt in each of the three formats, and how its reply is read."""

import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Literal

from annotated_types import MinLen

from rashisa.files.documents import read_yaml
from rashisa.jobs.errors import InputError
from rashisa.misuse.settings import Format

Label = Literal["CognitiveError", "KeystrokeError"]
COGNITIVE: Label = "CognitiveError"
KEYSTROKE: Label = "KeystrokeError"
GENERATED = "def.+label"
RESULT = re.compile(rf"^[ *#]*Result[ *:：]*({COGNITIVE}|{KEYSTROKE})[ *.。\r]*$", re.M | re.I)


@dataclass(frozen=True)
class Example:
    sentence: str
    definitions: list[str]
    similar: bool
    label: Label


@dataclass(frozen=True)
class PromptFile:
    instruction: str
    how_to_answer: dict[Format, str]
    examples: Annotated[list[Example], MinLen(1)]


@dataclass(frozen=True)
class Prompt:
    turns: list[str]
    """The user's and the model's messages, alternating. The first holds the instruction."""
    answers: list[str] | None
    """The answers for the two kinds of error, where their probabilities are compared."""

    def chat(self, sentence: str) -> list[dict[str, str]]:
        turns = enumerate([*self.turns, sentence])
        return [{"role": "assistant" if at % 2 else "user", "content": text} for at, text in turns]

    def text(self, sentence: str) -> str:
        """The prompt as plain text, for a model that has no chat template."""
        pairs = zip(self.turns[0::2], self.turns[1::2], strict=True)
        return "".join(f"{asked}\n{answer}\n\n" for asked, answer in pairs) + f"{sentence}\n"


def _answer(label: Label, answer_format: str) -> str:
    return f"Result: {int(label == COGNITIVE) if answer_format == '0/1' else label}"


def build_prompt(file: PromptFile, answer_format: Format) -> Prompt:
    turns = []
    for example in file.examples:
        reasons = [*example.definitions, f"意味の類似: {example.similar}"]
        answer = [
            *(reasons if answer_format == GENERATED else []),
            _answer(example.label, answer_format),
        ]
        turns += [example.sentence, "\n".join(answer)]
    turns[0] = (
        f"{file.instruction.strip()}\n{file.how_to_answer[answer_format].strip()}\n\n{turns[0]}"
    )
    answers = [_answer(label, answer_format) for label in (COGNITIVE, KEYSTROKE)]
    return Prompt(turns, None if answer_format == GENERATED else answers)


def read_label(reply: str) -> bool | None:
    """Whether the reply's first `Result:` line says cognitive. None if it has no such line."""
    found = RESULT.search(reply)
    return found[1].lower() == COGNITIVE.lower() if found else None


def write_prompt(file: Path, answer_format: Format, target: Path) -> None:
    prompts = read_yaml(file, PromptFile)
    if answer_format not in prompts.how_to_answer:
        raise InputError(f"{file}: how_to_answer lacks {answer_format}")
    target.write_text(json.dumps(asdict(build_prompt(prompts, answer_format))))
