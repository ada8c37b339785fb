"""The scorecard's models, as its rule sees them."""

from rashisa.app.graph import Graph, Wildcards
from rashisa.app.series import checkpoints_of
from rashisa.jobs.errors import InputError
from rashisa.scorecard.rows import NOT_FOR_MASKED_MODELS, STUDIES
from rashisa.scorecard.tables import Entry

NO_MODELS = "scorecard.models is empty. List entries of models there, or run `rashisa score MODEL`."


class Entries:
    def __init__(self, graph: Graph) -> None:
        self.graph, self.models = graph, graph.settings.models
        self.places = {
            own: (self.models[name].label or name, step)
            for name in graph.settings.scorecard.models
            for step, own in checkpoints_of(name, self.models[name]).items()
        }
        """The label and the training step of each entry of `models` that is scored."""
        self.has_series = any(step is not None for _, step in self.places.values())

    def _path(self, study: str, name: str) -> str:
        return f"{self.graph.results}/{study}/measures/{name}.parquet"

    def _inapplicable(self, name: str) -> dict[str, str]:
        return NOT_FOR_MASKED_MODELS if self.models[name].masked else {}

    def _applicable(self) -> list[tuple[str, str]]:
        return [(s, n) for n in self.places for s in STUDIES if s not in self._inapplicable(n)]

    def measures(self, _wildcards: Wildcards) -> list[str]:
        """A model or a data set that waits does not hold up the others."""
        return self.graph.available([self._path(*each) for each in self._applicable()])

    def measured(self, _wildcards: Wildcards) -> list[tuple[str, str]]:
        """The study and the entry of each of `measures`."""
        return [each for each in self._applicable() if not self.graph.waits_for(self._path(*each))]

    def entries(self, _wildcards: Wildcards) -> list[Entry]:
        blanks = {name: dict(self._inapplicable(name)) for name in self.places}
        for study, name in self._applicable():
            if waits := self.graph.waits_for(self._path(study, name)):
                blanks[name][study] = " ".join(waits)
        return [Entry(name, *place, blanks[name]) for name, place in self.places.items()]

    def required(self, _wildcards: Wildcards) -> list[str]:
        """An input function for the target, which has nothing to build without a model."""
        if not self.places:
            raise InputError(NO_MODELS)
        return []
