"""Where a run's data, models and sizes are not its paper's."""

from collections.abc import Iterator
from functools import reduce
from typing import Any

from rashisa.app.settings import Settings
from rashisa.app.status import Setting
from rashisa.report.papers import Paper

MOST_NAMED, MOST_LISTED = 3, 5
Change = tuple[str, Any, Any]
"""A setting's name, its value in this run, and its value in the paper's config."""


def _with_sources(value: Any, settings: Settings) -> Any:
    """Replace a model's name in the catalogue by its source, since users choose the names."""
    if isinstance(value, list):
        return sorted(_with_sources(each, settings) for each in value)
    model = settings.models.get(value) if isinstance(value, str) else None
    return model.source or value if model else value


def _shown(value: Any, most: int | None = None) -> str:
    if not isinstance(value, list):
        return "unset" if value is None else "set" if isinstance(value, dict) else str(value)
    more = f" and {len(value) - most} more" if most and len(value) > most else ""
    return ", ".join(map(str, value[:most])) + more or "empty"


def _changed(name: str, ours: Any, theirs: Any, settings: Settings) -> Iterator[Change]:
    if isinstance(theirs, dict) and isinstance(ours, dict):
        for key, value in theirs.items():
            yield from _changed(f"{name}.{key}".lstrip("."), ours.get(key), value, settings)
    elif (ours := _with_sources(ours, settings)) != (
        sorted(theirs) if isinstance(theirs, list) else theirs
    ):
        yield name, ours, theirs


def _section(settings: Settings, study: str) -> Any:
    return getattr(settings, study).model_dump(mode="json")


def differences(settings: Settings, study: str, paper: Paper) -> list[str]:
    """A few short phrases, for the column `basis` of claims.csv."""
    changes = _changed("", _section(settings, study), paper.settings, settings)
    found = [f"{name} is {_shown(ours, MOST_NAMED)}" for name, ours, _ in changes]
    if len(found) > MOST_LISTED + 1:
        found[MOST_LISTED:] = [f"{len(found) - MOST_LISTED} more settings differ"]
    return [*found, paper.always_differs] if paper.always_differs else found


def settings_used(settings: Settings, study: str, paper: Paper) -> list[Setting]:
    """For the page: every setting that differs from the paper's, and those in `also_shown`."""
    section = _section(settings, study)
    found = {
        name: Setting(f"{study}.{name}", _shown(ours), _shown(theirs))
        for name, ours, theirs in _changed("", section, paper.settings, settings)
    }
    for name in paper.also_shown:
        value = reduce(lambda part, key: (part or {}).get(key), name.split("."), section)
        found.setdefault(name, Setting(f"{study}.{name}", _shown(value), None))
    return list(found.values())
