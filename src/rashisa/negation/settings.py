"""The `negation` section of the config."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, field_validator, model_validator

from rashisa.files.settings import OwnFiles, OwnSource, Patterns
from rashisa.jobs.settings import (
    Catalogue,
    Endpoint,
    Name,
    Section,
    Selection,
    Study,
    require_among,
    require_models,
    require_one,
)

Detector = Literal["rules", "bert"]
TaskType = Literal["similarity", "choice", "classification", "span"]
FurtherKind = Literal["dialect", "conjectural", "prohibitive", "colloquial"]
Edit = Literal["inserted", "removed"]
ANNOTATORS = 3
SHEETS = ["review", *(f"annotator{number}" for number in range(1, ANNOTATORS + 1))]

SCORECARD_PAIRS = "scorecard"
"""The scorecard's pairs go through the rules under this name, so no data set may have it."""
BUILT_IN_CONTRAST_SETS: dict[str, dict[str, Any]] = {
    "jnli-neg": {
        "source": "jnli-neg",
        "columns": {
            "premise": "sentence1.sentence",
            "premise_cue": "sentence1.neg.neg_position",
            "hypothesis": "sentence2.sentence",
            "hypothesis_cue": "sentence2.neg.neg_position",
            "label": "gold_label",
            "votes": "annotator_labels",
            "group": "jnli_sentence_pair_id",
        },
        "codes": {"end": "final", "mid": "medial"},
    },
    "sample-contrast": {"source": "sample-contrast"},
}


def with_built_in(name: str, given: Any) -> Any:
    """Merge a contrast set's settings into those of the built-in set of that name, if any."""
    if not isinstance(given, dict):
        return given
    usual = BUILT_IN_CONTRAST_SETS.get(name, {})
    mappings = (key for key, value in given.items() if isinstance(value, dict) and key in usual)
    return usual | given | {key: usual[key] | given[key] for key in mappings if key != "source"}


class Texts(Section):
    """Where the sentences are in a data set's files."""

    layout: Literal["rows", "squad", "treebank", "bccwj"] = "rows"
    fields: Selection[str] = Field(default_factory=lambda: ["text"])
    """The fields of each row that hold text. For `squad`, they are `question` or `context`."""
    split_sentences: bool = False
    document: str | None = None
    """The field that groups rows into documents, such as an image's id. Intervals resample them."""
    document_pattern: re.Pattern[str] = re.compile(".*")
    """The part of that field that identifies the document."""


class Task(Section):
    """What the benchmark asks. It is needed to judge the importance of its cues."""

    type: TaskType
    label: str = "label"
    choices: list[str] = Field(default_factory=list)
    """The labels. For `choice`, they are the options' fields, which the label counts from 0."""
    files: list[str] | None = None
    """The files whose cues are judged. None means all of them."""
    most_items: PositiveInt | None = None
    instructions: str | None = None
    """The annotators' instructions. They replace the usual ones for the task's type."""

    @model_validator(mode="after")
    def _has_choices(self) -> Self:
        if self.type in {"choice", "classification"} and len(self.choices) < 2:
            raise ValueError(f"a task of type {self.type} needs its choices")
        return self


class Benchmark(OwnFiles):
    source: Name
    files: Patterns | None = None
    """None means every file of the source that suits the layout."""
    texts: Texts = Texts()
    task: Task | None = None
    shards: PositiveInt = 1
    licensed: bool = False
    """If true, its text is never sent to an endpoint or written to a list of sentences."""


class ContrastTask(Section):
    """What a contrast set asks, and how its pairs were made."""

    choices: Annotated[Selection[str], Field(min_length=2)] | None = None
    """The options of every item. By default they are found from the table."""
    instruction: str | None = None
    """It replaces the instruction in resources/negation/."""
    edit: Edit = "inserted"
    """Whether its makers inserted a cue into each original, or removed one."""


class ContrastSet(OwnFiles, ContrastTask):
    """A table of items without a cue and with it, whose labels are already known."""

    source: Name
    files: Patterns | None = None
    """None means every table of the source."""


class Scorecard(Section):
    contrast_set: Name = "jnli-neg"
    most_groups: PositiveInt | None = None
    """A model is scored on a seeded sample of this many groups. None means all of them."""


class BertTraining(Section):
    epochs: PositiveFloat
    batch_sentences: PositiveInt
    learning_rate: PositiveFloat


class RuleLabels(Section):
    datasets: Selection[Name]
    sentences: PositiveInt


class Bert(Section):
    model: Name
    labels: OwnSource | None
    """The source that has the training data, cues.jsonl."""
    rule_labels: RuleLabels | None
    """Instead of `labels`, train on the cues that the rule detector finds in these data sets."""
    folds: Annotated[int, Field(ge=2)]
    training: BertTraining
    most_sentences: PositiveInt | None
    """The detector reads a random sample of this size from each shard. None means all."""

    @model_validator(mode="after")
    def _has_one_kind_of_labels(self) -> Self:
        require_one(labels=self.labels, rule_labels=self.rule_labels)
        return self


class ChatModel(Section):
    """The settings that decide an endpoint's reply to a prompt."""

    base_url: str
    name: str
    temperature: float | None = None


class StandIns(Section):
    reviewer: str
    annotators: Annotated[list[str], Field(min_length=ANNOTATORS, max_length=ANNOTATORS)]


class Aggregation(Section):
    """How the annotators' scores are combined in a similarity task."""

    variance: Literal["population", "sample"]
    variance_limit: PositiveFloat
    smallest_change: PositiveFloat


class Importance(OwnFiles):
    """Its keys `files`, `sheet`, `columns` and so on describe the filled sheets."""

    datasets: list[Name]
    detector: Detector
    sheets: Name
    endpoint: Endpoint
    remover: str
    """The model's name at the endpoint."""
    temperature: Annotated[float, Field(ge=0, le=2)] | None
    """Set it to None for a model that refuses this parameter."""
    stand_ins: StandIns | None
    unedited_share: Annotated[float, Field(ge=0, le=1)]
    aggregation: Aggregation
    models: list[Name]
    """The models that are scored for the table `contrast`."""
    contrast_sets: list[Name] = Field(default_factory=list)
    """The entries of `negation.contrast_sets` that get rows in `importance` and `contrast`."""
    most_groups: PositiveInt | None = None
    """The models are scored on a seeded sample of this many groups of each contrast set."""

    @model_validator(mode="after")
    def _names_its_tables(self) -> Self:
        names = [f"{dataset}-{sheet}" for dataset in self.datasets for sheet in SHEETS]
        self.require_tables(names, has_main=False)
        return self


class Negation(Study):
    datasets: Selection[Name]
    detectors: Selection[Detector]
    further_kinds: list[FurtherKind]
    """Kinds of cue that the paper's tables leave out, and that get a table of their own."""
    benchmarks: dict[Name, Benchmark]
    bert: Bert
    importance: Importance
    contrast_sets: dict[Name, ContrastSet] = Field(default_factory=dict, validate_default=True)
    scorecard: Scorecard = Scorecard()

    @field_validator("contrast_sets", mode="before")
    @classmethod
    def _add_built_in_sets(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        names = {*BUILT_IN_CONTRAST_SETS, *given}
        return {name: with_built_in(name, given.get(name, {})) for name in sorted(names, key=str)}

    @model_validator(mode="after")
    def _names_are_contrast_sets(self) -> Self:
        used = self.importance.contrast_sets
        named = [*used, self.scorecard.contrast_set]
        require_among(named, self.contrast_sets, "is not in contrast_sets")
        names = [*self.importance.datasets, *used]
        if SCORECARD_PAIRS in [*names, *self.contrast_sets]:
            raise ValueError(
                f"the name '{SCORECARD_PAIRS}' is reserved. Give that data set another name"
            )
        if repeated := [name for name in used if names.count(name) > 1]:
            where = "importance.datasets and importance.contrast_sets"
            raise ValueError(f"'{repeated[0]}' is listed twice in {where}")
        return self

    @model_validator(mode="after")
    def _names_are_benchmarks(self) -> Self:
        learned_from = self.bert.rule_labels.datasets if self.bert.rule_labels else []
        named = [*self.datasets, *self.importance.datasets, *learned_from]
        require_among(named, self.benchmarks, "is not in benchmarks")
        for name in self.importance.datasets:
            benchmark = self.benchmarks[name]
            if not benchmark.task or benchmark.texts.layout not in {"rows", "squad"}:
                raise ValueError(f"importance.datasets: {name} has no task")
        return self

    def check_models(self, catalogue: Catalogue) -> None:
        require_models("negation.bert.model", [self.bert.model], catalogue.masked)
        require_models("negation.importance.models", self.importance.models, catalogue.causal)
