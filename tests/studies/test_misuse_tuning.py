import json

import polars as pl
import pytest
import torch
from safetensors.torch import load_file
from tiny import save_tiny

from rashisa.lm.model import load
from rashisa.lm.processes import run_in_processes
from rashisa.lm.scoring import score_choices
from rashisa.lm.tuned import load_tuned
from rashisa.lm.tuning import add_lora, tune_on_answers
from rashisa.misuse.settings import Recipe
from rashisa.misuse.tuning import tune

PAIRS = [
    ("まさに危機", "一髪", "一発"),
    ("仕事の", "依頼", "以来"),
    ("的を", "射る", "得る"),
    ("汚名", "返上", "挽回"),
]
WIDE = {"hidden_size": 64, "head_dim": 16, "intermediate_size": 128}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return save_tiny(tmp_path_factory.mktemp("model"), "llama", **WIDE)


def log_odds(model):
    scores = torch.tensor(score_choices(model, [(left, forms) for left, *forms in PAIRS]))
    return scores[:, 0] - scores[:, 1]


def tuned(folder, work, rows, dtype="nf4", beta=None, processes=1, epochs=15):
    work.mkdir(exist_ok=True)
    pin = {"source": str(folder), "is_folder": True, "dtype": "auto", "trust_remote_code": False}
    (work / "pin.json").write_text(json.dumps(pin))
    pl.DataFrame(rows, orient="row").write_parquet(work / "examples.parquet")
    schedule = {"epochs": epochs, "batch_examples": 4, "learning_rate": 0.003}
    recipe = Recipe(dtype=dtype, lora={"rank": 8, "alpha": 16}, schedule=schedule, beta=beta)
    files = [work / "pin.json", work / "examples.parquet"]
    run_in_processes(processes, tune, *files, recipe, 0, processes, work / "work", work / "adapter")
    return work / "adapter"


@pytest.mark.parametrize(
    ("rows", "beta", "direction"),
    [
        ([(left, misuse) for left, _, misuse in PAIRS], None, -1),
        ([pair[:2] for pair in PAIRS], None, 1),
        (PAIRS, 0.1, 1),
    ],
    ids=["sft_misuse", "sft_correct", "dpo"],
)
def test_qlora_moves_q_on_its_training_pairs(folder, tmp_path, rows, beta, direction):
    base = load(folder, "nf4")
    before = log_odds(base)
    adapter = tuned(folder, tmp_path, rows, beta=beta)
    assert {name.split(".")[-3] for name in load_file(adapter / "adapter_model.safetensors")} == {
        "q_proj",
        "k_proj",
        "v_proj",
        "o_proj",
    }
    model = load_tuned(base, adapter)
    assert (
        model.network.get_base_model().model.layers[0].self_attn.q_proj.base_layer.weight.dtype
        == torch.uint8
    )
    assert ((log_odds(model) - before) * direction > 1).all()


def test_scores_on_a_4_bit_base_survive_saving_and_loading(folder, tmp_path):
    model = add_lora(load(folder, "nf4"), 8, 16, seed=0)
    tune_on_answers(
        model, [pair[:2] for pair in PAIRS], work=tmp_path / "work", max_steps=5, learning_rate=0.01
    )
    model.network.save_pretrained(tmp_path / "adapter")
    assert torch.allclose(
        log_odds(load_tuned(load(folder, "nf4"), tmp_path / "adapter")), log_odds(model), atol=1e-4
    )
    assert not torch.allclose(log_odds(load(folder, "nf4")), log_odds(model), atol=0.1)


@pytest.mark.skipif(torch.cuda.device_count() == 1, reason="needs two GPUs, or none")
def test_two_processes_end_with_the_weights_of_one(folder, tmp_path):
    rows = [(left, correct * (n + 1)) for n, (left, correct, _) in enumerate(PAIRS)]
    one, two = (
        load_file(
            tuned(folder, tmp_path / str(n), rows, "float32", processes=n, epochs=3)
            / "adapter_model.safetensors"
        )
        for n in (1, 2)
    )
    assert all(torch.allclose(one[name], two[name], atol=1e-4) for name in one)
    assert max(weight.abs().max() for name, weight in one.items() if "lora_B" in name) > 0.003
