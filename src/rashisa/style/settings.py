"""The `style` section of the config."""

from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, Field, PositiveFloat, PositiveInt, model_validator

from rashisa.files.settings import OwnSource, Patterns
from rashisa.jobs.settings import (
    Catalogue,
    Name,
    Section,
    Seed,
    Selection,
    Share,
    Study,
    refuse_repeats,
    require_among,
    require_models,
)

Architecture = Literal["lstm", "transformer", "rnng", "cag"]
Features = Literal["all", "comma", "function_words", "pos_bigram", "postposition_bigram"]


class NetworkSettings(Section):
    layers: PositiveInt
    width: PositiveInt
    heads: PositiveInt = 4
    """Only the Transformer and CAG use this."""
    dropout: Annotated[float, Field(ge=0, lt=1)]
    epochs: PositiveInt
    batch_sentences: PositiveInt
    learning_rate: PositiveFloat
    max_gradient_norm: PositiveFloat

    @model_validator(mode="after")
    def _heads_divide_the_width(self) -> Self:
        if self.width % self.heads:
            raise ValueError("width must be a multiple of heads")
        return self


class Text(OwnSource):
    """Without `files`, every file of the source is read."""


class Stylometry(Section):
    features: Selection[Features]
    sentences_per_sample: Selection[PositiveInt]
    trees: PositiveInt
    folds: Annotated[int, Field(ge=2)]
    repeats: PositiveInt
    """How many times pooled samples are drawn and split anew."""


class Continuations(Section):
    """The scorecard's measure: a model's next sentence against the author's."""

    treebank: Name
    files: Patterns
    """Those of the treebank's files that hold running text, and not isolated examples."""
    most_contexts: PositiveInt | None
    trees: PositiveInt
    folds: Annotated[int, Field(ge=2)]


class Style(Study):
    treebank: Name
    validation_share: Share
    vocabulary_size: PositiveInt
    models: Annotated[list[Architecture], AfterValidator(refuse_repeats)]
    seeds: Selection[Seed]
    networks: dict[Architecture, NetworkSettings]
    sentences: PositiveInt
    """How many each model generates. A corpus of the user's own is never cut to this."""
    texts: dict[Name, Text]
    reference: Name
    """The corpus that the others are compared with: `human` is the treebank, or one of `texts`."""
    all_pairs: bool
    """Whether every corpus is also compared with every other one."""
    hub_models: list[Name]
    hub_prompt: str
    stylometry: Stylometry
    loading_component: PositiveInt
    scorecard: Continuations

    @property
    def uses_treebank(self) -> bool:
        return bool(self.models) or self.reference == "human"

    @model_validator(mode="after")
    def _corpora_have_names_of_their_own(self) -> Self:
        names = ["human", "bigram", *get_args(Architecture), *self.texts, *self.hub_models]
        if taken := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"two corpora are named '{taken[0]}'")
        require_among([self.reference], ["human", *self.texts], "is not in texts", "reference: ")
        if not (self.uses_treebank or self.hub_models or len(self.texts) > 1):
            raise ValueError("the reference is the only corpus. Add to texts, hub_models or models")
        return self

    def check_models(self, catalogue: Catalogue) -> None:
        require_models("style.hub_models", self.hub_models, catalogue.causal)
