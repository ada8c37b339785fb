import json
from copy import copy
from dataclasses import replace
from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from tiny import save_tiny
from transformers import AttentionInterface

from rashisa.lm import forward, prefix_trees
from rashisa.lm.branches import NAME, Branches
from rashisa.lm.chains import chains_of
from rashisa.lm.generation import generate
from rashisa.lm.model import load
from rashisa.lm.prefix_cache import PrefixCache
from rashisa.lm.prefix_trees import Path
from rashisa.lm.scoring import score_choices

ITEMS = [(f"{n}個の林檎を" * (n % 4), ["食べた。", "食べない。", "見た。"]) for n in range(12)]


@st.composite
def trees(draw):
    """Each path leaves an earlier one at any depth. Many are far longer than a window of 4."""
    sequences = [[0]]
    for _ in range(draw(st.integers(1, 12))):
        parent = draw(st.sampled_from(sequences))
        stem = parent[: draw(st.integers(0, len(parent)))]
        sequences.append(stem + draw(st.lists(st.integers(3, 7), min_size=not stem, max_size=14)))
    return [Path(tokens, draw(st.integers(1, len(tokens)))) for tokens in sequences]


@pytest.fixture(scope="module", params=sorted(forward.TREE_MODEL_TYPES))
def model(request, tmp_path_factory):
    return load(save_tiny(tmp_path_factory.mktemp("model"), request.param), "float32")


@given(paths=trees(), batch_tokens=st.sampled_from([8, 40, 1024]))
def test_prefix_trees_equal_the_plain_path_on_random_trees(model, paths, batch_tokens):
    assert model.uses_forest
    assert not model.network.use_kernels
    packed = replace(model, batch_tokens=batch_tokens).logprobs(paths)
    plain = replace(model, uses_forest=False).logprobs(paths)
    for ours, oracle in zip(packed, plain, strict=True):
        assert ours == pytest.approx(oracle, abs=1e-4)


@given(trees())
def test_a_token_sees_exactly_its_own_prefix_and_each_prefix_is_fed_once(paths):
    paths = sorted(Path([*path.tokens, 9], 1) for path in paths)
    paths.sort(key=lambda path: path.tokens[:-1])
    batch = prefix_trees.lay_out(paths, [list(range(len(paths)))])
    seen = [
        tuple(batch["tokens"][0][row].tolist()) for row in prefix_trees.visible(batch["ends"])[0]
    ]
    prefixes = {tuple(p.tokens[:n]) for p in paths for n in range(1, len(p.tokens))}
    assert sorted(seen) == sorted(prefixes)
    assert batch["positions"][0].tolist() == [len(prefix) - 1 for prefix in seen]


def test_a_long_shared_prompt_is_not_fed_once_an_item():
    random = np.random.default_rng(0)
    paths = [Path([1] * 1600 + random.integers(999, size=20).tolist(), 1619) for _ in range(500)]
    rows = prefix_trees.plan_rows(paths, range(500), hidden_size=4096, most_tokens=16384)
    assert sum(size for size, _ in rows) < 500 * 20 * 1.5


@pytest.mark.parametrize("architecture", ["bloom", "mamba"])
def test_architectures_without_tree_masks_take_the_plain_path(tmp_path, architecture):
    model = load(save_tiny(tmp_path, architecture), "float32")
    assert not model.uses_forest
    ((tokens,),) = model.vocabulary.encode([("", ["abc"])])
    tokens = torch.tensor([tokens])
    expected = -3 * model.network(input_ids=tokens, labels=tokens).loss.item()
    assert score_choices(model, [("", ["abc", "x"])])[0][0] == pytest.approx(expected, abs=1e-4)


def test_a_model_that_is_wrong_on_trees_is_caught_at_load(tiny_folder, monkeypatch):
    monkeypatch.setattr(forward, "visible", lambda ends: prefix_trees.visible(ends * 0 + 10**6))
    with pytest.warns(UserWarning, match="plain path"):
        assert not load(tiny_folder, "float32").uses_forest


def fail_above(model, limit):
    def check(_module, _args, kwargs):
        if kwargs["input_ids"].numel() > limit:
            raise torch.OutOfMemoryError

    model.network.register_forward_pre_hook(check, with_kwargs=True)


def test_batches_shrink_until_they_fit(tiny_folder):
    model = load(tiny_folder, "float32")
    expected = score_choices(model, ITEMS)
    fail_above(model, 90)
    assert np.allclose(score_choices(model, ITEMS), expected, atol=1e-4)
    assert model.batch_tokens < 180


def test_one_sequence_that_cannot_fit_is_an_error(tiny_folder):
    model = load(tiny_folder, "float32")
    fail_above(model, 10)
    with pytest.raises(torch.OutOfMemoryError):
        score_choices(model, ITEMS)


@pytest.mark.parametrize("dtype", ["bfloat16", "nf4"])
def test_low_precision_follows_the_plain_path(dtype):
    model = load("HuggingFaceTB/SmolLM2-135M-Instruct", dtype)
    layer = model.network.model.layers[0].mlp.up_proj
    assert layer.weight.dtype == {"bfloat16": torch.bfloat16, "nf4": torch.uint8}[dtype]
    items = [("The capital of France is", [" Paris.", " Rome.", " not known."])]
    packed, plain = (
        score_choices(model, items),
        score_choices(replace(model, uses_forest=False), items),
    )
    assert model.uses_forest
    assert np.allclose(packed, plain, atol=0.5)
    assert np.argmax(packed) == 0


@given(trees())
def test_the_chains_of_a_row_show_each_token_what_the_mask_does(paths):
    batch = prefix_trees.lay_out(
        [Path([*path.tokens, 9], 1) for path in paths], [range(len(paths))]
    )
    chains, seen = chains_of(batch["positions"][0]), []
    runs = zip(chains["query_starts"].diff(), pairwise(chains["key_starts"]), strict=True)
    for size, (start, stop) in runs:
        seen += [chains["keys"][start : stop - size + 1 + n].tolist() for n in range(size)]
    assert seen == [row.nonzero()[:, 0].tolist() for row in prefix_trees.visible(batch["ends"])[0]]


@given(paths=trees(), batch_tokens=st.sampled_from([8, 1024]))
def test_trees_below_a_cached_prompt_equal_the_plain_path(model, paths, batch_tokens):
    prompt = [3 + n * n % 7 for n in range(40)]
    paths = [Path([*prompt, *path.tokens, 9], 40 + path.first_scored) for path in paths]
    assert model.cache_prefix(paths)[0] is not None
    packed = replace(model, batch_tokens=batch_tokens).logprobs(paths)
    for ours, oracle in zip(packed, replace(model, uses_forest=False).logprobs(paths), strict=True):
        assert ours == pytest.approx(oracle, abs=1e-4)


@pytest.mark.parametrize("prompt", ["", "Forty characters that every prompt shares. "])
def test_replies_grown_as_a_tree_equal_transformers_generate(model, prompt):
    prompts = [prompt + text for text in ["a", "ab", "abc", "ab", "雨が", "x" * 20, ""]]
    plain = replace(model, uses_forest=False)
    # Ending at a token that some replies reach makes branches stop at different steps.
    vocabulary = copy(model.vocabulary)
    vocabulary.decode = str
    vocabulary.end = json.loads(
        generate(replace(plain, vocabulary=vocabulary), prompts, 5)[0].text
    )[-1]
    expected = generate(replace(plain, vocabulary=vocabulary), prompts, 12)
    assert expected[0].finished
    assert generate(replace(model, vocabulary=vocabulary), prompts, 12) == expected


def test_a_growing_reply_attends_precisely_in_bfloat16_where_scores_are_large():
    torch.manual_seed(0)
    query, keys, values = (torch.randn(1, 2, n, 16) for n in (1, 9, 9))
    query, keys, values = query.bfloat16() + 12, keys.bfloat16() / 4 + 12, values.bfloat16()
    cache = PrefixCache({0: (keys[:, :, :4], values[:, :, :4])})
    cache.new[0] = keys[:, :, 4:8], values[:, :, 4:8]
    growing = Branches(prefix_trees.lay_out([Path([1, 2, 3, 4, 0], 4)], [[0]]), cache, 1)
    growing.advance()
    newest, layer = (keys[:, :, 8:], values[:, :, 8:]), SimpleNamespace(layer_idx=0)
    found, _ = AttentionInterface()[NAME](
        layer, query, *newest, None, branches=growing, scaling=0.25
    )
    exact = torch.nn.functional.scaled_dot_product_attention(
        *(x.double() for x in (query, keys, values))
    )
    assert torch.allclose(found.transpose(1, 2).double(), exact, atol=0.03)
