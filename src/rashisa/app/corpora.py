"""Give the negation study's rules the files, shards and origins of its data sets."""

from pathlib import Path

from rashisa.app.graph import Wildcards
from rashisa.app.sources import Brought, Sources
from rashisa.files.rows import suffix_of
from rashisa.jobs.errors import InputError
from rashisa.negation.records import bccwj_files
from rashisa.negation.settings import Task
from rashisa.text.treebank import treebank_files

FINDERS = {"treebank": treebank_files, "bccwj": bccwj_files}


def _tables(files: list[Path]) -> list[Path]:
    suffixes = {".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".parquet"}
    return [file for file in files if suffix_of(file) in suffixes]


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

    def table(self, dataset: str) -> Brought:
        benchmark = self.benchmarks[dataset]
        source, texts = benchmark.source, benchmark.texts
        needs = f"It needs the fields {', '.join(texts.fields)}, as docs/negation.md describes."

        def every_file() -> list[str]:
            return self.sources.files(source, FINDERS.get(texts.layout, list), needs=needs)

        return self.sources.table(source, benchmark, dataset, every_file, needs)

    def contrast_set(self, name: str) -> Brought:
        settings = self.settings.contrast_sets[name]
        needs = "It needs a labelled contrast set, as docs/negation.md describes."

        def every_table() -> list[str]:
            return self.sources.files(settings.source, _tables, needs=needs)

        return self.sources.table(settings.source, settings, name, every_table, needs)

    def origin(self, dataset: str) -> str:
        return self.table(dataset).origin()

    def task(self, wildcards: Wildcards) -> Task | None:
        return self.benchmarks[wildcards.dataset].task

    def files(self, dataset: str) -> list[str]:
        return self.table(dataset).files()

    def shard_count(self, dataset: str) -> int:
        """A shard holds whole files. A task needs one shard, since its items index all files."""
        benchmark = self.benchmarks[dataset]
        return 1 if benchmark.task else min(benchmark.shards, len(self.files(dataset)))

    def shard_files(self, wildcards: Wildcards) -> list[str]:
        return self.files(wildcards.dataset)[
            int(wildcards.shard) :: self.shard_count(wildcards.dataset)
        ]

    def judged_files(self, wildcards: Wildcards) -> list[int]:
        """Return the indices of the data set's files whose cues are judged."""
        name, task = wildcards.dataset, self.task(wildcards)
        files = self.files(name)
        if not (task and task.files):
            return list(range(len(files)))
        judged = self.sources.matching(self.benchmarks[name].source, task.files)
        if unknown := set(judged) - set(files):
            cause = f"{min(unknown)} is not among its files"
            raise InputError(f"negation.benchmarks.{name}.task.files: {cause}")
        return [files.index(file) for file in judged]

    def shards(self, kind: str, dataset: str) -> list[str]:
        """`kind` is `sentences`, or the name of the detector whose cues are wanted."""
        return [
            f"{self.folder}/{kind}/{dataset}/{n}.parquet" for n in range(self.shard_count(dataset))
        ]

    def read_by(self, detector: str, names: list[str]) -> list[str]:
        """Return the data sets whose cues do not wait. If all of them wait, return them all."""
        ready = [n for n in names if not any(map(self.graph.waits_for, self.shards(detector, n)))]
        return ready or names

    def comparable(self, _wildcards: Wildcards = None) -> list[str]:
        """Return the data sets that both detectors read and whose text may be listed."""
        return self.read_by("bert", [n for n in self.settings.datasets if not self.is_licensed(n)])
