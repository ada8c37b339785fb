"""Where each input comes from: the user's folder, a sample, a download, or nowhere yet."""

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
    """One table as the rules need it. The functions are called once the user's rules are known."""

    files: Callable[..., list[str]]
    parsing: Parsing
    origin: Callable[..., str]
    is_there: Callable[[], bool]


class Sources:
    def __init__(self, driver: Driver) -> None:
        self.driver, self.graph = driver, driver.graph
        self.used: dict[str, str] = {}
        """For each input that was asked for, its source."""
        self._stated: dict[str, str] = {}
        """For each input whose study's settings state an origin, that origin."""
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
        """The outputs of the user's own rules below a folder. They may hold wildcards."""
        outputs = (Path(output) for rule in self.graph.users_rules for output in rule.outputs)
        return [output for output in outputs if output.is_relative_to(folder)]

    def _is_there(self, path: Path) -> bool:
        return path.exists() or self.graph.is_made_by_user(path)

    def is_licensed(self, name: str) -> bool:
        """Rules ask while they are parsed, before a user's rule that makes a folder is known."""
        return name in self.catalogue and self.catalogue[name].licensed

    def _is_altered(self, name: str, files: Iterable[str]) -> bool:
        """Whether the user's copy of a public source is not what was pinned."""
        source, place = self[name], self._place(name)
        own = (Path(file) for file in files if Path(file).is_relative_to(place))
        for path in own if source.url else []:
            pinned = str(path.relative_to(place))
            if pinned not in source.files:
                if not source.how_to_get:  # which would ask for a further file
                    return True
            elif (sums := source.checksums(pinned)) and (
                not path.exists() or digests.of_bytes(path) not in sums
            ):
                return True
        return False

    def origin(self, name: str, files: Iterable[str], stated: str | None = None) -> str:
        """Of these files of a source. Nothing is taken for people's unless someone said so."""
        origin = stated or self[name].origin or UNSTATED
        return f"{origin} ({OTHER_VERSION} of {name})" if self._is_altered(name, files) else origin

    def terms(self, name: str, files: Iterable[str]) -> dict[str, str]:
        """What must travel with anything that is made from these files of the source."""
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
        """A copy in `data_dir` is used as it is. No rule ever writes there."""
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
        """Each file once, in the order of the patterns and then of the names."""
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
        """The table of that name, in whichever format the user saved it."""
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
        """The files that `own` names. Otherwise `usual` gives them, or the suffix after `stem`.

        `needs` tells the user what a missing file must hold.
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
        """A table under resources/, where the user may have put a file of their own."""
        path = self.driver.resource(name)
        origin = own.origin or UNSTATED
        return Brought(lambda *_: [str(path)], own.parsing(""), lambda *_: origin, path.exists)

    def files(
        self, name: str, find: Finder = list, own_first: bool = False, needs: str = ""
    ) -> list[str]:
        """Every pinned file of a public source; of any other, what `find` picks in its folder.

        With `own_first`, what the user has there takes the place of the pinned files.
        """
        found = list(map(str, find(self._own_files(name))))
        self.used |= dict.fromkeys(found, name)
        if self[name].files and not (own_first and found):
            return [self.file(name, file) for file in self[name].files]
        return found or [self._wait(name, self._place(name) / "*", needs)]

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
