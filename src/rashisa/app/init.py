"""`rashisa init`: make a working folder. It holds only the user's files, and not the rules."""

from pathlib import Path

from rashisa import ROOT
from rashisa.app.layers import BASED_ON, CONFIG, packaged_configs

SNAKEFILE = """from rashisa import SNAKEFILE


include: SNAKEFILE


# What `snakemake` builds. Add the outputs of your own rules here, and the rules below.
rule everything:
    input:
        rules.all.input,
"""
OWN_CONFIG = """# Your changes to the papers' settings. They hold in every run in this folder.
# `python -c "import rashisa; print(rashisa.ROOT)"` prints where the package's config/ is.
"""
COPIED = ["slurm/config.yaml", "profiles/default/config.yaml", "envs/vllm.yaml"]
"""These files describe the user's machine or cluster, and no rule depends on them."""


def overlay(name: str) -> str:
    comment = f"# The package's config/{name}.yaml. Add your changes below."
    return f"{comment}\n{BASED_ON}: {{{name}: true}}\n"


def starting_files() -> dict[str, str]:
    files = {"Snakefile": SNAKEFILE, CONFIG: OWN_CONFIG}
    files |= {f"config/{name}.yaml": overlay(name) for name in packaged_configs()}
    return files | {name: (ROOT / name).read_text("utf-8") for name in COPIED}


def init(folder: Path) -> tuple[list[Path], list[Path]]:
    """Return the files that were written, and those that already existed and were left alone."""
    written, kept = [], []
    for name, text in starting_files().items():
        if (target := folder / name).exists() or target.is_symlink():
            kept.append(target)
        else:
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_text(text, "utf-8")
            written.append(target)
    return written, kept
