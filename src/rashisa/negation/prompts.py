"""The instructions in resources/negation/prompts.yaml."""

from dataclasses import dataclass
from pathlib import Path

from rashisa.files.documents import read_yaml
from rashisa.negation.settings import Task, TaskType


@dataclass(frozen=True)
class Prompts:
    removal: str
    review: str
    annotation: dict[TaskType, str]
    review_sheet: str
    annotation_sheet: str
    review_reply: str
    annotation_reply: str
    contrast: str

    def for_task(self, task: Task) -> str:
        return task.instructions or self.annotation[task.type]


def read_prompts(path: Path) -> Prompts:
    return read_yaml(path, Prompts)
