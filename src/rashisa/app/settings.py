"""The whole config, checked when the workflow loads."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    NonNegativeInt,
    PositiveInt,
    model_validator,
)

from rashisa.app.series import by_step, members
from rashisa.jobs.errors import InputError
from rashisa.jobs.settings import (
    Catalogue,
    Name,
    Section,
    Seed,
    Study,
    checked,
    refuse_repeats,
    require_among,
    require_models,
    require_one,
)
from rashisa.misuse.settings import Misuse
from rashisa.negation.settings import Negation
from rashisa.reading.settings import Reading
from rashisa.scorecard.settings import Scorecard
from rashisa.style.settings import Style
from rashisa.survey.settings import BlankModel, Survey

# The Slurm plugin passes these through a shell.
SlurmName = Annotated[str, Field(pattern=r"^\w[\w.,@+-]*$")]
Folder = Annotated[Path, AfterValidator(Path.expanduser)]
Series = Annotated[
    dict[NonNegativeInt, str],
    Field(min_length=1),
    BeforeValidator(lambda given: by_step(given) if isinstance(given, list) else given),
]
"""By training step. In a list, each name must show its step."""


class Model(Section):
    source: str | None = None
    """A name on the model hub, or a folder."""
    blank: BlankModel | None = None
    """In place of `source`: the sizes of a model that the survey study trains from scratch."""
    revision: str | None = None
    revisions: Series | None = None
    """In place of `revision`: several revisions of `source`, for the scorecard's curves."""
    checkpoints: Series | None = None
    """In place of `source`: the folders of several checkpoints, for the scorecard's curves."""
    label: str | None = None
    """What the scorecard calls the model, in place of the entry's name."""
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
        require_one(source=self.source, blank=self.blank, checkpoints=self.checkpoints)
        if self.revisions and (self.revision or not self.source):
            raise ValueError("revisions needs a source, and takes the place of revision")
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


def _listed(studies: Any) -> Any:
    if isinstance(studies, list):
        require_among(map(str, studies), STUDIES, "is not a study")
    return list(STUDIES) if studies is None else studies


class Settings(Section):
    run: Name
    data_dir: Folder
    cache_dir: Folder
    seed: Seed
    based_on: dict[Name, bool]
    """The package's config files to read before the file that names them."""
    own: dict[str, Any]
    """For the user's own rules. Ours do not read it."""
    sources: dict[Name, dict[str, Any]]
    """Changes to the entries of resources/sources.yaml."""
    cluster: Cluster
    models: dict[Name, Model]
    studies: Annotated[list[Name], BeforeValidator(_listed), AfterValidator(refuse_repeats)]
    """Those that a run without targets builds, and that the report shows. null is all of them."""
    scorecard: Scorecard
    # A line here is all that registers a study. Its other parts are found by its name.
    misuse: Misuse
    style: Style
    survey: Survey
    reading: Reading
    negation: Negation

    @model_validator(mode="after")
    def _studies_pick_from_the_catalogue(self) -> Self:
        models = [(name, model) for name, model in self.models.items() if not model.revisions]
        catalogue = Catalogue(
            causal=[name for name, model in models if model.source and not model.masked],
            masked=[name for name, model in models if model.source and model.masked],
            blank=[name for name, model in models if model.blank],
        )
        for study in STUDIES:
            getattr(self, study).check_models(catalogue)
        return self

    @model_validator(mode="after")
    def _scorecard_picks_from_the_catalogue(self) -> Self:
        """Each checkpoint of a series that it lists becomes an entry of the catalogue."""
        scored = self.scorecard.models
        require_models(
            "scorecard.models", scored, [n for n, m in self.models.items() if not m.blank]
        )
        labels = [self.models[name].label or name for name in scored]
        if shared := [label for label in labels if labels.count(label) > 1]:
            raise ValueError(f"scorecard.models: two models have the label '{shared[0]}'")
        for name in scored:
            for own, checkpoint in members(name, self.models[name]).items():
                if self.models.setdefault(own, checkpoint) != checkpoint:
                    raise ValueError(f"models: '{own}' is the name of a checkpoint of '{name}'")
        return self


STUDIES = tuple(
    name
    for name, field in Settings.model_fields.items()
    if field.annotation in Study.__subclasses__()
)


def check(config: dict[str, Any]) -> Settings:
    if "keep_across_code_changes" in config:
        raise InputError(
            "The setting keep_across_code_changes is gone, since an upgrade now keeps costly "
            "results by itself. In a folder that `rashisa init` 0.1.0 made, run "
            "`rashisa init --upgrade .`. Anywhere else, remove that line."
        )
    return checked(Settings, config, "The config is not valid")
