"""Ancestral sampling at temperature 1, many sentences at a time."""

import torch

from rashisa.jobs.progress import Progress, logger
from rashisa.lm.drawing import draw
from rashisa.lm.onednn import fast_products
from rashisa.style.actions import END, FIRST_LABEL, REDUCE
from rashisa.style.networks import SHIFT_CLASS, Network
from rashisa.style.stacks import pack_phrases

SENTENCES_AT_ONCE = 500
MOST_DRAWS_PER_SENTENCE = 20


class Sampler:
    """The stacks of a batch of sentences as they grow."""

    def __init__(self, network: Network, count: int, random: torch.Generator) -> None:
        self.network, self.random, self.limits = network, random, network.sizes.limits
        sizes, new = network.sizes, network.start.new_zeros
        self.vectors = new(count, self.limits.depth + 1, sizes.width)
        self.state = new(count, self.limits.depth + 1, sizes.layers, 2, sizes.width)
        self.is_open = new(count, self.limits.depth + 1, dtype=torch.bool)
        self.depth, self.in_a_row = new(2, count, dtype=torch.int64)
        self.logprobs = new(count)
        """The log-probability of the drawn actions, before illegal actions were masked."""

    def _legal(self, rows: torch.Tensor, classes: int) -> torch.Tensor:
        legal = torch.ones(len(rows), classes, dtype=torch.bool, device=rows.device)
        inside, run = self.is_open[rows].any(1), self.in_a_row[rows]
        legal[:, SHIFT_CLASS], legal[:, -REDUCE] = inside, inside & (run == 0)
        legal[:, -FIRST_LABEL:] = (run < self.limits.opened_in_a_row)[:, None]
        return legal

    def _choose(
        self, rows: torch.Tensor, logits: torch.Tensor, legal: torch.Tensor
    ) -> torch.Tensor:
        chosen = draw(logits.masked_fill(~legal, -torch.inf), self.random)
        self.logprobs[rows] += logits.gather(1, chosen[:, None])[:, 0] - logits.logsumexp(-1)
        return chosen

    def _next_actions(self, rows: torch.Tensor, summary: torch.Tensor) -> torch.Tensor:
        network, actions = self.network, torch.zeros_like(rows)
        if network.sizes.syntax:
            logits = network.action(summary)
            actions = -self._choose(rows, logits, self._legal(rows, logits.shape[1]))
        shifts = actions == SHIFT_CLASS
        # A tree ends when its root closes, and a plain sentence has at least one piece.
        may_end = not network.sizes.syntax and bool(self.depth[rows].all())
        legal = (torch.arange(network.sizes.pieces, device=rows.device) != END) | may_end
        actions[shifts] = self._choose(rows[shifts], network.piece_logits(summary[shifts]), legal)
        return actions

    def _reduce(self, rows: torch.Tensor) -> torch.Tensor:
        """Pop each row's open phrase, and give its vector."""
        slots = self.is_open.shape[1]
        start = (self.is_open[rows] * torch.arange(slots, device=rows.device)).argmax(1)
        order = (start - self.depth[rows]).argsort()  # longest first
        spans = torch.stack([start, self.depth[rows] + 1], 1) + rows[:, None] * slots
        phrases = pack_phrases([list(range(*span)) for span in spans[order].tolist()])
        self.is_open[rows, start], self.depth[rows] = False, start - 1
        return self.network.compose(self.vectors.flatten(0, 1), phrases)[order.argsort()]

    def run(self) -> list[list[int] | None]:
        """Each sentence's actions. None for one that outgrew the limits."""
        network, count = self.network, len(self.depth)
        rows, vectors = (
            torch.arange(count, device=self.depth.device),
            network.start.expand(count, -1),
        )
        drawn, lengths = (
            self.depth.new_zeros(count, self.limits.actions),
            torch.zeros_like(self.depth),
        )
        for step in range(self.limits.actions):
            self.vectors[rows, self.depth[rows]] = vectors
            summary = network.head(network.reader.step(vectors, self.state, rows, self.depth[rows]))
            drawn[rows, step] = actions = self._next_actions(rows, summary)
            vectors, reduces, opens = (
                network.embed(actions),
                actions == REDUCE,
                actions <= FIRST_LABEL,
            )
            if reduces.any():
                vectors[reduces] = self._reduce(rows[reduces])
            self.depth[rows] += 1
            self.in_a_row[rows] = (self.in_a_row[rows] + 1) * opens
            ended = (actions == END) | (reduces & (self.depth[rows] == 1))
            lengths[rows[ended]] = step + 1
            going = ~ended & (self.depth[rows] <= self.limits.depth)
            rows, vectors = rows[going], vectors[going]
            self.is_open[rows, self.depth[rows]] = opens[going]
            if not len(rows):
                break
        return [
            row[:length] or None
            for row, length in zip(drawn.tolist(), lengths.tolist(), strict=True)
        ]


def sample(network: Network, count: int, seed: int) -> tuple[list[list[int]], int]:
    """`count` sentences, and how many others were redrawn for outgrowing the corpus's limits."""
    device = network.start.device
    random, progress = torch.Generator(device).manual_seed(seed), Progress("sentences", count)
    sentences: list[list[int]] = []
    redrawn = 0
    while len(sentences) < count:
        with torch.inference_mode(), fast_products(device):
            drawn = Sampler(network, min(SENTENCES_AT_ONCE, count - len(sentences)), random).run()
        whole = [actions for actions in drawn if actions]
        sentences += whole
        redrawn += len(drawn) - len(whole)
        progress.advance(len(whole))
        if redrawn > MOST_DRAWS_PER_SENTENCE * count:
            raise ArithmeticError("The network hardly ever ends a sentence. Train it for longer.")
    logger.info("%d sentences were redrawn", redrawn)
    return sentences, redrawn
