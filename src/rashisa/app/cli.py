"""The `rashisa` command."""

import argparse
import sys
from itertools import takewhile
from pathlib import Path

from rashisa.app.clean import clean
from rashisa.jobs.errors import InputError

CHECKS = {
    "check": "say what a run lacks and what it would do",
    "check-site": "try a Slurm cluster with one short job in each partition",
}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="rashisa")
    commands = parser.add_subparsers(dest="command", required=True)
    scorer = commands.add_parser(
        "score",
        help="score models on all five studies",
        description="Score models on all five studies. Snakemake's options may follow the models, "
        "such as -n (only list the jobs), -c 4 (cores) and --config data_dir=FOLDER.",
        epilog="example: rashisa score openai-community/gpt2 my-run/checkpoint-* --profile slurm",
    )
    scorer.add_argument(
        "model",
        nargs="+",
        help="a hub name, NAME@REVISION, NAME@step1000,step2000, a folder, or checkpoint folders",
    )
    for name, purpose in CHECKS.items():
        text = f"{purpose}; takes snakemake's targets and options"
        example = f"example: rashisa {name} reading --configfile config/open-large.yaml"
        commands.add_parser(name, help=text, description=text, epilog=example)
    starter = commands.add_parser("init", help="make a working folder; no file is overwritten")
    starter.add_argument("folder", type=Path)
    starter.add_argument("--upgrade", action="store_true", help="convert a folder of release 0.1.0")
    cleaner = commands.add_parser("clean", help="remove work folders that no result rests on")
    cleaner.add_argument("--cache-dir", type=Path, default=Path("cache"), help="as in the config")
    cleaner.add_argument(
        "--unfinished", action="store_true", help="also those that an interrupted job could resume"
    )
    return parser


def _check(command: str, arguments: list[str]) -> bool:
    from rashisa.app.check import check  # These are slow to import.
    from rashisa.app.plan import plan
    from rashisa.app.site import check_site

    if (parts := plan(arguments)) is None:
        return False
    return check(parts) if command == "check" else check_site(parts.driver)


def _score(arguments: list[str]) -> int:
    from rashisa.app.score import score  # It is slow to import.

    if not (models := list(takewhile(lambda word: not word.startswith("-"), arguments))):
        raise InputError("name the models first, and then any options.")
    return score(models, arguments[len(models) :])


def _init(folder: Path, is_upgrade: bool) -> list[str]:
    from rashisa.app.init import init  # These are slow to import.
    from rashisa.app.upgrade import upgrade

    if is_upgrade:
        return upgrade(folder)
    written, kept = init(folder)
    return [
        f"Wrote {len(written)} files, and left {len(kept)} as they were.",
        f"Next, in {folder}: snakemake -c all --configfile config/demo.yaml",
    ]


def main() -> None:
    parser = _parser()
    command = parser.parse_known_args()[0].command
    try:
        if command in CHECKS:
            sys.exit(0 if _check(command, sys.argv[2:]) else 1)
        if command == "score":
            sys.exit(_score(sys.argv[2:]))
        options = parser.parse_args()
        if command == "init":
            print(*_init(options.folder, options.upgrade), sep="\n")
        elif Path("results").is_dir():
            print(*clean(options.cache_dir, options.unfinished), sep="\n")
        else:
            parser.error("run this in the folder that holds results/")
    except (InputError, OSError) as error:
        sys.exit(f"rashisa {command}: {error}")
