"""The `reading` section of the config."""

from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

from rashisa.files.settings import OwnFiles
from rashisa.jobs.settings import (
    Catalogue,
    Name,
    Section,
    Seed,
    Selection,
    Share,
    Study,
    require_among,
    require_free,
    require_models,
)

Condition = Literal[
    "untuned",
    "text_only",
    "eye_track",
    "multi_task",
    "eye_track_random",
    "multi_task_random",
    "warm_head",
    "direct",
    "warm_head_shuffled",
    "direct_shuffled",
]
ANY_MEASURE = "any"
OF_A_RELEASE = {"bccwj-eyetrack": ["fpt", "total"], "bccwj-spr2": ["self_paced"]}
RESERVED = {
    *[ANY_MEASURE, "subj", "article", "sentence", "word", "word_id", "surface", "screenN", "top"],
    *["lineN", "segmentN", "is_first", "is_last", "is_second_last", "is_main", "length", "freq"],
    *["prev_length", "prev_freq", "surprisal", "prev_surprisal", "tokens", "corpus", "origin"],
}


class EyeLink(Section):
    """An interest-area report. Its other columns have Data Viewer's own names."""

    file: str = "report.txt"
    encoding: str | None = None
    reader_column: str = "RECORDING_SESSION_LABEL"
    article_column: str = "item"


class Context(Section):
    """What a model reads before each word."""

    context: Literal["text", "sentence"] = "text"
    before_text: str = ""
    """Text that is put before the first word of each context."""


class Contents(Section):
    """How a corpus's rows enter the regression."""

    language: str = "ja"
    """For word frequencies, where the corpus has none."""
    measures: Selection[Name]
    covariates: list[str] = Field(default_factory=list)
    factors: list[str] = Field(default_factory=list)
    """Further columns for the baseline: numbers, and categories."""
    unit: Literal["ms", "s"] = "ms"
    longest_ms: PositiveFloat = 60_000

    @model_validator(mode="after")
    def _names_are_free(self) -> Self:
        names = [*self.measures, *self.covariates, *self.factors]
        if taken := [name for name in names if name in RESERVED or names.count(name) > 1]:
            raise ValueError(f"the name {taken[0]} is taken. Give it another one in columns")
        return self


class Corpus(Contents, Context, OwnFiles):
    corpus: Name | None = None
    """The corpus's source. In `more_corpora`, None means the entry's own name."""
    format: Literal["long", "tables", "eyelink", "bccwj-eyetrack", "bccwj-spr2"] = "long"
    eyelink: EyeLink = EyeLink()
    separator: str = ""
    """What stands between two segments of the text: nothing in Japanese, a space in English."""
    word_boundary_correction: bool = False
    skips: bool = True
    """Whether readers can skip a word. In self-paced reading, an absent time is only missing."""
    licensed: bool = False
    untuned_models: Selection[Name] | None = None

    @model_validator(mode="after")
    def _suits_its_format(self) -> Self:
        self.require_tables(["times", "words", "text"])
        if known := OF_A_RELEASE.get(self.format):
            complaint = f"is no measure of {self.format}. For a table of your own, set format"
            require_among(self.measures, known, complaint, "measures: ")
        if self.word_boundary_correction and self.separator != " ":
            raise ValueError(
                "word_boundary_correction is for a language whose separator is a space"
            )
        return self


class Training(Section):
    epochs: PositiveInt
    batch_articles: PositiveInt
    learning_rate: PositiveFloat


class Direct(Section):
    """Each fold tries every learning rate and KL weight, and picks on its validation articles."""

    epochs: PositiveInt
    batch_articles: PositiveInt
    learning_rates: Selection[PositiveFloat]
    kl_weights: Selection[NonNegativeFloat]
    most_perplexity_rise: PositiveFloat


class Reading(Study, Corpus):
    corpus: Name
    more_corpora: dict[Name, Corpus]
    scorecard: Corpus
    """The scorecard's corpus. Its first measure is used."""
    untuned_models: Selection[Name]
    tuned_measures: Selection[Name] | None
    """None means all of `measures`."""
    model: Name
    conditions: Selection[Condition]
    seeds: Selection[Seed]
    folds: Annotated[int, Field(ge=2)]
    validation_articles: PositiveInt
    language_weight: Share
    """The paper's alpha."""
    average_readers: bool
    training: Training
    direct: Direct

    @model_validator(mode="after")
    def _names_fit(self) -> Self:
        require_among(self.tuned, self.measures, "is not in measures", "tuned_measures: ")
        if self.corpus in self.more_corpora:
            raise ValueError(f"more_corpora: {self.corpus} is the main corpus already")
        require_free("corpus and more_corpora", self.corpora)
        return self

    @property
    def tuned(self) -> list[str]:
        return self.tuned_measures or self.measures

    @property
    def corpora(self) -> dict[str, Corpus]:
        return {self.corpus: self, **self.more_corpora}

    def check_models(self, catalogue: Catalogue) -> None:
        require_models("reading.model", [self.model], catalogue.causal)
        for corpus in self.corpora.values():
            require_models("reading.untuned_models", corpus.untuned_models or [], catalogue.causal)
