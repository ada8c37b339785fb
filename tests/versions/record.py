"""Compare the steps with what is recorded of their versions. `make versions` records them anew."""

import json
import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from rashisa import ROOT
from rashisa.jobs import code, digests
from rashisa.survey.settings import REPRESENTATIONS, UNITS

NUMBERS, WORKFLOW = Path(__file__).with_name("numbers.json"), ROOT / "workflow"
FETCHING = {"download", "fetch_model", "check_tuning"}
"""They have a version, since costly steps follow them, but they compute no number."""
TOLERANCE = 1e-3
"""It leaves room for another x86 processor's rounding."""
NAMES_IN_KEYS = """
import json, sys
from rashisa.app.plan import plan

def names(values, above=""):
    for name, value in values.items():
        yield from names(value, f"{above}{name}.") if isinstance(value, dict) else [above + name]

found = {}
for job in (node.job for node in plan(sys.argv[1:]).driver.graph.nodes.values() if node.job.costly):
    found.setdefault(job.rule, set()).update(names(job.inputs | job.settings))
print(json.dumps({rule: sorted(each) for rule, each in found.items()}))
"""


def versions():
    return digests.yaml_content(WORKFLOW / code.VERSIONS)


def released_files():
    """The digest of each file that a version stands for."""
    scripts, files = WORKFLOW / "scripts", {}
    loaded = [f"{UNITS}.{name}" for name in REPRESENTATIONS]
    for step in versions():
        (script,) = scripts.glob(f"*/{step}.py")
        name = str(script.relative_to(scripts))
        files |= code.files_of(scripts, name, step not in FETCHING, tuple(loaded))
    return dict(sorted(files.items()))


def write_released():
    (WORKFLOW / code.RELEASED).write_text(json.dumps(released_files(), indent=0) + "\n")


def _names_in_keys():
    """Renaming a costly rule's input or adding a param re-runs it too, so they count alike."""
    options = ["--snakefile", ROOT / "Snakefile", "--configfile", ROOT / "config/demo.yaml"]
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-c", NAMES_IN_KEYS, *options]
        command += ["--config", "style={hub_models: [distilgpt2]}"]
        offline = os.environ | {"HF_HUB_OFFLINE": "1"}
        return json.loads(
            subprocess.check_output(command, cwd=folder, env=offline).splitlines()[-1]
        )


def compute_numbers():
    with tempfile.NamedTemporaryFile() as file:
        on_the_cpu = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
        command = [sys.executable, "-m", "versions.steps", file.name]
        subprocess.run(command, cwd=NUMBERS.parents[1], env=on_the_cpu, check=True)
        numbers = json.load(file)
    return {step: numbers[step] + names for step, names in _names_in_keys().items()}


def _same(one, other):
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, rel_tol=TOLERANCE, abs_tol=TOLERANCE)
    return one == other


def moved(numbers, recorded, current):
    """The steps whose numbers are not those recorded for the version that they still have."""
    return [
        step
        for step, entry in recorded.items()
        if entry["version"] == current.get(step)
        and not (
            len(numbers[step]) == len(entry["numbers"])
            and all(map(_same, numbers[step], entry["numbers"]))
        )
    ]


def main():
    numbers, current, recorded = compute_numbers(), versions(), json.loads(NUMBERS.read_bytes())
    if steps := moved(numbers, recorded, current):
        sys.exit(f"The numbers of {', '.join(steps)} moved. Raise each in workflow/versions.yaml.")
    lines = []
    for step in sorted(numbers):
        rounded = [round(n, 6) if isinstance(n, float) else n for n in numbers[step]]
        entry = {"version": current[step], "numbers": rounded}
        # A version's numbers are written once, or small moves could add up unseen.
        entry = recorded[step] if recorded.get(step, {}).get("version") == current[step] else entry
        lines.append(f'"{step}": {json.dumps(entry)}')
    NUMBERS.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    write_released()


if __name__ == "__main__":
    main()
