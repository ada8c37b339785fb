"""The objects that the rules share."""

from dataclasses import dataclass
from typing import Any, ClassVar

from rashisa.app.driver import Driver
from rashisa.app.ending import Ending
from rashisa.app.layers import layered
from rashisa.app.models import Models
from rashisa.app.settings import check
from rashisa.app.sources import Sources
from rashisa.app.targets import Targets
from rashisa.jobs.errors import InputError


@dataclass(frozen=True)
class Parts:
    workflow: Any
    driver: Driver
    sources: Sources
    models: Models
    targets: Targets
    latest: ClassVar["Parts | None"] = None
    """The most recent instance. `rashisa check` has no other way to reach the parsed workflow."""


def parts_of(workflow: Any, config: dict[str, Any]) -> Parts:
    """Return the workflow's shared objects, and build them only on the first call.

    Snakemake parses a module again for each `use rule`, and all its rules must share one graph.
    """
    if not (parts := Parts.latest) or parts.workflow is not workflow:
        driver = Driver(workflow, config)
        targets = Targets(sources := Sources(driver))
        driver.at_end = Ending(targets).finish
        parts = Parts.latest = Parts(workflow, driver, sources, Models(driver), targets)
    elif check(layered(parts.driver.workflow, config)) != parts.driver.settings:
        raise InputError("A Snakefile can import rashisa with only one config.")
    return parts
