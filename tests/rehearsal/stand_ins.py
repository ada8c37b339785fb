"""Write every stand-in, and the overlay that points the papers' config at them."""

import hashlib
import random

import yaml
from support import ROOT

from rehearsal import releases
from rehearsal.models import family_of, save_stand_in

ADDED_MODEL = "rehearsal/Qwen2.5-added"
"""It is on the hub and not in the papers' config."""
OF_PEOPLE = ["npcmj", "bccwj", "bccwj-neg", "misuse-labels", "misuse-answers", "negation-sheets"]
SIMULATED = {"origin": "simulated", "credit": "simulated by tests/rehearsal", "version": None}


def _read(path):
    return yaml.safe_load((ROOT / path).read_bytes())


def save_models(folder):
    sources = [model.get("source", "") for model in _read("config/config.yaml")["models"].values()]
    for source in filter(family_of, [*sources, ADDED_MODEL]):
        save_stand_in(source, folder / "hub" / source)


def save_data(folder, url):
    """Gives the overlay."""
    random.seed(0)
    releases.save_licensed(folder / "data")
    catalogue, sources = _read("resources/sources.yaml"), dict.fromkeys(OF_PEOPLE, SIMULATED)
    for name, release in releases.PUBLIC.items():
        checksums = {}
        for file in catalogue[name]["files"]:
            (path := folder / "sources" / name / file).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(release(file))
            checksums[file] = hashlib.sha256(path.read_bytes()).hexdigest()
        sources[name] = SIMULATED | {"url": f"{url}/sources/{name}/{{file}}", "files": checksums}
    return {
        "run": "rehearsal",
        "data_dir": str(folder / "data"),
        "cache_dir": str(folder / "cache"),
        "sources": sources,
        # The sandbox's GPUs are not real.
        "cluster": {"cpu_partition": "cpu", "gpu_partition": "gpu", "require_gpu": False},
        "negation": {"importance": {"endpoint": {"base_url": f"{url}/v1"}}},
    }
