"""The part of a job's cache key that represents its code.

For a step with a version, that part is the version, plus the digests of any files that differ from
the released ones. An upgrade therefore re-runs the step only if its version was raised, while a
user's edit always re-runs it. For any other step, it is the digests of all the step's files.
"""

import ast
import json
import shutil
import subprocess
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from rashisa.jobs import digests
from rashisa.jobs.errors import InputError

PACKAGE = Path(__file__).parents[1]
PLUMBING = ("jobs", "files")
VERSIONS, RELEASED = "versions.yaml", "released.json"
"""These two files are in the folder that contains the folder of scripts."""
VERSION = "RASHISA_VERSION"
"""The environment variable that passes `version()` from the planning process to each job."""


def version() -> str:
    """Return the release number, with the commit if the package comes from a git repository."""
    installed, checkout = distribution(PACKAGE.name), PACKAGE.parents[1]
    origin = json.loads(installed.read_text("direct_url.json") or "{}")
    commit = origin.get("vcs_info", {}).get("commit_id", "")[:12]
    if (checkout / ".git").exists() and shutil.which("git"):
        describe = ["git", "-C", str(checkout), "describe", "--always", "--dirty", "--abbrev=12"]
        commit = subprocess.run(describe, capture_output=True, text=True).stdout.strip()
    return f"{installed.version}+{commit}" if commit else installed.version


def _is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", None), str)


def _structure(node: Any) -> Any:
    """Convert a syntax tree to lists that, unlike ast.unparse, do not depend on Python's version.

    Newer versions add fields that are empty in our code, and empty strings inside f-strings.
    """
    if isinstance(node, list):
        return [_structure(each) for each in node if not _is_docstring(each)]
    if not isinstance(node, ast.AST):
        return ascii(node)
    fields = dict(ast.iter_fields(node))
    if isinstance(node, ast.JoinedStr):
        fields["values"] = [part for part in node.values if getattr(part, "value", None) != ""]
    present = {name: value for name, value in fields.items() if value is not None and value != []}
    return [type(node).__name__, {name: _structure(value) for name, value in present.items()}]


@cache
def _parse(path: Path) -> tuple[str, list[Path]]:
    """Return a file's digest, and those of our modules that it imports.

    The digest ignores comments, docstrings and layout.
    """
    try:
        tree = ast.parse(path.read_bytes(), path)
    except SyntaxError as error:
        raise InputError(f"{path}, line {error.lineno}: {error.msg}") from None
    names: list[list[str]] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names += [alias.name.split(".") for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            if node.level or not node.module:
                raise InputError(f"{path}, line {node.lineno}: job keys need absolute imports")
            module = node.module.split(".")
            names += [module, *([*module, alias.name] for alias in node.names)]
    imported = [file for n in names if n[0] == PACKAGE.name and (file := _file_of(n)).exists()]
    return digests.of_value(_structure(tree))[:16], imported


def _is_plumbing(module: Path) -> bool:
    return module.relative_to(PACKAGE).parts[0] in PLUMBING or module.name == "settings.py"


def _file_of(name: list[str]) -> Path:
    return PACKAGE.parent.joinpath(*name).with_suffix(".py")


def modules_of(script: Path, costly: bool, loaded: tuple[str, ...] = ()) -> set[Path]:
    """Return our modules that a script imports, directly or indirectly.

    For a costly job, this leaves out jobs/, files/ and every settings.py.
    """
    found = {_file_of(name.split(".")) for name in loaded}
    pending = [script, *found]
    while pending:
        for module in _parse(pending.pop())[1]:
            if module not in found and not (costly and _is_plumbing(module)):
                found.add(module)
                pending.append(module)
    return found


def files_of(scripts: Path, script: str, costly: bool, loaded: tuple[str, ...]) -> dict[str, str]:
    """Return the digest of each file of a step. `loaded` names its dynamically imported modules."""
    modules = modules_of(scripts / script, costly, loaded)
    found = {str(path.relative_to(PACKAGE)): _parse(path)[0] for path in modules}
    return found | {f"{scripts.name}/{script}": _parse(scripts / script)[0]}


@cache
def _release(folder: Path) -> tuple[dict[str, int], dict[str, str]]:
    return digests.yaml_content(folder / VERSIONS), json.loads((folder / RELEASED).read_bytes())


@cache
def digest(scripts: Path, script: str, costly: bool, loaded: tuple[str, ...] = ()) -> str:
    versions, released = _release(scripts.parent)
    step_version = versions.get(Path(script).stem)
    counted = {
        name: own
        for name, own in files_of(scripts, script, costly, loaded).items()
        if own != released.get(name) or not step_version
    }
    if step_version and not counted:
        return f"v{step_version}"
    return digests.of_value([step_version, counted])
