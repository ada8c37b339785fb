"""One QLoRA run: DPO on people's choices, or SFT on one of the two forms."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl
from accelerate import PartialState

from rashisa.lm.pinned import load_pinned
from rashisa.lm.tuned import save_tuned
from rashisa.lm.tuning import add_lora, tune_on_answers, tune_on_preferences, with_reference

if TYPE_CHECKING:
    from rashisa.misuse.settings import Recipe


def tune(
    pin: Path,
    examples: Path,
    recipe: "Recipe",
    seed: int,
    processes: int,
    work: Path,
    adapter: Path,
) -> None:
    """Each of the `processes` parallel processes calls this function."""
    rows, base = pl.read_parquet(examples).rows(), load_pinned(pin, recipe.dtype)
    pairs = with_reference(base, rows) if recipe.beta else []
    model = add_lora(base, recipe.lora.rank, recipe.lora.alpha, seed, attention_only=True)
    arguments: dict[str, Any] = {
        "seed": seed,
        "num_train_epochs": recipe.schedule.epochs,
        "per_device_train_batch_size": recipe.schedule.batch_examples // processes,
        "learning_rate": recipe.schedule.learning_rate,
    }
    if recipe.beta:
        tune_on_preferences(model, pairs, recipe.beta, work=work, **arguments)
    else:
        # The form stands in mid-sentence, so no end token follows it.
        tune_on_answers(model, rows, work=work, whole=False, **arguments)
    if PartialState().is_main_process:
        save_tuned(model, adapter)
