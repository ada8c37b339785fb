"""A series of checkpoints: one entry of `models` that stands for one model at each step."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rashisa.app.settings import Model

NAMED_STEP = re.compile(r"(?:step|checkpoint|ckpt|iter)s?\D?(\d+)", re.IGNORECASE)


def step_in(name: str) -> int | None:
    """The training step of names such as checkpoint-500, step1000-tokens4B and 500."""
    last = Path(name).name
    numbers = NAMED_STEP.findall(last) or re.findall(r"\d+", last)
    return int(numbers[0]) if len(numbers) == 1 else None


def by_step(names: Iterable[object]) -> dict[int, str]:
    steps: dict[int, str] = {}
    for name in map(str, names):
        if (step := step_in(name)) is None or step in steps:
            raise ValueError(
                f"'{name}' does not show a training step of its own. In the config's models, give "
                "a mapping from each step to its revision or folder"
            )
        steps[step] = name
    return steps


def checkpoints_of(name: str, model: "Model") -> dict[int | None, str]:
    """The entries that `name` stands for, in the order of their steps. A single model has none."""
    steps = sorted(model.revisions or model.checkpoints or [])
    return {step: f"{name}+{step}" for step in steps} if steps else {None: name}


def members(name: str, model: "Model") -> dict[str, "Model"]:
    """Each checkpoint of a series as an ordinary entry."""
    setting = "revision" if model.revisions else "source"
    places = model.revisions or model.checkpoints or {}
    return {
        own: model.model_copy(
            update={"revisions": None, "checkpoints": None, setting: places[step]}
        )
        for step, own in checkpoints_of(name, model).items()
        if step is not None
    }
