"""The feed-forward head, and the loss of cognitive fine-tuning.

At each position, the model predicts the next token, and the head predicts that token's time.

fed        S    a    b
predicts   a    b    c      the token, and by the head its time
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import nn

from rashisa.lm.forward import logits_at
from rashisa.lm.prefix_trees import Path
from rashisa.lm.scoring import windows
from rashisa.reading.targets import Timed

HEAD = "reading_head"
"""The head's name as a submodule of the network, so that Trainer saves and restores it too."""


class Example(NamedTuple):
    path: Path
    targets: np.ndarray
    """The log time of each of the path's scored tokens."""


def add_head(network: Any, is_linear: bool = False) -> None:
    width, output = network.get_output_embeddings().weight.shape[1], network.get_output_embeddings()
    hidden = [] if is_linear else [nn.Linear(width, width), nn.ReLU()]
    network.add_module(HEAD, nn.Sequential(*hidden, nn.Linear(width, 1)).to(output.weight.device))


def examples_of(articles: Sequence[Timed], window: int | None) -> list[Example]:
    """Split long articles into overlapping windows, so that each token is predicted only once."""
    examples = []
    for tokens, targets in articles:
        done = 1
        for path in windows(tokens, window):
            count = len(path.scored)
            examples.append(Example(path, targets[done : done + count]))
            done += count
    return examples


def collate(examples: Sequence[Example]) -> dict[str, torch.Tensor]:
    """Make a batch. Padding is on the right, so that no real token attends to it."""
    paths = [example.path for example in examples]
    width = max(len(path.tokens) for path in paths) - 1
    places = [
        row * width + at
        for row, p in enumerate(paths)
        for at in range(p.first_scored - 1, len(p.tokens) - 1)
    ]
    return {
        "tokens": torch.tensor([p.tokens[:-1] + [0] * (width + 1 - len(p.tokens)) for p in paths]),
        "places": torch.tensor(places),
        "labels": torch.tensor([token for p in paths for token in p.scored]),
        "targets": torch.tensor(np.concatenate([e.targets for e in examples]), dtype=torch.float32),
    }


def read(
    network: Any, batch: dict[str, torch.Tensor], with_logits: bool
) -> tuple[torch.Tensor, torch.Tensor]:
    """Return the logits and the last hidden states, at the positions in the batch's `places`."""
    hidden = []
    output_layer = network.get_output_embeddings()
    with output_layer.register_forward_pre_hook(lambda _, inputs: hidden.append(inputs[0])):
        logits = logits_at(
            network,
            batch["places"][: None if with_logits else 1],
            input_ids=batch["tokens"],
            use_cache=False,
        )
    return logits, hidden[0].flatten(0, 1)[batch["places"].to(hidden[0].device)]


def batches_of(network: Any, examples: Sequence[Example]) -> Iterator[dict[str, torch.Tensor]]:
    """Yield one batch for each example, on the network's device."""
    for example in examples:
        yield {name: tensor.to(network.device) for name, tensor in collate([example]).items()}


def predict(
    network: Any, batch: dict[str, torch.Tensor], with_logits: bool
) -> tuple[torch.Tensor, torch.Tensor]:
    """Return the logits and the head's predictions, at the positions in the batch's `places`."""
    logits, states = read(network, batch, with_logits)
    head = getattr(network, HEAD)
    return logits, head(states.to(head[0].weight))[:, 0].to(batch["targets"].device)


def summed_loss(
    language_weight: float, network: Any, batch: dict[str, torch.Tensor]
) -> torch.Tensor:
    """Return the paper's equation 1, multiplied by the number of labels.

    A `language_weight` of 1 trains only on the text, and 0 only on the times.
    """
    logits, times = predict(network, batch, with_logits=language_weight > 0)
    labels, known = batch["labels"], ~batch["targets"].isnan()
    loss = times.new_zeros(())
    if language_weight > 0:
        language = nn.functional.cross_entropy(logits.float(), labels.to(logits.device))
        loss = loss + language_weight * language.to(loss.device)
    if language_weight < 1:
        squared = (times[known] - batch["targets"][known]).square()
        loss = loss + (1 - language_weight) * squared.sum() / max(1, len(squared))
    return loss * len(labels)
