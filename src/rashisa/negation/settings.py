"""The `negation` section of the config."""

from typing import Literal, Self

from pydantic import model_validator

from rashisa.jobs.settings import Name, Section, Selection, nearest


class Texts(Section):
    """Where a file keeps its sentences."""

    layout: Literal["jsonl", "squad"] = "jsonl"
    fields: Selection[str]
    """Of each row; for `squad`, `question` or `context`."""
    split_sentences: bool = False


class Benchmark(Section):
    source: Name
    files: Selection[str]
    texts: Texts


class Negation(Section):
    datasets: Selection[Name]
    benchmarks: dict[Name, Benchmark]

    @model_validator(mode="after")
    def _datasets_are_benchmarks(self) -> Self:
        for name in self.datasets:
            if name not in self.benchmarks:
                raise ValueError(
                    f"datasets: '{name}' is not in benchmarks. {nearest(name, self.benchmarks)}"
                )
        return self
