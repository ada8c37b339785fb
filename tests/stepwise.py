"""RNNG and CAG one action at a time, batched over sentences: the oracle, and the benchmark's peer.

It uses a network's weights, and none of its index tensors.
"""

import torch
from torch import nn
from torch.nn.utils.rnn import pack_sequence, pad_sequence


def compose(network, phrases):
    backwards = [[label, *reversed(children)] for label, *children in phrases]
    states = [
        lstm(pack_sequence([torch.stack(each) for each in sequences], enforce_sorted=False))[1][0][
            0
        ]
        for lstm, sequences in [(network.forwards, phrases), (network.backwards, backwards)]
    ]
    return network.join(torch.cat(states, -1))


def read_by_lstm(reader, vectors, states):
    """Each of `states` holds the (layers, 2, width) of every element beneath. One more is added."""
    beneath, new = torch.stack([stack[-1] for stack in states]), []
    for layer, (first, second) in enumerate(
        zip(reader.from_input, reader.from_beneath, strict=True)
    ):
        weights = first.weight, second.weight, first.bias, second.bias
        vectors, memory = torch.lstm_cell(
            reader.dropout(vectors), beneath[:, layer].unbind(1), *weights
        )
        new.append(torch.stack([vectors, memory], 1))
    for stack, state in zip(states, torch.stack(new, 1), strict=True):
        stack.append(state)
    return vectors


def read_by_transformer(reader, stacks):
    """The whole stack again, as the published CAG does."""
    padded = pad_sequence([torch.stack(stack) for stack in stacks], batch_first=True)
    hidden = reader.dropout(padded + reader.positions.weight[: padded.shape[1]])
    for block in reader.blocks:
        parts = block.project(hidden).unflatten(-1, (3, reader.heads, -1)).permute(2, 0, 3, 1, 4)
        mixed = nn.functional.scaled_dot_product_attention(*parts, is_causal=True)
        hidden = hidden + reader.dropout(block.mix(mixed.transpose(1, 2).flatten(2)))
        hidden = hidden + reader.dropout(block.feed_forward(hidden))
    return reader.norm(hidden[range(len(stacks)), [len(stack) - 1 for stack in stacks]])


def stepwise_loss(network, sentences):
    sizes, device = network.sizes, network.start.device
    stacks, opened = [[network.start] for _ in sentences], [[] for _ in sentences]
    states = [[network.start.new_zeros(sizes.layers, 2, sizes.width)] for _ in sentences]
    # Looked up once, since each lookup's gradient is as large as the vocabulary.
    flat = torch.tensor([action for actions in sentences for action in actions], device=device)
    embedded = iter(network.embed(flat).unbind())
    pushed, summaries, targets = (
        [[next(embedded) for _ in actions] for actions in sentences],
        [],
        [],
    )
    for step in range(max(map(len, sentences))):
        going = [n for n, actions in enumerate(sentences) if step < len(actions)]
        if sizes.attention:
            summaries.append(read_by_transformer(network.reader, [stacks[n] for n in going]))
        else:
            tops = torch.stack([stacks[n][-1] for n in going])
            summaries.append(read_by_lstm(network.reader, tops, [states[n] for n in going]))
        targets += [sentences[n][step] for n in going]
        closing = {n: opened[n].pop() for n in going if sentences[n][step] == -1}
        if closing:
            phrases = compose(network, [stacks[n][start:] for n, start in closing.items()])
            for (n, start), vector in zip(closing.items(), phrases, strict=True):
                pushed[n][step] = vector
                del stacks[n][start:], states[n][start + 1 :]
        for n in going:
            opened[n] += [len(stacks[n])] * (sentences[n][step] < -1)
            stacks[n].append(pushed[n][step])
    summary, targets = network.head(torch.cat(summaries)), torch.tensor(targets, device=device)
    shifts = targets >= 0
    loss = nn.functional.cross_entropy(
        network.piece_logits(summary[shifts]), targets[shifts], reduction="sum"
    )
    if sizes.syntax:
        classes = torch.where(shifts, 0, -targets)
        loss = loss + nn.functional.cross_entropy(network.action(summary), classes, reduction="sum")
    return loss
