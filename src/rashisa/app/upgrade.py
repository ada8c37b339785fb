"""`rashisa init --upgrade`: convert a folder of release 0.1.0, which copied the whole workflow."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from rashisa import ROOT
from rashisa.app.init import init, starting_files
from rashisa.app.layers import CONFIG, Config, merged, read_config
from rashisa.app.settings import Settings
from rashisa.jobs import digests
from rashisa.jobs.errors import InputError
from rashisa.jobs.settings import checked

RELEASE = Path(__file__).with_name("release-0.1.0.json")
"""The checksums of the files and sources that release 0.1.0 wrote, and its configs' values."""
ASIDE, SOURCES = "before-upgrade", "resources/sources.yaml"
PROGRAM = ("Snakefile", "workflow/", "docs/", "resources/report.html.jinja")
"""These files work only with the release that wrote them."""
ADDED_SINCE: Config = {"based_on": {}, "own": {}, "sources": {}, "survey": {"replicated": None}}
"""These replace the package's values, which may refer to entries that the user has deleted."""


def _added(today: Config, released: Config) -> Config:
    """Return the settings that release 0.1.0 lacked. They are added to both compared configs."""
    return {
        name: _added(value, released[name]) if name in released else value
        for name, value in today.items()
        if name not in released or (isinstance(value, dict) and isinstance(released[name], dict))
    }


def _in_effect(layers: list[Config], where: Path) -> Config:
    """Merge the layers and fill in every default, so that a deleted line shows as a change."""
    config = merged([*layers, ADDED_SINCE])
    config.pop("keep_across_code_changes", None)
    return checked(Settings, config, where).model_dump(mode="json")


def _edits(theirs: Config, pristine: Config) -> Config:
    found: Config = {}
    for name, value in theirs.items():
        if isinstance(value, dict) and isinstance(pristine.get(name), dict):
            found |= {name: inner} if (inner := _edits(value, pristine[name])) else {}
        elif name not in pristine or value != pristine[name]:
            found[name] = value
    return found


def _deleted(theirs: Any, pristine: Any, path: str = "") -> Iterator[str]:
    """Yield the entries that the user deleted, such as a model. An overlay cannot delete one."""
    if isinstance(theirs, dict) and isinstance(pristine, dict):
        for name, value in pristine.items():
            inner = f"{path}.{name}".lstrip(".")
            yield from _deleted(theirs[name], value, inner) if name in theirs else [inner]


def _as_yaml(values: Config) -> str:
    return yaml.safe_dump(values, allow_unicode=True, sort_keys=False) if values else ""


def _carried_over(folder: Path, edited: list[str], release: Config) -> tuple[Config, list[str]]:
    """Return the new text of each edited settings file, and notes for the user.

    The new text holds only the user's changes.
    """
    old, texts, notes = release["configs"], {}, []
    base = read_config(folder / CONFIG) if CONFIG in edited else old[CONFIG]
    added = _added(read_config(ROOT / CONFIG), old[CONFIG])
    for name in (name for name in edited if name in old):
        below = [added] if name == CONFIG else [added, base]
        theirs, pristine = (
            _in_effect([*below, layer], folder / name)
            for layer in (read_config(folder / name), old[name])
        )
        texts[name] = starting_files()[name] + _as_yaml(_edits(theirs, pristine))
        notes += [
            f"{name}: you deleted {key}, and it is back." for key in _deleted(theirs, pristine)
        ]
    if SOURCES in edited:
        entries, known = read_config(folder / SOURCES).items(), release["sources"]
        texts[SOURCES] = _as_yaml({n: e for n, e in entries if digests.of_value(e) != known.get(n)})
    return texts, notes


def upgrade(folder: Path) -> list[str]:
    """Convert the folder, and return the lines to print.

    No file is changed until every setting has been read.
    """
    snakefile, release = folder / "Snakefile", json.loads(RELEASE.read_bytes())
    if (folder / "src/rashisa").exists():
        raise InputError(f"{folder} is a checkout, which `git pull` upgrades.")
    if not snakefile.exists() or b"Driver(workflow, config)" not in snakefile.read_bytes():
        raise InputError(f"{folder} is not a folder of rashisa 0.1.0, so it needs no upgrade.")
    present = [name for name in release["files"] if (folder / name).is_file()]
    edited = [n for n in present if digests.of_bytes(folder / n) != release["files"][n]]
    added = (str(file.relative_to(folder)) for file in digests.visible_files(folder / "workflow"))
    edited += [name for name in added if name not in present and "__pycache__" not in name]
    texts, notes = _carried_over(folder, edited, release)
    # A sample's files are all read from one folder. If the user edited or added any of them, keep
    # the whole folder.
    samples = (file.relative_to(folder) for file in folder.glob("resources/samples/*/*"))
    own_samples = {n.parent for n in samples if str(n) in edited or str(n) not in present}
    present = [name for name in present if name in edited or Path(name).parent not in own_samples]

    # The Snakefile is handled last, so that an interrupted upgrade can be run again.
    lines = []
    for name in sorted({*present, *edited}, key=lambda name: (name == "Snakefile", name)):
        file, aside = folder / name, folder / ASIDE / name
        if name not in edited:
            file.unlink()
        elif name in texts or name.startswith(PROGRAM):
            if aside.exists():
                raise InputError(f"{aside} is in the way. Put it back as {file}, or remove it.")
            aside.parent.mkdir(parents=True, exist_ok=True)
            file.replace(aside)
            if texts.get(name):
                file.write_text(texts[name], "utf-8")
            state = "Your changes stay in effect" if name in texts else "It is no longer used"
            lines.append(f"{name} was edited. {state}, and the whole file is in {ASIDE}/.")
        else:
            lines.append(f"{name} was edited, and stays in effect.")
        for parent in Path(name).parents[:-1]:
            with suppress(OSError):  # It is not empty.
                (folder / parent).rmdir()
    init(folder)
    return [*lines, *notes, f"{folder} now takes its rules from the package."]
