"""The `survey` section of the config."""

from typing import Literal, Self

from pydantic import PositiveFloat, PositiveInt, model_validator

from rashisa.jobs.settings import Lora, Name, Section, Seed, Selection

Representation = Literal["categorical"]
Noise = Literal["none"]


class BlankModel(Section):
    """Qwen2's architecture with random weights, and a vocabulary learned from the survey."""

    layers: PositiveInt
    width: PositiveInt
    heads: PositiveInt

    @model_validator(mode="after")
    def _heads_divide_the_width(self) -> Self:
        if self.width % (2 * self.heads):
            raise ValueError("width must be a multiple of twice the heads")
        return self


class Training(Section):
    steps: PositiveInt
    batch_examples: PositiveInt
    accumulated_batches: PositiveInt
    learning_rate: PositiveFloat
    most_questions: PositiveInt
    """An example holds from one question to this many."""
    lora: Lora | None
    """None trains every weight."""


class Survey(Section):
    personas: Literal["nemotron", "margins"]
    respondents: PositiveInt
    model: Name
    representations: Selection[Representation]
    noise: Selection[Noise]
    seeds: Selection[Seed]
    training: Training
    evaluated_cells: PositiveInt
    """How many combinations of attributes the model is asked about."""
