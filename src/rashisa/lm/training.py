"""The one training loop: transformers' Trainer, on a loss that the caller supplies."""

import math
import shutil
import time
from collections.abc import Callable
from itertools import chain
from pathlib import Path
from typing import Any

import torch
from accelerate import PartialState
from accelerate.utils import broadcast_object_list
from transformers import Trainer, TrainerCallback, TrainingArguments
from transformers.trainer_callback import PrinterCallback
from transformers.trainer_utils import EvalLoopOutput, get_last_checkpoint

from rashisa.jobs.permissions import follow_umask
from rashisa.jobs.progress import Progress, logger
from rashisa.lm.onednn import fast_products

SummedLoss = Callable[[Any, Any], torch.Tensor]
"""A network's loss on a batch, summed over the batch's `labels`, none of them padding."""
AfterStep = Callable[[int], None]
"""A callback that gets the number of steps done. It runs in the first process, before saving."""

WHOLE = "whole"
"""The file that marks a checkpoint as completely written."""


class _Trainer(Trainer):
    summed_loss: SummedLoss

    def compute_loss(
        self, model: Any, inputs: Any, return_outputs: bool = False, num_items_in_batch: Any = None
    ) -> torch.Tensor:
        with fast_products(self.args.device):
            summed = self.summed_loss(model, inputs)
        # The count covers every accumulated batch of every process, so all labels have equal
        # weight. Multiplying by the number of processes undoes the averaging of their gradients.
        loss: torch.Tensor = summed * self.args.world_size / num_items_in_batch
        return loss

    def evaluation_loop(self, dataloader: Any, *args: Any, **kwargs: Any) -> EvalLoopOutput:
        """Return the mean loss over labels. Trainer's own loop would average the batches' means."""
        network: Any = self.model
        network.eval()
        loss, labels = 0.0, 0
        with torch.no_grad(), fast_products(self.args.device):
            for batch in map(self._prepare_inputs, dataloader):
                loss += self.summed_loss(network, batch).item()
                labels += batch["labels"].numel()
        nothing: Any = None
        return EvalLoopOutput(nothing, None, {"eval_loss": loss / labels}, len(dataloader.dataset))


class _Bookkeeping(TrainerCallback):
    def __init__(self, seconds_between_saves: float, after_step: AfterStep | None) -> None:
        self.after_step = after_step
        self.seconds_between_saves, self.saved = seconds_between_saves, time.monotonic()

    def on_train_begin(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        self.progress = Progress("steps", state.max_steps, state.global_step)

    def on_step_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        self.progress.advance()
        if self.after_step and state.is_world_process_zero:
            self.after_step(state.global_step)
        if control.should_save and self.seconds_between_saves:
            # The first process decides for all, since each has a clock of its own.
            too_soon = time.monotonic() - self.saved < self.seconds_between_saves
            control.should_save = not broadcast_object_list([too_soon])[0]

    def on_log(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        losses = [f"{name} {value:.4f}" for name, value in kwargs["logs"].items() if "loss" in name]
        logger.info("Step %d: %s", state.global_step, ", ".join(losses))

    def on_save(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        PartialState().wait_for_everyone()
        checkpoint = Path(args.output_dir, f"checkpoint-{state.global_step}")
        if state.is_world_process_zero:  # Let others who share the cache resume from it.
            follow_umask(checkpoint)
        (checkpoint / WHOLE).touch()
        self.saved = time.monotonic()


class _BestInMemory(TrainerCallback):
    """Keeps the weights of the best epoch in main memory, and puts them back at the end."""

    def __init__(self, network: Any) -> None:
        self.network, self.lowest = network, math.inf
        self.best: dict[str, torch.Tensor] = {}

    def on_evaluate(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        if (loss := kwargs["metrics"]["eval_loss"]) < self.lowest:
            self.lowest = loss
            # Replace one tensor at a time, so that memory never holds two saved copies.
            for name, value in chain(self.network.named_parameters(), self.network.named_buffers()):
                self.best[name] = value.detach().to("cpu", copy=True)

    def on_train_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        # A tied weight is stored under only one of its names, so loading cannot be strict.
        self.network.load_state_dict(self.best, strict=False)


def train(
    network: Any,
    examples: Any,
    collate: Callable[[list[Any]], Any],
    summed_loss: SummedLoss,
    *,
    work: Path,
    validation: Any = None,
    seconds_between_saves: float = 120,
    after_step: AfterStep | None = None,
    checkpoints: bool = True,
    **arguments: Any,
) -> list[tuple[float, float]]:
    """Train in place, resuming from the last complete checkpoint in `work`.

    With `validation`, the network ends with the weights of its best epoch, and the result holds
    each epoch's last training loss and its validation loss. Without `checkpoints`, nothing is
    saved, and a killed run starts again. `arguments` are passed to TrainingArguments.
    """
    work.mkdir(parents=True, exist_ok=True)
    for checkpoint in work.glob("checkpoint-*"):
        if not (checkpoint / WHOLE).exists():
            shutil.rmtree(checkpoint, ignore_errors=True)  # Another process may remove it first.
    schedule: dict[str, Any] = {"save_strategy": "steps", "save_steps": 0.01}
    if validation is not None:
        schedule = dict.fromkeys(["save_strategy", "eval_strategy"], "epoch")
        schedule |= {"load_best_model_at_end": True, "metric_for_best_model": "loss"}
    schedule["save_total_limit"] = 3
    if not checkpoints:
        schedule |= {"save_strategy": "no", "load_best_model_at_end": False}
    options = TrainingArguments(
        output_dir=str(work),
        logging_steps=0.05,
        report_to="none",
        disable_tqdm=True,
        remove_unused_columns=False,
        logging_nan_inf_filter=False,
        dataloader_pin_memory=torch.cuda.is_available(),
        accelerator_config={"non_blocking": torch.cuda.is_available()},
        use_cpu=not torch.cuda.is_available(),
        ddp_find_unused_parameters=False,
        **schedule | arguments,
    )
    # Without torchrun, one model is split across the GPUs. Turn off DataParallel, which would split
    # a packed batch wrongly.
    options._n_gpu = min(options.n_gpu, 1)
    trainer = _Trainer(
        model=network,
        args=options,
        data_collator=collate,
        train_dataset=examples,
        eval_dataset=validation,
        callbacks=[_Bookkeeping(seconds_between_saves if validation is None else 0, after_step)],
    )
    if not checkpoints:
        trainer.add_callback(_BestInMemory(network))
    trainer.summed_loss = summed_loss
    # These make Trainer count every label in a batch, and pass the count to `compute_loss`.
    trainer.model_accepts_loss_kwargs, trainer._loss_shifts_labels = True, False
    trainer.remove_callback(PrinterCallback)
    trainer.train(resume_from_checkpoint=get_last_checkpoint(work) if checkpoints else None)
    network.eval()
    if not all(weight.isfinite().all() for weight in network.parameters() if weight.requires_grad):
        raise FloatingPointError("Training diverged. Lower the learning rate.")
    curve, latest = [], math.nan
    for entry in trainer.state.log_history:
        latest = entry.get("loss", latest)
        curve += [(latest, entry["eval_loss"])] if "eval_loss" in entry else []
    return curve
