"""The config as a run sees it: the package's settings, overridden by the user's."""

from collections.abc import Iterable
from copy import deepcopy
from pathlib import Path
from typing import Any

from snakemake.utils import update_config

from rashisa import ROOT
from rashisa.app.insides import Workflow
from rashisa.jobs.digests import yaml_content
from rashisa.jobs.errors import InputError
from rashisa.jobs.settings import nearest

CONFIG, BASED_ON = "config/config.yaml", "based_on"
Config = dict[str, Any]


def read_config(path: Path) -> Config:
    values = yaml_content(path, sort_keys=False) or {}
    if not isinstance(values, dict):
        raise InputError(f"{path} must hold settings, each with its name.")
    return values


def merged(layers: Iterable[Config]) -> Config:
    """Merge as Snakemake does: mappings are joined, and lists are replaced."""
    config: Config = {}
    for layer in layers:
        update_config(config, deepcopy(layer))
    return config


def packaged_configs() -> dict[str, Path]:
    """The overlays that come with the package, by name."""
    files = sorted((ROOT / CONFIG).parent.glob("*.yaml"))
    return {file.stem: file for file in files if file != ROOT / CONFIG}


def _named_overlays(config: Config) -> list[Config]:
    named, known = config.get(BASED_ON) or {}, packaged_configs()
    if not isinstance(named, dict):
        raise InputError(f"{BASED_ON} must be a mapping, such as {{open: true}}.")
    for name in named.keys() - known.keys():
        raise InputError(f"{BASED_ON}: there is no config '{name}'. {nearest(str(name), known)}")
    # The command line gives every value as text.
    overlays = (read_config(known[name]) for name, on in named.items() if str(on).lower() == "true")
    return [each for overlay in overlays for each in [*_named_overlays(overlay), overlay]]


def layered(workflow: Workflow, given: Config) -> Config:
    """The package's config, the folder's, and then what Snakemake was given.

    If another workflow imports ours as a module, its config/config.yaml is not read.
    """
    own = workflow.folder / CONFIG
    folders = read_config(own) if own.exists() and not workflow.is_imported else {}
    given = given or workflow.config_from_command_line
    layers = (each for layer in [folders, given] for each in [*_named_overlays(layer), layer])
    return merged([read_config(ROOT / CONFIG), *layers])
