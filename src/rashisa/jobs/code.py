"""The digest of the code that computes a job's numbers."""

import ast
from functools import cache
from pathlib import Path

from rashisa.jobs import digests
from rashisa.jobs.errors import InputError

PACKAGE = Path(__file__).parents[1]
PLUMBING = ("jobs", "files")


class _WithoutDocstrings(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.Expr | None:
        is_text = isinstance(node.value, ast.Constant) and isinstance(node.value.value, str)
        return None if is_text else node


@cache
def _parse(path: Path) -> tuple[str, list[Path]]:
    """A module's code without comments, docstrings or layout, and our modules that it imports."""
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
    ours = (PACKAGE.parent.joinpath(*name) for name in names if name[0] == PACKAGE.name)
    imported = [file for stem in ours if (file := stem.with_suffix(".py")).exists()]
    return ast.unparse(_WithoutDocstrings().visit(tree)), imported


def _is_plumbing(module: Path) -> bool:
    return module.relative_to(PACKAGE).parts[0] in PLUMBING or module.name == "settings.py"


def modules_of(script: Path, costly: bool) -> set[Path]:
    """Our modules that a script imports, directly or not. A costly job leaves plumbing out."""
    found: set[Path] = set()
    pending = [script]
    while pending:
        for module in _parse(pending.pop())[1]:
            if module not in found and not (costly and _is_plumbing(module)):
                found.add(module)
                pending.append(module)
    return found


@cache
def digest(script: Path, costly: bool) -> str:
    code = {str(path.relative_to(PACKAGE)): _parse(path)[0] for path in modules_of(script, costly)}
    return digests.of_value([_parse(script)[0], code])
