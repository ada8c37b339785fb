import math
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
import torch
from tiny import save_mxfp4, save_tiny

from rashisa.jobs.errors import InputError
from rashisa.lm import tuning
from rashisa.lm.generation import generate
from rashisa.lm.model import load
from rashisa.lm.packing import Packer
from rashisa.lm.scoring import score_choices
from rashisa.lm.training import train
from rashisa.lm.tuned import load_tuned, save_tuned
from rashisa.lm.tuning import (
    add_lora,
    answer_batch,
    answer_loss,
    tune_on_answers,
    tune_on_preferences,
    with_reference,
)

EXAMPLES = [("Say one: ", "1"), ("Say twenty: ", "20, twenty"), ("Say no: ", "no"), ("?", "what")]


def weights(model):
    return torch.cat([weight.detach().flatten() for weight in model.network.parameters()])


@pytest.mark.parametrize("uses_forest", [True, False])
def test_the_packed_loss_and_its_gradient_equal_transformers_own(tiny_folder, uses_forest):
    model = replace(load(tiny_folder, "float32"), uses_forest=uses_forest)
    parameters = list(model.network.parameters())
    ours = answer_loss(Packer(model), model.network, answer_batch(Packer(model), EXAMPLES))
    theirs = 0
    for prompt, answer in EXAMPLES:
        ((tokens,),) = model.vocabulary.encode([(prompt, [answer])])
        ids = torch.tensor([[*tokens, model.vocabulary.end]])
        labels = ids.clone()
        labels[:, : 1 + len(prompt)] = -100
        theirs += model.network(input_ids=ids, labels=labels).loss * (len(answer) + 1)
    assert ours.item() == pytest.approx(theirs.item(), abs=1e-4)
    gradients = (torch.autograd.grad(loss, parameters) for loss in (ours, theirs))
    for one, other in zip(*gradients, strict=True):
        assert torch.allclose(one, other, atol=1e-4)


def test_accumulated_batches_make_the_step_of_one_large_batch(tiny_folder, tmp_path):
    results = []
    for size in (4, 1):
        model = load(tiny_folder, "float32")
        tune_on_answers(
            model,
            EXAMPLES,
            work=tmp_path / str(size),
            max_steps=1,
            optim="sgd",
            learning_rate=0.1,
            max_grad_norm=0,
            per_device_train_batch_size=size,
            gradient_accumulation_steps=4 // size,
        )
        results.append(weights(model))
    assert torch.allclose(*results, atol=1e-5)
    assert not torch.allclose(results[0], weights(load(tiny_folder, "float32")), atol=1e-3)


def test_a_tuned_model_generates_its_answers_and_stops(tiny_folder, tmp_path):
    model = load(tiny_folder, "float32")
    tune_on_answers(model, EXAMPLES, work=tmp_path / "work", max_steps=150, learning_rate=0.01)
    save_tuned(model, tmp_path / "tuned")
    reloaded = load_tuned(load(tiny_folder, "float32"), tmp_path / "tuned")
    reloaded.network.generation_config.repetition_penalty = 50.0
    prompts, answers = zip(*EXAMPLES, strict=True)
    assert generate(reloaded, prompts, 30) == [(answer, True) for answer in answers]


def test_an_adapter_learns_and_survives_saving(tiny_folder, tmp_path):
    items = [(prompt, [answer]) for prompt, answer in EXAMPLES]
    before = score_choices(load(tiny_folder, "float32"), items)
    model = add_lora(load(tiny_folder, "float32"), rank=4, alpha=8, seed=0)
    tune_on_answers(model, EXAMPLES, work=tmp_path / "work", max_steps=20, learning_rate=0.01)
    save_tuned(model, tmp_path / "tuned")
    reloaded = load_tuned(load(tiny_folder, "float32"), tmp_path / "tuned")
    after = score_choices(reloaded, items)
    assert all(new > old for new, old in zip(after, before, strict=True))
    assert torch.allclose(torch.tensor(after), torch.tensor(score_choices(model, items)))
    assert generate(reloaded, ["?"], 3) == generate(model, ["?"], 3)


def test_a_resumed_run_ends_with_the_weights_of_an_unbroken_one(tiny_folder, tmp_path):
    class Breaking(list):
        reads, limit = 0, None

        def __getitem__(self, index):
            self.reads += 1
            if self.reads == self.limit:
                raise KeyboardInterrupt
            return super().__getitem__(index)

    def run(work, limit=None):
        model, examples = load(tiny_folder, "float32"), Breaking(EXAMPLES * 10)
        examples.limit = limit
        options = {"max_steps": 20, "learning_rate": 0.01, "per_device_train_batch_size": 2}
        tune_on_answers(model, examples, work=tmp_path / work, seconds_between_saves=0, **options)
        return weights(model), examples.reads

    with pytest.raises(KeyboardInterrupt):
        run("broken", limit=25)
    (tmp_path / "broken/checkpoint-19").mkdir()  # as a kill in the middle of a save leaves it
    (resumed, reads), (unbroken, all_reads) = run("broken"), run("unbroken")
    assert torch.equal(resumed, unbroken)
    assert reads < all_reads


def test_a_reply_also_ends_at_the_models_own_end_of_turn(tmp_path):
    folder = save_tiny(tmp_path, "llama", eos_token_id=list(range(2, 259)))
    assert generate(load(folder, "float32"), ["a"], 9)[0].finished


PAIRS = [("Say one: ", "1", "two"), ("Say no: ", "no", "yes")]
STATE_SPACE = {"mamba_d_ssm": 32, "mamba_n_heads": 4, "mamba_d_state": 8, "mamba_chunk_size": 8}
UNUSUAL = {
    "phi3": {},
    "lfm2": {"layer_types": ["conv", "full_attention"]},
    "mamba": {},
    "falcon_h1": STATE_SPACE,
}


@pytest.mark.parametrize(
    ("architecture", "dropout"),
    [("llama", "attention_dropout"), ("gpt2", "resid_pdrop"), ("bloom", "hidden_dropout")],
)
def test_dpos_first_loss_is_ln_2_whatever_the_dropout(tmp_path, monkeypatch, architecture, dropout):
    losses, loss = [], tuning.preference_loss
    monkeypatch.setattr(tuning, "preference_loss", lambda *a: losses.append(loss(*a)) or losses[-1])
    base = load(save_tiny(tmp_path, architecture, **{dropout: 0.3}), "float32")
    pairs = with_reference(base, PAIRS)
    model = add_lora(base, 4, 8, seed=0, attention_only=True)
    tune_on_preferences(model, pairs, 1, work=tmp_path / "work", max_steps=2, learning_rate=0.01)
    assert losses[0].item() / len(pairs) == pytest.approx(math.log(2), abs=1e-4)
    assert losses[1] < losses[0]


@pytest.mark.parametrize(("dtype", "attention_only"), [("nf4", True), ("float32", False)])
@pytest.mark.parametrize("architecture", UNUSUAL)
def test_every_adapter_of_an_unusual_architecture_learns(
    tmp_path, architecture, dtype, attention_only
):
    base = load(save_tiny(tmp_path, architecture, **UNUSUAL[architecture]), dtype)
    items = [(prompt, [answer]) for prompt, answer in EXAMPLES]
    before = np.sum(score_choices(base, items))
    model = add_lora(base, 4, 8, 0, attention_only)
    tune_on_answers(model, EXAMPLES, work=tmp_path / "work", max_steps=2, learning_rate=0.003)
    assert all(w.any() for name, w in model.network.named_parameters() if "lora_B" in name)
    assert np.sum(score_choices(model, items)) > before


def test_mxfp4_trains_dequantised_and_is_refused_as_nf4(tmp_path):
    folder = save_mxfp4(tmp_path)
    with pytest.raises(InputError, match=r"already quantised \(mxfp4\)"):
        load(folder, "nf4")
    model = add_lora(load(folder), 4, 8, 0, attention_only=True)
    tune_on_answers(model, EXAMPLES, work=tmp_path / "work", max_steps=2, learning_rate=0.01)
    assert all(w.any() for name, w in model.network.named_parameters() if "lora_B" in name)


def test_the_best_weights_kept_in_memory_are_those_of_the_best_checkpoint(tmp_path):
    folder = save_tiny(tmp_path / "model", "gpt2")

    def run(checkpoints):
        model, work = load(folder, "float32"), tmp_path / str(checkpoints)
        packer = Packer(model)
        curve = train(
            model.network,
            EXAMPLES,
            partial(answer_batch, packer),
            partial(answer_loss, packer),
            work=work,
            validation=[("Say two: ", "2, two")],
            checkpoints=checkpoints,
            num_train_epochs=8,
            learning_rate=0.05,
        )
        return weights(model), [held_out for _, held_out in curve], list(work.iterdir())

    (saved, curve, files), (kept, same_curve, no_files) = run(True), run(False)
    assert min(curve) < curve[-1]
    assert torch.equal(saved, kept)
    assert (same_curve, bool(files), no_files) == (curve, True, [])
