"""How human-like are language models in Japanese?

No __init__.py imports another module of ours, so that a job's key covers only those that it uses.
"""

from importlib import import_module
from pathlib import Path
from typing import Any

_HERE = Path(__file__).absolute().parent
ROOT = _HERE.parents[1] if _HERE.parent.name == "src" else _HERE.with_name("rashisa_workflow")
"""The folder of the rules, the configs and the resources: a checkout, or a wheel's copy of them."""
SNAKEFILE = str(ROOT / "Snakefile")
"""For `include:` and for `module`."""
_CALLS = {
    "load": "lm.model",
    "score_choices": "lm.scoring",
    "surprisal": "lm.scoring",
    "generate": "lm.generation",
    "fit_mixed": "stats.mixed",
    "find_cues": "negation.rules",
    "fit_reading_times": "reading.fitting",
    "measure_preference": "misuse.preference",
    "compare_styles": "style.comparison",
    "ask_survey": "survey.untuned",
    "probe_negation": "negation.probing",
}


def __getattr__(name: str) -> Any:
    """Each call is imported when it is first used, so that `import rashisa` is quick."""
    if name not in _CALLS:
        raise AttributeError(f"module 'rashisa' has no attribute '{name}'")
    return getattr(import_module(f"rashisa.{_CALLS[name]}"), name)


def __dir__() -> list[str]:
    return ["ROOT", "SNAKEFILE", *_CALLS]
