"""Find each input: in the user's folder, among the samples or as a download. It may be missing."""

import os
from collections.abc import Callable, Iterable
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from rashisa import ROOT
from rashisa.app.driver import Driver, nearby
from rashisa.app.graph import Wildcards
from rashisa.files.documents import read_yaml
from rashisa.files.settings import OTHER_VERSION, UNSTATED, OwnFiles, Parsing, Source
from rashisa.files.tables import TABLES
from rashisa.jobs import digests
from rashisa.jobs.errors import InputError
from rashisa.jobs.settings import Endpoint, checked, nearest
from rashisa.lm.replies import cache_folder

Finder = Callable[[list[Path]], list[Path]]
LIST = "sources.yaml"
WITHOUT_LICENCES = "config/open-large.yaml runs the same models on data that needs no licence."


class Brought(NamedTuple):
    """A user's table, as the rules need it. Call its functions only after all rules are parsed."""

    files: Callable[..., list[str]]
    parsing: Parsing
    origin: Callable[..., str]
    is_there: Callable[[], bool]


class Sources:
    def __init__(self, driver: Driver) -> None:
        self.driver, self.graph = driver, driver.graph
        self.used: dict[str, str] = {}
        """Maps each input that a rule asked for to the name of its source."""
        self._stated: dict[str, str] = {}
        """Maps an input to its origin, if the study's settings state one."""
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
            return Source()
        known = [*self.catalogue, *(path.name for path in self.graph.settings.data_dir.glob("*/"))]
        raise InputError(
            f"'{name}' is neither in resources/sources.yaml nor a folder in "
            f"{self.graph.settings.data_dir}. {nearest(name, known)}"
        )

    def _users_outputs(self, folder: Path) -> list[Path]:
        """Return the outputs of the user's rules inside a folder. They may contain wildcards."""
        outputs = (Path(output) for rule in self.graph.users_rules for output in rule.outputs)
        return [output for output in outputs if output.is_relative_to(folder)]

    def _is_there(self, path: Path) -> bool:
        return path.exists() or self.graph.is_made_by_user(path)

    def is_licensed(self, name: str) -> bool:
        """Return whether a source is licensed.

        This looks only in the catalogue. Rules call it while they are parsed, before we know which
        folders the user's own rules will make.
        """
        return name in self.catalogue and self.catalogue[name].licensed

    def _is_altered(self, name: str, files: Iterable[str]) -> bool:
        """Return whether the user's copy of a public source differs from the pinned version."""
        source, place = self[name], self._place(name)
        own = (Path(file) for file in files if Path(file).is_relative_to(place))
        for path in own if source.url else []:
            pinned = str(path.relative_to(place))
            if pinned not in source.files:
                if not source.how_to_get:  # With how_to_get, the user is expected to add a file.
                    return True
            elif (sums := source.checksums(pinned)) and (
                not path.exists() or digests.of_bytes(path) not in sums
            ):
                return True
        return False

    def origin(self, name: str, files: Iterable[str], stated: str | None = None) -> str:
        """Return the origin of these files of a source. It is "people" only if that was stated."""
        origin = stated or self[name].origin or UNSTATED
        return f"{origin} ({OTHER_VERSION} of {name})" if self._is_altered(name, files) else origin

    def terms(self, name: str, files: Iterable[str]) -> dict[str, str]:
        """Return the credit, licence, version and origin to show with results from these files."""
        source, files = self[name], list(files)
        terms = source.model_dump(include={"credit", "licence", "version"}, exclude_none=True)
        if self._is_altered(name, files):
            terms["version"] = OTHER_VERSION
        stated = next((self._stated[file] for file in files if file in self._stated), None)
        return terms | {"origin": self.origin(name, files, stated)}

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

    def _wait(self, name: str, path: Path, needs: str = "") -> str:
        source = self[name]
        unlisted = "resources/sources.yaml has no download for it." if source.url else ""
        other_way = WITHOUT_LICENCES if source.licensed else ""
        parts = [f"{path} is missing.", source.how_to_get or needs or unlisted, other_way]
        self.graph.missing[str(path)] = " ".join(filter(None, parts))
        return str(path)

    def file(self, name: str, file: str, needs: str = "") -> str:
        """Return a source's file. A copy in `data_dir` is used as it is, and never overwritten."""
        source, path = self[name], self._place(name) / file
        if file in source.files and not path.exists() and Path(f"{path}.gz").exists():
            path = Path(f"{path}.gz")
        self.used |= dict.fromkeys([str(path), str(self.downloads / name / file)], name)
        if self._is_there(path):
            return str(path)
        if file not in source.files:
            return self._wait(name, path, needs)
        fetched, checksums = self.downloads / name / file, source.checksums(file)
        if checksums and fetched.exists() and digests.of_bytes(fetched) in checksums:
            self.graph.given.add(str(fetched))  # another run may have fetched it
        return str(fetched)

    def _own_files(self, name: str) -> list[Path]:
        place = self._place(name)
        planned = [path for path in self._users_outputs(place) if "{" not in str(path)]
        # Excel keeps a file whose name begins with ~$ beside each workbook that is open.
        there = (path for path in digests.visible_files(place) if not path.name.startswith("~$"))
        return sorted({*there, *planned})

    def matching(self, name: str, patterns: Iterable[str], needs: str = "") -> list[str]:
        """Return the files that match, each once, ordered by pattern and then by name."""
        found: list[str] = []
        for pattern in patterns:
            names = []
            if set("*?[") & set(pattern) and not (self._place(name) / pattern).exists():
                own = (str(path.relative_to(self._place(name))) for path in self._own_files(name))
                names = [
                    file
                    for file in sorted({*own, *self[name].files})
                    if fnmatchcase(file, pattern) and file.count("/") == pattern.count("/")
                ]
            found += [self.file(name, file, needs) for file in names or [pattern]]
        return list(dict.fromkeys(found))

    def _named_tables(self, name: str, stem: str) -> list[Path]:
        paths = [self._place(name) / (stem + suffix) for suffix in TABLES]
        return [path for path in paths if path.exists()] or list(filter(self._is_there, paths))[:1]

    def has_table(self, name: str, stem: str) -> bool:
        return bool(self._named_tables(name, stem))

    def by_name(self, name: str, stem: str, usual_suffix: str, needs: str = "") -> list[str]:
        """Return the file of the table named `stem`, in whichever format the user saved it."""
        if len(found := self._named_tables(name, stem)) > 1:
            raise InputError(f"{' and '.join(map(str, found))} are the same table. Keep one.")
        return [self.file(name, found[0].name if found else stem + usual_suffix, needs)]

    def table(
        self,
        name: str,
        own: OwnFiles,
        stem: str,
        usual: str | Callable[[], list[str]] = ".csv",
        needs: str = "",
        is_main: bool = True,
    ) -> Brought:
        """Describe a table whose files are those that `own` names.

        If `own` names none, `usual` decides. It is either a function that returns the files, or the
        usual suffix after `stem`. `needs` tells the user what a missing file must contain.
        """

        def files(_wildcards: Wildcards = None) -> list[str]:
            if patterns := own.patterns(stem, is_main):
                found = self.matching(name, patterns, needs)
            else:
                found = usual() if callable(usual) else self.by_name(name, stem, usual, needs)
            self._stated |= dict.fromkeys(found, own.origin) if own.origin else {}
            return found

        def origin(_wildcards: Wildcards = None) -> str:
            return self.origin(name, files(), own.origin)

        def is_there() -> bool:
            if patterns := own.patterns(stem, is_main):
                return any(self._is_there(Path(file)) for file in self.matching(name, patterns))
            return self.has_table(name, stem)

        return Brought(files, own.parsing(stem), origin, is_there)

    def resource_table(self, name: str, own: OwnFiles) -> Brought:
        """Describe a table under resources/, which the user may have replaced with their own."""
        path = self.driver.resource(name)
        origin = own.origin or UNSTATED
        return Brought(lambda *_: [str(path)], own.parsing(""), lambda *_: origin, path.exists)

    def files(
        self, name: str, find: Finder = list, own_first: bool = False, needs: str = ""
    ) -> list[str]:
        """Return a public source's pinned files, or the files that `find` picks in another source.

        With `own_first`, any files that the user has put in the folder replace the pinned files.
        """
        found = list(map(str, find(self._own_files(name))))
        self.used |= dict.fromkeys(found, name)
        if self[name].files and not (own_first and found):
            return [self.file(name, file) for file in self[name].files]
        return found or [self._wait(name, self._place(name) / "*", needs)]

    def issued(self, name: str, file: str, archive: Path) -> list[str]:
        """Return a filled sheet's key files: the copy beside it, and every version ever written."""
        beside, earlier = self.file(name, file), sorted(map(str, archive.glob("*.jsonl")))
        return earlier if earlier and not self._is_there(Path(beside)) else [beside, *earlier]

    def api_key(self, endpoint: Endpoint) -> list[str]:
        """Return an input that makes a job wait if it has neither an API key nor cached replies."""
        variable = endpoint.limits.api_key_variable
        if (
            not variable
            or os.environ.get(variable)
            or cache_folder(self.replies, endpoint.base_url).exists()
        ):
            return []
        self.graph.missing[variable] = f"Set {variable} to your key for {endpoint.base_url}."
        return [variable]
