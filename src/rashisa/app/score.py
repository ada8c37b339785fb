"""`rashisa score`: the workflow's scorecard, for models that are named on the command line."""

import argparse
import os
import re
import tempfile
from pathlib import Path
from typing import Any

import yaml

from rashisa import ROOT, SNAKEFILE
from rashisa.app.layers import BASED_ON, CONFIG, Config, merged, read_config
from rashisa.app.progress import run_quietly
from rashisa.app.series import NAMED_STEP, by_step, members
from rashisa.app.settings import Model
from rashisa.files import hub
from rashisa.jobs import digests
from rashisa.jobs.devices import visible_gpus
from rashisa.jobs.errors import InputError
from rashisa.jobs.settings import checked
from rashisa.lm.checkpoint import Checkpoint

RUN, CPU_SAMPLE = "score", "cpu-sample"
LONGEST_NAME = 100


def _is_model(folder: Path) -> bool:
    return any((folder / name).is_file() for name in [hub.CONFIG, hub.ADAPTER_CONFIG])


def _is_checkpoint(folder: Path) -> bool:
    return bool(NAMED_STEP.fullmatch(folder.name)) and _is_model(folder)


def _series(names: list[str]) -> dict[int, str]:
    try:
        return by_step(names)
    except ValueError as error:
        raise InputError(f"{error}.") from None


def _entry(word: str, catalogue: Config) -> Config:
    """What one word of the command stands for, as an entry of `models`."""
    folder = Path(word).expanduser()
    if _is_model(folder):
        return {"source": word}
    if word in catalogue:
        return dict(catalogue[word])
    if folder.is_dir():
        if not (inside := sorted(map(str, filter(_is_checkpoint, folder.iterdir())))):
            raise InputError(f"{word} holds no {hub.CONFIG}, and no folder such as checkpoint-500.")
        return {"checkpoints": _series(inside)}
    if "," in word and "@" not in word:
        return {"checkpoints": _series(word.split(","))}
    source, _, revisions = word.partition("@")
    # The catalogue knows what a large model needs, such as its GPUs and its system message.
    known = catalogue.get(source) or next(
        (entry for entry in catalogue.values() if entry.get("source") == source), {"source": source}
    )
    if "," in revisions:
        return known | {"revision": None, "revisions": _series(revisions.split(","))}
    return known | ({"revision": revisions} if revisions else {})


def _label(word: str, entry: Config) -> str:
    """A list of checkpoints is called after what its members share."""
    if "," not in word or word == entry.get("source"):
        return word.rstrip("/")
    folders = entry.get("checkpoints", {}).values()
    return (os.path.commonpath(folders) if folders else word.partition("@")[0]) or word


def entries(words: list[str], catalogue: Config) -> dict[str, Config]:
    """By label. Checkpoints that lie in one folder form one entry, as after a shell's `*`."""
    siblings: dict[Path, list[str]] = {}
    for word in dict.fromkeys(words):
        if _is_checkpoint(folder := Path(word).expanduser()):
            siblings.setdefault(folder.parent, []).append(word)
    found: dict[str, Config] = {}
    for word in words:
        parent = Path(word).expanduser().parent
        if word in (series := siblings.get(parent, [])) and len(series) > 1:
            entry: Config = {"checkpoints": _series(series)}
            label = str(parent) if parent.name else Path.cwd().name
        else:
            label = _label(word, entry := _entry(word, catalogue))
        found[label if found.get(label, entry) == entry else word] = entry
    return found


def _completed(label: str, entry: Config) -> Config:
    """Refuse a model that cannot be had before any is scored, and find out whether it is masked."""
    model = checked(Model, entry, label)
    if model.blank:
        raise InputError(f"{label} has no weights, since it is meant to be trained from scratch.")
    each = [(str(m.source), m.revision) for m in members(label, model).values() or [model]]
    for source, revision in each:
        if obstacle := hub.obstacle(source, revision):
            raise InputError(obstacle)
    folder = hub.cached(*each[-1])
    checkpoint = Checkpoint(str(folder)) if folder else Checkpoint(*each[-1])
    return {"masked": checkpoint.is_masked(), "label": label} | entry


def _name(label: str, entry: Config, catalogue: Config) -> str:
    """A name for the model's files. It stays the same whichever other models are listed."""
    if catalogue.get(label) == entry:
        return label
    readable = re.sub(r"[^\w.]+", "-", label).strip("-.")[-LONGEST_NAME:].lstrip("-.")
    return f"{readable or 'model'}-{digests.of_value(label)[:6]}"


def _options(arguments: list[str]) -> tuple[argparse.Namespace, list[str]]:
    """Those of Snakemake's options that this command must know of, and the rest."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--configfile", "--configfiles", nargs="+", type=Path, default=[])
    parser.add_argument("--profile", default=os.environ.get("SNAKEMAKE_PROFILE"))
    parser.add_argument("--executor", "-e")
    return parser.parse_known_args(arguments)


def score(words: list[str], arguments: list[str]) -> int:
    """`arguments` are Snakemake's options, and the result is its exit status."""
    options, passed = _options(arguments)
    is_ours = Path("Snakefile").is_file() and b"rashisa" in Path("Snakefile").read_bytes()
    files = [ROOT / CONFIG, *[Path(CONFIG)] * (is_ours and Path(CONFIG).exists())]
    catalogue = merged(map(read_config, [*files, *options.configfile]))["models"]
    models = {
        _name(label, entry, catalogue): _completed(label, entry)
        for label, entry in entries(words, catalogue).items()
    }
    config: dict[str, Any] = {"run": RUN, "studies": [], "models": models}
    config["scorecard"] = {"models": list(models)}

    ours = ["--snakefile", "Snakefile" if is_ours else SNAKEFILE]
    if profile := options.profile:
        is_packaged = not Path(profile).exists() and (ROOT / profile / "config.yaml").exists()
        ours += ["--profile", str(ROOT / profile) if is_packaged else profile]
    ours += ["--executor", options.executor] if options.executor else []
    if not profile and options.executor in {None, "local"}:
        ours += ["--cores", "all"]
        config[BASED_ON] = {} if visible_gpus() else {CPU_SAMPLE: True}
    with tempfile.TemporaryDirectory() as folder:
        (own := Path(folder, "score.yaml")).write_text(yaml.safe_dump(config, sort_keys=False))
        configs = ["--configfile", *map(str, [*options.configfile, own])]
        return run_quietly(["scorecard", "all", *ours, *passed, *configs])
