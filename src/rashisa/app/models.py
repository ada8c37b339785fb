"""The catalogue of models, as rules see it."""

import json
from pathlib import Path
from typing import Any

from rashisa.app.driver import Driver
from rashisa.app.graph import Wildcards
from rashisa.app.settings import Model
from rashisa.jobs.job import altered, read_record


def _holds_adapter(folder: str | Path) -> bool:
    return Path(folder, "adapter_config.json").exists()


class Models:
    def __init__(self, driver: Driver) -> None:
        self.driver = driver
        self.catalogue = driver.settings.models
        self.pattern = f"{driver.graph.results}/data/models/{{model}}.json"
        self._probed: set[str] = set()

    def __getitem__(self, name: str) -> Model:
        return self.catalogue[name]

    def folder(self, wildcards: Wildcards) -> list[str]:
        """A model in a folder is an input like any other, known by its content.

        So is the base of an adapter in a folder, if that is a folder too.
        """
        path = Path(self[wildcards.model].source or "").expanduser()
        if not path.is_dir():
            return []
        base = None
        if _holds_adapter(path):
            from rashisa.files.hub import base_of  # slow to import, and rarely needed

            base = base_of(str(path), None)
        paths = [path, Path(base[0]).expanduser()] if base else [path]
        return [str(each) for each in paths if each.is_dir()]

    def earlier_pin(self, wildcards: Wildcards) -> dict[str, Any]:
        """The existing pin, if the model's source and revision have not changed since."""
        model, pin = self[wildcards.model], Path(self.pattern.format(model=wildcards.model))
        graph = self.driver.graph
        record = read_record(
            graph.record_of(graph.rules["fetch_model"], {"model": wildcards.model})
        )
        asked = [record.get("settings", {}).get(name) for name in ["source", "revision"]]
        if asked != [model.source, model.revision] or not pin.exists():
            return {}
        is_own = "outputs" not in record or not altered({"pin": pin}, record)
        return json.loads(pin.read_bytes()) if is_own else {}

    def pinned(self, name: str) -> str:
        """The file that names a model's exact revision. It waits if the hub will not give it."""
        graph, path = self.driver.graph, self.pattern.format(model=name)
        self.driver.prepare()
        if name not in self._probed and self.driver.asks_the_hub:
            self._probed.add(name)
            node = graph.producer(path)
            # An adapter in a folder can still need a base from the hub.
            folders = node.job.input_paths if node else []
            if node and all(map(_holds_adapter, folders)) and graph.is_stale(node):
                from rashisa.files.hub import obstacle  # slow to import, and rarely needed

                if message := obstacle(str(self[name].source), self[name].revision):
                    graph.missing[path] = message
        return path

    def of_job(self, wildcards: Wildcards) -> str:
        return self.pinned(wildcards.model)

    def gpus(self, wildcards: Wildcards) -> int:
        return self[wildcards.model].gpus

    def memory_mb(self, wildcards: Wildcards) -> int:
        return self[wildcards.model].memory_gb * 1024
