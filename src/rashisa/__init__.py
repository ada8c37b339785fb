"""How human-like are language models in Japanese?

No __init__.py imports another module of ours, so that a job's key covers only those that it uses.
"""

from pathlib import Path

_HERE = Path(__file__).absolute().parent
ROOT = _HERE.parents[1] if _HERE.parent.name == "src" else _HERE.with_name("rashisa_workflow")
"""The folder of the rules, the configs and the resources: a checkout, or a wheel's copy of them."""
SNAKEFILE = str(ROOT / "Snakefile")
"""For `include:` and for `module`."""
