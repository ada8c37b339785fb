"""Where each input comes from: the user's folder, a sample, a download, or nowhere yet."""

import os
from collections.abc import Callable
from pathlib import Path

from rashisa.app.driver import Driver
from rashisa.app.graph import Wildcards
from rashisa.files.documents import read_yaml
from rashisa.files.settings import Origin, Source
from rashisa.files.suffixes import TABLES
from rashisa.jobs import digests
from rashisa.jobs.errors import InputError
from rashisa.jobs.settings import Endpoint, checked, nearest
from rashisa.lm.replies import cache_folder

Finder = Callable[[Path], list[Path]]
WITHOUT_LICENCES = "config/open-large.yaml runs the same models on data that needs no licence."


class Sources:
    def __init__(self, driver: Driver) -> None:
        self.driver, self.graph, self.root = driver, driver.graph, driver.root
        self.used: dict[str, str] = {}
        """For each input that was asked for, its source."""
        self.catalogue = read_yaml(self.root / "resources/sources.yaml", dict[str, Source])
        for name, changes in driver.settings.sources.items():
            entry = self.catalogue[name].model_dump() if name in self.catalogue else {}
            self.catalogue[name] = checked(Source, entry | changes, f"The config's sources.{name}")
        self.downloads = driver.settings.cache_dir / "downloads"
        self.replies = driver.settings.cache_dir / "replies"

    def __getitem__(self, name: str) -> Source:
        if name in self.catalogue:
            return self.catalogue[name]
        if (self.graph.settings.data_dir / name).is_dir():
            return Source(credit="", licence="", how_to_get="It is your own data set.")
        known = [*self.catalogue, *(path.name for path in self.graph.settings.data_dir.glob("*/"))]
        raise InputError(
            f"'{name}' is neither in resources/sources.yaml nor a folder in "
            f"{self.graph.settings.data_dir}. {nearest(name, known)}"
        )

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
        folder = self[name].folder
        return self.root / folder if folder else self.by_hand(name)

    def _wait(self, name: str, path: Path) -> str:
        advice = self[name].how_to_get or "resources/sources.yaml has no download for it."
        other_way = f" {WITHOUT_LICENCES}" if self[name].licensed else ""
        self.graph.missing[str(path)] = f"{path} is missing. {advice}{other_way}"
        return str(path)

    def file(self, name: str, file: str) -> str:
        """A copy in `data_dir` is used as it is. No rule ever writes there."""
        source, path = self[name], self._place(name) / file
        self.used |= dict.fromkeys([str(path), str(self.downloads / name / file)], name)
        if path.exists():
            return str(path)
        if file not in source.files:
            return self._wait(name, path)
        fetched, checksums = self.downloads / name / file, source.checksums(file)
        if checksums and fetched.exists() and digests.of_bytes(fetched) in checksums:
            self.graph.given.add(str(fetched))  # another run may have fetched it
        return str(fetched)

    def _tables(self, name: str, stem: str) -> list[Path]:
        return [path for suffix in TABLES if (path := self._place(name) / (stem + suffix)).exists()]

    def has_table(self, name: str, stem: str) -> bool:
        return bool(self._tables(name, stem))

    def table(self, name: str, stem: str, usual_suffix: str = ".csv") -> str:
        """The table of that name, in whichever format the user saved it."""
        if len(found := self._tables(name, stem)) > 1:
            raise InputError(f"{' and '.join(map(str, found))} are the same table. Keep one.")
        return self.file(name, found[0].name if found else stem + usual_suffix)

    def files(
        self, name: str, find: Finder = digests.visible_files, own_first: bool = False
    ) -> list[str]:
        """Every pinned file of a public source; of any other, what `find` sees in its folder.

        With `own_first`, what the user has there takes the place of the pinned files.
        """
        found = [str(path) for path in find(self._place(name))]
        self.used |= dict.fromkeys(found, name)
        if self[name].files and not (own_first and found):
            return [self.file(name, file) for file in self[name].files]
        return found or [self._wait(name, self._place(name) / "*")]

    def issued(self, name: str, file: str, archive: Path) -> list[str]:
        """A filled sheet's key: the copy that lies beside it, and every version ever written."""
        beside, earlier = self.file(name, file), sorted(map(str, archive.glob("*.jsonl")))
        return earlier if earlier and not Path(beside).exists() else [beside, *earlier]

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
