"""Direct tuning: train the model's surprisal to predict the residuals of the baseline regression.

It follows the idea of Kiegeland et al. (2024), Reverse-Engineering the Reader.
"""

import math
from collections.abc import Sequence
from copy import deepcopy
from functools import partial
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import polars as pl
import torch
from scipy.linalg import block_diag, orth

from rashisa.jobs.progress import logger
from rashisa.lm.forward import logits_at
from rashisa.lm.language_model import LanguageModel
from rashisa.lm.training import train
from rashisa.reading import head
from rashisa.reading.targets import Timed
from rashisa.text.spans import segment_spans, spread

if TYPE_CHECKING:
    from rashisa.reading.settings import Direct

OVER_THE_BOUND = 10.0
"""This is added to the validation loss of an epoch whose perplexity is above the bound.

Any epoch within the bound then has a lower loss.
"""


class Example(NamedTuple):
    window: head.Example
    shares: np.ndarray
    """(words, tokens): how much of each scored token belongs to each word."""
    words: pl.DataFrame


def examples_of(model: LanguageModel, words: pl.DataFrame, separator: str) -> list[Example]:
    """Make one example for each window of text. A word that is split between two is left out."""
    examples = []
    for text in words.partition_by("context"):
        segments = text["surface"].to_list()
        tokens, spans = model.vocabulary.encode_with_spans(separator.join(segments))
        targets = segment_spans(segments, separator)
        whole, start = np.array(spread([1] * len(spans), spans, targets)), 0
        for window in head.examples_of([Timed(tokens, np.zeros(len(tokens)))], model.window):
            own = spans[start : (start := start + len(window.targets))]
            shares = np.array([spread([1], [span], targets) for span in own], np.float32).T
            kept = np.isclose(shares.sum(1), whole) & text["log_time"].is_not_null().to_numpy()
            examples.append(Example(window, shares[kept], text.filter(kept)))
    return examples


def with_shuffled_times(words: pl.DataFrame, random: np.random.Generator) -> pl.DataFrame:
    times = words["log_time"].to_numpy().copy()
    times[~np.isnan(times)] = random.permutation(times[~np.isnan(times)])
    return words.with_columns(log_time=pl.Series(times, nan_to_null=True))


def collate(examples: Sequence[Example]) -> dict[str, torch.Tensor]:
    """Make a batch, with the baseline regressed out by weighted least squares.

    That regression is a linear projection, so it is applied here to the times and to the matrix
    that turns token surprisal into word surprisal.
    """
    words = pl.concat(example.words for example in examples)
    weights = np.sqrt(words["readers"].to_numpy().astype(float))[:, None]
    baseline = np.array([[1, *row] for row in words["baseline"].to_list()] or np.zeros((0, 1)))
    basis = orth(weights * baseline)
    shares = block_diag(*(example.shares for example in examples))
    given = weights * np.column_stack([words["log_time"].to_numpy(), shares])
    left = torch.tensor(given - basis @ (basis.T @ given), dtype=torch.float32)
    batch = head.collate([example.window for example in examples])
    return batch | {"times_left": left[:, 0], "surprisal_left": left[:, 1:]}


def _logprobs(network: Any, batch: dict[str, torch.Tensor]) -> torch.Tensor:
    logits = logits_at(network, batch["places"], input_ids=batch["tokens"], use_cache=False)
    return logits.float().log_softmax(-1).to(batch["labels"].device)


def summed_loss(
    untuned: Any, kl_weight: float, most_rise: float, network: Any, batch: dict[str, torch.Tensor]
) -> torch.Tensor:
    """Return the share of the residual variance that surprisal does not explain, plus the KL term.

    In validation, which runs without gradients, a bound on perplexity replaces the KL term.
    """
    network.eval()  # Dropout would make the model differ from the untuned one before any step.
    now, labels = _logprobs(network, batch), batch["labels"][:, None]
    with torch.no_grad():
        before = _logprobs(untuned, batch)
    surprisal = -now.gather(1, labels)[:, 0]
    r = torch.cosine_similarity(batch["surprisal_left"] @ surprisal, batch["times_left"], 0, 1e-4)
    unexplained = 1 - r * r.abs()  # A negative slope must not count as a fit.
    if torch.is_grad_enabled():
        divergence = torch.nn.functional.kl_div(now, before, reduction="batchmean", log_target=True)
        return (unexplained + kl_weight * divergence) * len(labels)
    rise = surprisal.mean() + before.gather(1, labels).mean()
    is_within = bool(rise <= math.log1p(most_rise))
    return (unexplained if is_within else OVER_THE_BOUND + rise) * len(labels)


def tune_directly(
    model: LanguageModel,
    training: list[Example],
    validation: list[Example],
    settings: "Direct",
    seed: int,
    work: Path,
) -> dict[str, Any]:
    """Try every pair of settings, and leave the model at the best epoch of the best pair.

    Return that pair and its training curve.
    """
    network, untuned = model.network, deepcopy(model.network).requires_grad_(False)
    best: dict[str, Any] = {}
    for rate, kl_weight in product(settings.learning_rates, settings.kl_weights):
        network.load_state_dict(untuned.state_dict())
        curve = train(
            network,
            training,
            collate,
            partial(summed_loss, untuned, kl_weight, settings.most_perplexity_rise),
            work=work,
            validation=validation,
            seed=seed,
            num_train_epochs=settings.epochs,
            per_device_train_batch_size=settings.batch_articles,
            per_device_eval_batch_size=len(validation),
            learning_rate=rate,
            logging_strategy="epoch",
            checkpoints=False,
        )
        loss = min(held_out for _, held_out in curve)
        logger.info("Rate %g and KL weight %g: validation loss %.4f", rate, kl_weight, loss)
        if not best or loss < best["validation_loss"]:
            best = {"validation_loss": loss, "learning_rate": rate, "kl_weight": kl_weight}
            best["curve"] = [(own, v if v < OVER_THE_BOUND else math.nan) for own, v in curve]
            weights = {name: w.to("cpu", copy=True) for name, w in network.state_dict().items()}
    network.load_state_dict(weights)
    return best
