"""The negation study's data sets, as its rules see them."""

from pathlib import Path

from rashisa.app.graph import Wildcards
from rashisa.app.sources import Sources
from rashisa.jobs.errors import InputError
from rashisa.negation.settings import Task
from rashisa.text.treebank import treebank_files


def _text_files(files: list[Path]) -> list[Path]:
    return [file for file in files if file.suffix.lower() in {".txt", ".tsv"}]


class Corpora:
    def __init__(self, sources: Sources, folder: str) -> None:
        self.sources, self.graph, self.folder = sources, sources.graph, folder
        self.settings = self.graph.settings.negation
        self.benchmarks = self.settings.benchmarks
        for name in self.settings.importance.datasets:
            if self.is_licensed(name):
                raise InputError(
                    f"negation.importance.datasets: {name} is licensed, so no endpoint may see it."
                )

    def is_licensed(self, dataset: str) -> bool:
        benchmark = self.benchmarks[dataset]
        return benchmark.licensed or self.sources.is_licensed(benchmark.source)

    def origin(self, dataset: str) -> str:
        return self.sources.origin(self.benchmarks[dataset].source)

    def task(self, wildcards: Wildcards) -> Task | None:
        return self.benchmarks[wildcards.dataset].task

    def files(self, dataset: str) -> list[str]:
        benchmark = self.benchmarks[dataset]
        if benchmark.files:
            return [self.sources.file(benchmark.source, file) for file in benchmark.files]
        finders = {"treebank": treebank_files, "bccwj": _text_files}
        return self.sources.files(benchmark.source, finders.get(benchmark.texts.layout, list))

    def shard_count(self, dataset: str) -> int:
        """A shard is some whole files. A task's items point into one list of them."""
        benchmark = self.benchmarks[dataset]
        return 1 if benchmark.task else min(benchmark.shards, len(self.files(dataset)))

    def shard_files(self, wildcards: Wildcards) -> list[str]:
        return self.files(wildcards.dataset)[
            int(wildcards.shard) :: self.shard_count(wildcards.dataset)
        ]

    def judged_files(self, wildcards: Wildcards) -> list[int]:
        """The places, among a data set's files, of those whose cues are judged."""
        names, task = self.benchmarks[wildcards.dataset].files or [], self.task(wildcards)
        if task and task.files:
            return [names.index(name) for name in task.files]
        return list(range(len(self.files(wildcards.dataset))))

    def shards(self, kind: str, dataset: str) -> list[str]:
        """`kind` is `sentences`, or a detector's name for its cues."""
        return [
            f"{self.folder}/{kind}/{dataset}/{n}.parquet" for n in range(self.shard_count(dataset))
        ]

    def comparable(self, _wildcards: Wildcards = None) -> list[str]:
        """The data sets that both detectors read, and whose sentences may be listed."""
        names = [name for name in self.settings.datasets if not self.is_licensed(name)]
        ready = [n for n in names if not any(map(self.graph.waits_for, self.shards("bert", n)))]
        return ready or names
