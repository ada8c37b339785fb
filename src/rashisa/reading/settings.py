"""The `reading` section of the config."""

from typing import Literal

from rashisa.jobs.settings import Name, Section, Selection

Measure = Literal["fpt", "total"]


class Reading(Section):
    corpus: Name
    separator: str
    """What stands between two segments of the text: nothing in Japanese, a space in English."""
    measures: Selection[Measure]
    untuned_models: Selection[Name]
