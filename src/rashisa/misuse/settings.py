"""The `misuse` section of the config."""

from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from rashisa.files.settings import OwnFiles, OwnSource
from rashisa.jobs.settings import (
    Catalogue,
    Endpoint,
    Lora,
    Name,
    Section,
    Seed,
    Selection,
    Share,
    Study,
    require_free,
    require_models,
    require_one,
)

ContextKind = Literal["left", "both"]
Format = Literal["0/1", "label", "def.+label"]
Method = Literal["dpo", "sft_misuse", "sft_correct"]


class Corpus(OwnFiles):
    source: Name
    categories: Selection[str]
    most_rows: PositiveInt | None
    """A random sample of this many corrections is classified. None takes them all."""


class Candidate(Section):
    model: Name
    format: Format


class Decision(Section):
    """Exactly one of the two settings says which corrections count as cognitive errors."""

    threshold: Share | None
    top_share: Share | None

    @model_validator(mode="after")
    def _has_one_rule(self) -> Self:
        require_one(threshold=self.threshold, top_share=self.top_share)
        return self


class Server(Section):
    command: Annotated[list[str], Field(min_length=1)]
    """`{model}`, `{host}`, `{port}` and `{gpus}` are filled in. No shell reads it."""
    seconds_to_start: PositiveFloat = 1800
    concurrency: PositiveInt = 64


class Classifier(Section):
    candidates: Selection[Candidate]
    without_labels: Candidate
    decision: Decision
    new_tokens: PositiveInt
    shards: PositiveInt
    server: Server | None
    endpoint: Endpoint | None

    @model_validator(mode="after")
    def _formats_suit_the_means(self) -> Self:
        formats = {candidate.format for candidate in [*self.candidates, self.without_labels]}
        if self.endpoint and (self.server or formats != {"def.+label"}):
            raise ValueError("with an endpoint, server must be null and every format def.+label")
        return self


class Labels(OwnFiles):
    source: Name
    development_items: PositiveInt
    audit_items: PositiveInt

    @model_validator(mode="after")
    def _names_its_tables(self) -> Self:
        self.require_tables(["development", "audit"], has_main=False)
        return self


class Filter(Section):
    fewest_context_characters: NonNegativeInt
    drop_proper_nouns: bool
    drop_already_mentioned: bool


class Questionnaire(Section):
    items: PositiveInt
    respondents: PositiveInt
    questions: PositiveInt
    """The number for each respondent, including the checks."""
    checks: PositiveInt

    @model_validator(mode="after")
    def _has_room_for_items(self) -> Self:
        if self.checks >= self.questions:
            raise ValueError("questions must exceed checks")
        return self


class ItemTable(OwnFiles):
    source: Name | None = None
    """With None, the table is resources/misuse/NAME.tsv."""


class Exclusions(Section):
    lowest_check_accuracy: Annotated[float, Field(ge=0, le=1)]
    fewest_seconds: NonNegativeInt
    fewest_answers: PositiveInt


class Answers(Exclusions, OwnFiles):
    source: Name


class Schedule(Section):
    epochs: PositiveFloat
    batch_examples: PositiveInt
    learning_rate: PositiveFloat


class Recipe(Section):
    """All that one tuning run uses."""

    dtype: Literal["nf4", "auto", "float32", "bfloat16"]
    lora: Lora
    schedule: Schedule
    beta: PositiveFloat | None
    """DPO's beta. None means supervised tuning."""


class Tuning(Section):
    models: list[Name]
    """A model is tuned only if it is in `misuse.models` too."""
    methods: Selection[Method]
    preferences: Name
    """The item set from which DPO takes people's choices."""
    folds: Annotated[int, Field(ge=2)]
    seeds: Selection[Seed]
    gpus: PositiveInt
    dtype: Literal["nf4", "auto", "float32", "bfloat16"]
    lora: Lora
    beta: PositiveFloat
    dpo: Schedule
    sft: Schedule


class Misuse(Study):
    corpus: Corpus
    classifier: Classifier
    labels: Labels
    filter: Filter
    questionnaire: Questionnaire
    answers: Answers
    models: Selection[Name]
    item_sets: Selection[Name]
    """`survey` is the answers to our questionnaire. Any other is a table of people's shares."""
    item_tables: dict[Name, ItemTable]
    pair_sets: dict[Name, OwnSource]
    """Further tables of pairs. Each of `models` scores them, without tuning."""
    contexts: Selection[ContextKind]
    tuning: Tuning

    @property
    def tuned_models(self) -> list[str]:
        return [name for name in self.tuning.models if name in self.models]

    @model_validator(mode="after")
    def _dpo_has_preferences(self) -> Self:
        uses_dpo = self.tuned_models and "dpo" in self.tuning.methods
        if uses_dpo and self.tuning.preferences not in self.item_sets:
            raise ValueError("tuning.preferences must be one of item_sets")
        return self

    @model_validator(mode="after")
    def _pair_sets_have_free_names(self) -> Self:
        require_free("pair_sets", self.pair_sets)
        return self

    def check_models(self, catalogue: Catalogue) -> None:
        classifier, causal = self.classifier, catalogue.causal
        candidates = [candidate.model for candidate in classifier.candidates]
        require_models("misuse.classifier.candidates", candidates, causal)
        require_models(
            "misuse.classifier.without_labels", [classifier.without_labels.model], causal
        )
        require_models("misuse.tuning.models", self.tuning.models, causal)
        require_models("misuse.models", self.models, causal + catalogue.masked)
        if not set(self.models).isdisjoint(catalogue.masked) and "both" not in self.contexts:
            raise ValueError("misuse.contexts must hold 'both' for a masked model")
