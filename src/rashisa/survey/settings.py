"""The `survey` section of the config."""

from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    Field,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from rashisa.files.normal_form import composed, squeezed
from rashisa.files.settings import OwnFiles, OwnSource
from rashisa.jobs.settings import (
    Catalogue,
    Lora,
    Name,
    Section,
    Seed,
    Selection,
    Share,
    Study,
    require_among,
    require_models,
)

UNITS = "rashisa.survey.representations"
REPRESENTATIONS = [f.stem for f in Path(__file__).with_name("representations").glob("[!_]*.py")]
Line = Annotated[str, Field(pattern=r"^[^\n\r]*\S[^\n\r]*$"), AfterValidator(composed)]
Names = Annotated[list[Name], AfterValidator(lambda names: list(dict.fromkeys(names)))]


class BlankModel(Section):
    """Qwen2's architecture with random weights, and the survey's lines as its vocabulary."""

    layers: PositiveInt
    width: PositiveInt
    heads: PositiveInt

    @model_validator(mode="after")
    def _heads_have_an_even_width(self) -> Self:
        if self.width % (2 * self.heads):
            raise ValueError("width must be a multiple of twice the heads")
        return self


class NoiseLevel(Section):
    sample_rate: Annotated[float, Field(gt=0, le=1)] = 1
    logit_deviation: NonNegativeFloat = 0
    dirichlet: PositiveFloat | None = None
    """If set, shares from a Dirichlet distribution with this parameter replace the answers."""


class Training(Section):
    steps: PositiveInt
    batch_examples: PositiveInt
    accumulated_batches: PositiveInt
    """The number of batches in one step. They are divided among the GPUs."""
    learning_rate: PositiveFloat
    most_questions: PositiveInt
    """The largest number of questions in one example."""
    lora: Lora | None
    """None trains every weight."""
    checkpoints: PositiveInt
    """The number of checkpoints to evaluate. They are evenly spaced, and end at the last step."""


class Evaluation(Section):
    test_cells: Annotated[int, Field(ge=2)]
    validation_cells: PositiveInt
    samples: PositiveInt
    """The number of answers drawn for a sampled estimate of a single-answer representation."""
    repeats: dict[Name, PositiveInt]
    """How often each question is asked, by representation. The default is once."""


class Scale(Section):
    options: Annotated[list[Line], Field(min_length=2)]
    """They are listed in the order of the scale."""
    counts_from: list[Annotated[int, Field(le=100)]] | None = None
    """The lowest count of each option, if the options are bands of a count such as days a week."""

    @model_validator(mode="after")
    def _options_can_be_told_apart(self) -> Self:
        if len(set(map(squeezed, self.options))) < len(self.options):
            raise ValueError("two options differ only in case, width or spaces")
        starts = self.counts_from or list(range(len(self.options)))
        if starts != sorted({0, *starts}) or len(starts) != len(self.options) or starts[0]:
            raise ValueError("counts_from must rise from 0, with one number an option")
        return self


class RealQuestion(Scale):
    question: Line
    column: str | None = None
    """The header of its column of answers. The default is the question's text."""
    unseen: bool = False


class Design(Section):
    """How a real survey's rows are grouped into cells, and which of them are held out."""

    attributes: Selection[Line]
    questions: Selection[RealQuestion] | None = None
    """If this is None, the questions are read from a table."""
    repeats: Literal["all", "first", "last"] = "all"
    """Which of one respondent's rows are used."""
    held_out_share: Share = 0.3
    fewest_held_out: PositiveInt = 5
    """A cell is evaluated on a question only if this many held-out respondents answered it."""


class RealSurvey(Design, OwnFiles):
    source: Name = "own-survey"
    question_file: str | None = None
    """A table of questions under resources/, in place of the one beside the answers."""

    @model_validator(mode="after")
    def _names_its_tables(self) -> Self:
        self.require_tables(["answers", "questions"])
        return self


FUKUI = {
    "source": "fukui",
    "files": ["20*.csv"],
    "question_file": "survey/fukui.tsv",
    "attributes": ["性別", "年代"],
    "columns": {"respondent": "会員ID"},
    "codes": {"0": "いいえ", "1": "はい", "性別": {"男": "男性", "女": "女性", "無回答": None}},
}


class ScorecardSurvey(RealSurvey):
    """The survey behind the scorecard's two rows. It does not depend on `survey.real`."""

    repeats: Literal["all", "first", "last"] = "first"
    fewest_held_out: PositiveInt = 30
    most_questions: Annotated[int, Field(ge=2)] | None = None
    """The size of a random sample of the questions. None asks all of them."""

    @model_validator(mode="before")
    @classmethod
    def _is_fukui_by_default(cls, values: Any) -> Any:
        """Fukui's files, columns and codes are defaults only while the source is Fukui."""
        is_fukui = isinstance(values, dict) and values.get("source", "fukui") == "fukui"
        return FUKUI | values if is_fukui else values


class NewQuestion(Scale):
    question: Line
    group: dict[Line, Line] = Field(default_factory=dict)


class Predictions(Section):
    representation: Name
    noise: Name
    questions: list[NewQuestion]

    @model_validator(mode="after")
    def _a_question_has_one_scale(self) -> Self:
        scales = {(q.question, str([q.options, q.counts_from])) for q in self.questions}
        if len(scales) > len(dict(scales)):
            raise ValueError("a question that is put to several groups must keep its options")
        return self


class Replicated(Section):
    """Further seeds for some runs. Names that the study does not run are ignored."""

    representations: Selection[Name]
    noise: Selection[Name]
    seeds: Selection[Seed]


class Survey(Study):
    personas: Literal["nemotron", "margins"]
    respondents: PositiveInt
    income: OwnSource | None
    """A source with a table named income. None uses resources/survey/income.tsv."""
    real: RealSurvey | None
    model: Name
    gpus: PositiveInt
    representations: Names
    """An empty list tunes no model."""
    noise: Selection[Name]
    noise_levels: dict[Name, NoiseLevel]
    seeds: Selection[Seed]
    replicated: Replicated | None
    training: Training
    evaluation: Evaluation
    predictions: Predictions
    untuned_models: Names = Field(default_factory=list)
    """Models that are asked the survey's questions without any tuning."""
    scorecard: ScorecardSurvey = ScorecardSurvey.model_validate({})

    @model_validator(mode="after")
    def _names_exist(self) -> Self:
        named = [*self.representations, *self.evaluation.repeats, self.predictions.representation]
        require_among(named, REPRESENTATIONS, "is not a representation")
        require_among([*self.noise, self.predictions.noise], self.noise_levels, "is no noise level")
        if further := self.replicated:
            require_among(further.representations, REPRESENTATIONS, "is not a representation")
            require_among(further.noise, self.noise_levels, "is no noise level")
        return self

    def seeds_of(self, representation: str, noise: str) -> list[int]:
        further = self.replicated
        if further and representation in further.representations and noise in further.noise:
            return list(dict.fromkeys([*self.seeds, *further.seeds]))
        return list(self.seeds)

    def runs(self) -> list[tuple[str, str, int]]:
        """The representation, noise level and seed of each tuning run."""
        return [
            (representation, noise, seed)
            for representation, noise in product(self.representations, self.noise)
            for seed in self.seeds_of(representation, noise)
        ]

    def check_models(self, catalogue: Catalogue) -> None:
        require_models("survey.model", [self.model], catalogue.causal + catalogue.blank)
        require_models("survey.untuned_models", self.untuned_models, catalogue.causal)
        if self.model in catalogue.blank and self.training.lora:
            raise ValueError("survey.training.lora must be null for a blank model")
