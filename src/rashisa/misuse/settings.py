"""The `misuse` section of the config."""

from typing import Literal

from rashisa.jobs.settings import Name, Section, Selection

ContextKind = Literal["left", "both"]


class Misuse(Section):
    models: Selection[Name]
    item_sets: Selection[Name]
    """Each is resources/misuse/NAME.tsv, with its sentences in resources/misuse/carriers.tsv."""
    contexts: Selection[ContextKind]
