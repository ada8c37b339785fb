"""The `scorecard` section of the config."""

from typing import Annotated

from pydantic import AfterValidator

from rashisa.jobs.settings import Name, Section, refuse_repeats


class Scorecard(Section):
    models: Annotated[list[Name], AfterValidator(refuse_repeats)]
    """Entries of `models`. Each study has the settings of its measure, under `STUDY.scorecard`."""
