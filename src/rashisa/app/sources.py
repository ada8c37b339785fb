"""Where each input comes from: the user's folder, a sample, a download, or nowhere yet."""

from collections.abc import Callable
from pathlib import Path

from rashisa.app.driver import Driver
from rashisa.app.graph import Wildcards
from rashisa.files.documents import read_yaml
from rashisa.files.settings import Origin, Source
from rashisa.jobs import digests
from rashisa.jobs.errors import InputError
from rashisa.jobs.settings import nearest

TABLE_SUFFIXES = [".csv", ".csv.gz", ".tsv", ".tsv.gz", ".xlsx"]


class Sources:
    def __init__(self, driver: Driver) -> None:
        self.graph, self.root = driver.graph, driver.root
        self.catalogue = read_yaml(self.root / "resources/sources.yaml", dict[str, Source])
        self.downloads = driver.settings.cache_dir / "downloads"

    def __getitem__(self, name: str) -> Source:
        if name in self.catalogue:
            return self.catalogue[name]
        if (self.graph.settings.data_dir / name).is_dir():
            return Source(credit="", licence="", how_to_get="It is your own data set.")
        raise InputError(
            f"'{name}' is neither in resources/sources.yaml nor a folder in "
            f"{self.graph.settings.data_dir}. {nearest(name, self.catalogue)}"
        )

    def origin(self, name: str) -> Origin:
        return self[name].origin

    def link(self, wildcards: Wildcards) -> tuple[str, str | None]:
        """The URL and the checksum of one file."""
        source = self[wildcards.source]
        return (source.url or "").format(file=wildcards.file), source.files[wildcards.file]

    def by_hand(self, name: str, file: str = "") -> Path:
        return self.graph.settings.data_dir / name / file

    def _place(self, name: str) -> Path:
        folder = self[name].folder
        return self.root / folder if folder else self.by_hand(name)

    def _wait(self, name: str, path: Path) -> str:
        advice = self[name].how_to_get or "resources/sources.yaml has no download for it."
        self.graph.missing[str(path)] = f"{path} is missing. {advice}"
        return str(path)

    def file(self, name: str, file: str) -> str:
        """A copy in `data_dir` is used as it is. No rule ever writes there."""
        source, path = self[name], self._place(name) / file
        if path.exists():
            return str(path)
        if file not in source.files:
            return self._wait(name, path)
        fetched, sha256 = self.downloads / name / file, source.files[file]
        if sha256 and fetched.exists() and digests.of_bytes(fetched) == sha256:
            self.graph.given.add(str(fetched))  # another run may have fetched it
        return str(fetched)

    def table(self, name: str, stem: str) -> str:
        """The table of that name, in whichever format the user saved it."""
        found = [p for s in TABLE_SUFFIXES if (p := self._place(name) / (stem + s)).exists()]
        if len(found) > 1:
            raise InputError(f"{' and '.join(map(str, found))} are the same table. Keep one.")
        return self.file(name, found[0].name if found else f"{stem}.csv")

    def files(
        self, name: str, find: Callable[[Path], list[Path]] = digests.visible_files
    ) -> list[str]:
        """Every pinned file of a public source; of any other, what `find` sees in its folder."""
        if self[name].files:
            return [self.file(name, file) for file in self[name].files]
        found = [str(path) for path in find(self._place(name))]
        return found or [self._wait(name, self._place(name) / "*")]
