"""The `reading` section of the config."""

from typing import Annotated, Literal

from pydantic import Field, PositiveFloat, PositiveInt

from rashisa.jobs.settings import (
    Catalogue,
    Name,
    Section,
    Seed,
    Selection,
    Share,
    Study,
    require_models,
)

Measure = Literal["fpt", "total"]
Condition = Literal[
    "untuned", "text_only", "eye_track", "multi_task", "eye_track_random", "multi_task_random"
]


class EyeLink(Section):
    """An interest-area report. Its other columns have Data Viewer's own names."""

    file: str
    encoding: str | None
    reader_column: str
    article_column: str


class Training(Section):
    epochs: PositiveInt
    batch_articles: PositiveInt
    learning_rate: PositiveFloat


class Reading(Study):
    corpus: Name
    format: Literal["tables", "bccwj-eyetrack", "eyelink"]
    """A folder that has a table of words is read as `tables`, whatever this says."""
    eyelink: EyeLink
    separator: str
    """What stands between two segments of the text: nothing in Japanese, a space in English."""
    language: str
    """For word frequencies, where the corpus has none."""
    measures: Selection[Measure]
    untuned_models: Selection[Name]
    model: Name
    conditions: Selection[Condition]
    seeds: Selection[Seed]
    folds: Annotated[int, Field(ge=2)]
    validation_articles: PositiveInt
    language_weight: Share
    """The paper's alpha."""
    average_readers: bool
    training: Training

    def check_models(self, catalogue: Catalogue) -> None:
        require_models("reading.model", [self.model], catalogue.causal)
        require_models("reading.untuned_models", self.untuned_models, catalogue.causal)
