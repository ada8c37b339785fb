import re

from rashisa.app.graph import CHEAP, COSTLY, LARGE, in_order
from rashisa.app.parts import parts_of
from rashisa.app.settings import STUDIES
from rashisa.app.targets import figures
from rashisa.jobs.settings import FOR_THE_SCORECARD

parts = parts_of(workflow, config)
driver, sources, models, targets = parts.driver, parts.sources, parts.models, parts.targets
settings, available, resource = driver.settings, driver.graph.available, driver.resource
RESULTS = driver.graph.results


def one_of(names):
    """A wildcard's constraint."""
    return "|".join(map(re.escape, names)) or "(?!)"


wildcard_constraints:
    **dict.fromkeys(["model", "dataset", "source", "study"], "[^/]+"),
    seed=r"\d+",


rule all:
    input:
        targets.report,


for part in ["data", *STUDIES, "scorecard", "report"]:

    include: f"{part}.smk"


for study in STUDIES:

    rule:
        name:
            study
        input:
            targets.tables(study),


driver.take_over()
