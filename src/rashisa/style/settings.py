"""The `style` section of the config."""

from typing import Annotated, Literal

from pydantic import Field, PositiveFloat, PositiveInt

from rashisa.jobs.settings import Name, Section, Seed, Selection, Share

Architecture = Literal["lstm"]
Features = Literal["all", "comma", "function_words", "pos_bigram", "postposition_bigram"]


class Network(Section):
    layers: PositiveInt
    width: PositiveInt
    dropout: Annotated[float, Field(ge=0, lt=1)]
    epochs: PositiveInt
    batch_sentences: PositiveInt
    learning_rate: PositiveFloat
    max_gradient_norm: PositiveFloat


class Stylometry(Section):
    features: Selection[Features]
    sentences_per_sample: Selection[PositiveInt]
    trees: PositiveInt
    folds: Annotated[int, Field(ge=2)]
    repeats: PositiveInt
    """How many times the sentences are drawn, pooled and split anew."""


class Style(Section):
    treebank: Name
    validation_share: Share
    vocabulary_size: PositiveInt
    models: Selection[Architecture]
    seeds: Selection[Seed]
    networks: dict[Architecture, Network]
    sentences: PositiveInt
    """How many each model generates, and the most that stylometry takes from a corpus."""
    stylometry: Stylometry
