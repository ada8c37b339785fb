"""Where each input comes from: the user's folder, a sample, a download, or nowhere yet."""

import os
from collections.abc import Callable
from pathlib import Path

from rashisa import ROOT
from rashisa.app.driver import Driver, nearby
from rashisa.app.graph import Wildcards
from rashisa.files.documents import read_yaml
from rashisa.files.settings import Origin, Source
from rashisa.files.tables import TABLES
from rashisa.jobs import digests
from rashisa.jobs.errors import InputError
from rashisa.jobs.settings import Endpoint, checked, nearest
from rashisa.lm.replies import cache_folder

Finder = Callable[[list[Path]], list[Path]]
LIST = "sources.yaml"
WITHOUT_LICENCES = "config/open-large.yaml runs the same models on data that needs no licence."


class Sources:
    def __init__(self, driver: Driver) -> None:
        self.driver, self.graph = driver, driver.graph
        self.used: dict[str, str] = {}
        """For each input that was asked for, its source."""
        self.catalogue: dict[str, Source] = {}
        for file in dict.fromkeys([ROOT / "resources" / LIST, driver.resource(LIST).absolute()]):
            self.catalogue |= read_yaml(file, dict[str, Source])
        for name, changes in driver.settings.sources.items():
            entry = self.catalogue[name].model_dump() if name in self.catalogue else {}
            self.catalogue[name] = checked(Source, entry | changes, f"The config's sources.{name}")
        self.downloads = driver.settings.cache_dir / "downloads"
        self.replies = driver.settings.cache_dir / "replies"

    def __getitem__(self, name: str) -> Source:
        if name in self.catalogue:
            return self.catalogue[name]
        if self.by_hand(name).is_dir() or self._users_outputs(self.by_hand(name)):
            return Source(credit="", licence="", how_to_get="It is your own data set.")
        known = [*self.catalogue, *(path.name for path in self.graph.settings.data_dir.glob("*/"))]
        raise InputError(
            f"'{name}' is neither in resources/sources.yaml nor a folder in "
            f"{self.graph.settings.data_dir}. {nearest(name, known)}"
        )

    def _users_outputs(self, folder: Path) -> list[Path]:
        """The outputs of the user's own rules below a folder. They may hold wildcards."""
        outputs = (Path(output) for rule in self.graph.users_rules for output in rule.outputs)
        return [output for output in outputs if output.is_relative_to(folder)]

    def _is_there(self, path: Path) -> bool:
        return path.exists() or self.graph.is_made_by_user(path)

    def is_licensed(self, name: str) -> bool:
        """Rules ask while they are parsed, before a user's rule that makes a folder is known."""
        return name in self.catalogue and self.catalogue[name].licensed

    def origin(self, name: str) -> Origin:
        return self[name].origin

    def terms(self, name: str) -> dict[str, str]:
        """What must travel with anything that is made from the source."""
        return self[name].model_dump(
            include={"credit", "licence", "origin", "version"}, exclude_none=True
        )

    def link(self, wildcards: Wildcards) -> tuple[str, list[str]]:
        """The URL and the checksums of one file."""
        source = self[wildcards.source]
        return (source.url or "").format(file=wildcards.file), source.checksums(wildcards.file)

    def by_hand(self, name: str, file: str = "") -> Path:
        return self.graph.settings.data_dir / name / file

    def _place(self, name: str) -> Path:
        if not (folder := self[name].folder):
            return self.by_hand(name)
        own = self.driver.workflow.folder / folder
        return nearby(own if own.exists() else ROOT / folder)

    def _wait(self, name: str, path: Path) -> str:
        advice = self[name].how_to_get or "resources/sources.yaml has no download for it."
        other_way = f" {WITHOUT_LICENCES}" if self[name].licensed else ""
        self.graph.missing[str(path)] = f"{path} is missing. {advice}{other_way}"
        return str(path)

    def file(self, name: str, file: str) -> str:
        """A copy in `data_dir` is used as it is. No rule ever writes there."""
        source, path = self[name], self._place(name) / file
        self.used |= dict.fromkeys([str(path), str(self.downloads / name / file)], name)
        if self._is_there(path):
            return str(path)
        if file not in source.files:
            return self._wait(name, path)
        fetched, checksums = self.downloads / name / file, source.checksums(file)
        if checksums and fetched.exists() and digests.of_bytes(fetched) in checksums:
            self.graph.given.add(str(fetched))  # another run may have fetched it
        return str(fetched)

    def _tables(self, name: str, stem: str) -> list[Path]:
        paths = [self._place(name) / (stem + suffix) for suffix in TABLES]
        return [path for path in paths if path.exists()] or list(filter(self._is_there, paths))[:1]

    def has_table(self, name: str, stem: str) -> bool:
        return bool(self._tables(name, stem))

    def table(self, name: str, stem: str, usual_suffix: str = ".csv") -> str:
        """The table of that name, in whichever format the user saved it."""
        if len(found := self._tables(name, stem)) > 1:
            raise InputError(f"{' and '.join(map(str, found))} are the same table. Keep one.")
        return self.file(name, found[0].name if found else stem + usual_suffix)

    def files(self, name: str, find: Finder = list, own_first: bool = False) -> list[str]:
        """Every pinned file of a public source; of any other, what `find` picks in its folder.

        With `own_first`, what the user has there takes the place of the pinned files.
        """
        place = self._place(name)
        planned = [path for path in self._users_outputs(place) if "{" not in str(path)]
        found = list(map(str, find(sorted({*digests.visible_files(place), *planned}))))
        self.used |= dict.fromkeys(found, name)
        if self[name].files and not (own_first and found):
            return [self.file(name, file) for file in self[name].files]
        return found or [self._wait(name, self._place(name) / "*")]

    def issued(self, name: str, file: str, archive: Path) -> list[str]:
        """A filled sheet's key: the copy that lies beside it, and every version ever written."""
        beside, earlier = self.file(name, file), sorted(map(str, archive.glob("*.jsonl")))
        return earlier if earlier and not self._is_there(Path(beside)) else [beside, *earlier]

    def api_key(self, endpoint: Endpoint) -> list[str]:
        """An input that makes a job wait while it has neither a key nor cached replies."""
        variable = endpoint.limits.api_key_variable
        if (
            not variable
            or os.environ.get(variable)
            or cache_folder(self.replies, endpoint.base_url).exists()
        ):
            return []
        self.graph.missing[variable] = f"Set {variable} to your key for {endpoint.base_url}."
        return [variable]
