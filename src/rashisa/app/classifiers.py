"""The misuse study's candidate classifiers, in the form that its rules need."""

import json
from pathlib import Path

from rashisa.app.graph import Wildcards
from rashisa.app.models import Models
from rashisa.app.settings import Model
from rashisa.app.sources import Sources
from rashisa.jobs.errors import InputError
from rashisa.misuse.settings import Candidate

FOLDERS = {"0/1": "binary", "label": "label", "def.+label": "definition"}


class Classifiers:
    def __init__(self, models: Models, sources: Sources, folder: str) -> None:
        self.models, self.graph = models, models.driver.graph
        self.settings = settings = models.driver.settings.misuse.classifier
        corpus = models.driver.settings.misuse.corpus.source
        if settings.endpoint and sources.is_licensed(corpus):
            raise InputError(
                f"misuse.corpus.source: {corpus} is licensed, so no endpoint may see it."
            )
        self.choice = f"{folder}/classifier.json"
        self.trials = [
            f"{folder}/trials/{candidate.model}/{FOLDERS[candidate.format]}/verdicts.parquet"
            for candidate in settings.candidates
        ]
        # An endpoint gets a single job, so that its request limits hold for the whole run.
        self.shards = 1 if settings.endpoint else settings.shards
        names = [c.model for c in [*settings.candidates, settings.without_labels]]
        self.at_endpoint = {name: self.unpinned(name) for name in names if settings.endpoint}

    def unpinned(self, name: str) -> dict[str, str]:
        """Describe a model at an endpoint. It is not downloaded, so it has no pin file."""
        return self.models[name].model_dump(include={"source", "system_message"}, exclude_none=True)

    def format_of(self, wildcards: Wildcards) -> str:
        return next(name for name, folder in FOLDERS.items() if folder == wildcards.format)

    def pins(self, names: list[str]) -> list[str]:
        """Return the models' pin files. Models at an endpoint have none."""
        return [] if self.settings.endpoint else [self.models.pinned(name) for name in names]

    def tried(self, _wildcards: Wildcards = None) -> list[Candidate]:
        trials = zip(self.settings.candidates, self.trials, strict=True)
        return [candidate for candidate, trial in trials if not self.graph.waits_for(trial)]

    def comparison(self, table: str) -> list[str]:
        """Return the paper's Table 1 as an input, or nothing while it waits for labels."""
        return [] if self.graph.waits_for(table) else [table]

    def contenders(self, table: str) -> list[str]:
        candidates = self.tried() if self.comparison(table) else [self.settings.without_labels]
        return self.pins(sorted({candidate.model for candidate in candidates}))

    def model_of(self, wildcards: Wildcards) -> Model:
        """Return the model that a job runs.

        For a shard, that is the best candidate. It is not known while the run is planned, but
        Snakemake calls this again just before it submits the shard.
        """
        kind, name, *_ = wildcards.job.split("/")
        if kind == "trials":
            return self.models[name]
        winner = json.loads(Path(self.choice).read_bytes()) if Path(self.choice).exists() else {}
        fallback = self.models[self.settings.without_labels.model]
        return self.models.catalogue.get(winner.get("model", ""), fallback)
