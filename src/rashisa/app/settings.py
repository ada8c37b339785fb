"""The whole config, checked when the workflow loads."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, NonNegativeInt, PositiveInt, model_validator

from rashisa.jobs.settings import Name, Section, Seed, checked, require_among, require_one
from rashisa.misuse.settings import Misuse
from rashisa.negation.settings import Negation
from rashisa.reading.settings import Reading
from rashisa.style.settings import Style
from rashisa.survey.settings import BlankModel, Survey

Study = Literal["misuse", "style", "survey", "reading", "negation"]
# The Slurm plugin passes these through a shell.
SlurmName = Annotated[str, Field(pattern=r"^\w[\w.,@+-]*$")]
Folder = Annotated[Path, AfterValidator(Path.expanduser)]


class Model(Section):
    source: str | None = None
    """A name on the model hub, or a folder."""
    blank: BlankModel | None = None
    """In place of `source`: the sizes of a model that the survey study trains from scratch."""
    revision: str | None = None
    dtype: Literal["auto", "float32", "bfloat16", "float16", "nf4"] = "auto"
    trust_remote_code: bool = False
    masked: bool = False
    """A masked model such as BERT, and not a causal one."""
    system_message: str | None = None
    """It goes before every chat that the model is given."""
    gpus: PositiveInt = 1
    memory_gb: PositiveInt = 32
    """The job's main memory, not the GPU's."""

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        require_one(source=self.source, blank=self.blank)
        return self


class Cluster(Section):
    account: SlurmName | None
    cpu_partition: SlurmName | None
    gpu_partition: SlurmName | None
    gpu_type: Annotated[str, Field(pattern=r"^[A-Za-z0-9_.]+$")] | None
    """The pattern is the Slurm plugin's. For a name with a hyphen, use `gpu_constraint`."""
    gpu_constraint: str | None
    require_gpu: bool
    most_memory_gb: PositiveInt | None
    most_minutes: PositiveInt | None
    """The site's limits. No job asks for more."""
    resubmissions: NonNegativeInt


class Settings(Section):
    run: Name
    data_dir: Folder
    cache_dir: Folder
    seed: Seed
    keep_across_code_changes: list[Study]
    sources: dict[Name, dict[str, Any]]
    """Laid over the entries of resources/sources.yaml, and checked with them."""
    cluster: Cluster
    models: dict[Name, Model]
    misuse: Misuse
    style: Style
    survey: Survey
    reading: Reading
    negation: Negation

    @model_validator(mode="after")
    def _studies_pick_from_the_catalogue(self) -> Self:
        pretrained = [name for name, model in self.models.items() if model.source]
        causal = [name for name in pretrained if not self.models[name].masked]
        classifier = self.misuse.classifier
        for setting, picked, valid in [
            ("misuse.classifier.candidates", [c.model for c in classifier.candidates], causal),
            ("misuse.classifier.without_labels", [classifier.without_labels.model], causal),
            (
                "negation.bert.model",
                [self.negation.bert.model],
                [n for n in pretrained if n not in causal],
            ),
            ("negation.importance.models", self.negation.importance.models, causal),
            ("style.hub_models", self.style.hub_models, causal),
            ("reading.model", [self.reading.model], causal),
            ("misuse.tuning.models", self.misuse.tuning.models, causal),
            ("misuse.models", self.misuse.models, pretrained),
            ("reading.untuned_models", self.reading.untuned_models, causal),
            (
                "survey.model",
                [self.survey.model],
                [n for n, m in self.models.items() if not m.masked],
            ),
        ]:
            require_among(picked, valid, "is not a usable entry of models", f"{setting}: ")
        masked = any(self.models[name].masked for name in self.misuse.models)
        if masked and "both" not in self.misuse.contexts:
            raise ValueError("misuse.contexts must hold 'both' for a masked model")
        if self.models[self.survey.model].blank and self.survey.training.lora:
            raise ValueError("survey.training.lora must be null for a blank model")
        return self


def check(config: dict[str, Any]) -> Settings:
    return checked(Settings, config, "The config is not valid")
