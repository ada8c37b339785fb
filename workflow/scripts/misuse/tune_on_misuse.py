from pathlib import Path

from rashisa.lm.processes import process_count, run_in_processes
from rashisa.misuse.settings import Recipe
from rashisa.misuse.tuning import tune


def main(examples: Path, model: Path, recipe: Recipe, seed: int, work: Path, adapter: Path) -> None:
    count = process_count(recipe.schedule.batch_examples)
    run_in_processes(count, tune, model, examples, recipe, seed, count, work, adapter)
