"""Each costly script on small fixed inputs. `python -m versions.steps FILE` saves its numbers.

No input comes from a cheap step, so only a costly step's own code can move them.
"""

import inspect
import json
import math
import runpy
import sys
import tempfile
import zlib
from collections import defaultdict
from pathlib import Path

import numpy as np
import polars as pl
import torch
from pydantic import validate_call
from safetensors.torch import load_file
from support import ROOT
from tiny import edit_weights, save_bert, save_network, save_tiny
from tokenizers import Tokenizer, models
from transformers import TokenizersBackend

from rashisa.survey.settings import UNITS

TEMPLATE = "{% for m in messages %}<|user|>{{ m.content }}</s>{% endfor %}<s>"
TEXTS = [
    "雨は降らない。",
    "車で行く。",
    "だれも来ない。",
    "ＡＢＣを見た。",
    "ﾊﾞｽはない。",
    "見に来る。",
]
REPRESENTATIONS = [
    "individual",
    "with_id",
    "answer_probability",
    "several",
    "categorical",
    "moments",
]
LORA = {"rank": 2, "alpha": 4}


def _fixed_weights(weights):
    """From NumPy, so that they do not depend on how transformers initialises a model."""
    drawn = {
        name: np.random.default_rng(zlib.crc32(name.encode())).normal(0, 0.2, weight.shape)
        + (weight.dim() == 1 and name.endswith("weight"))
        for name, weight in weights.items()
    }
    return {name: torch.tensor(values, dtype=torch.float32) for name, values in drawn.items()}


def _numbers(value):
    """Everything in an output, as a flat list of numbers and texts."""
    if isinstance(value, Path):
        if value.is_dir():
            files = sorted(value.rglob("*.safetensors"))
            # Adam turns rounding noise into whole steps for a bias whose true gradient is 0.
            weights = [
                torch.cat([w.flatten() for name, w in sorted(load_file(f).items()) if w.dim() > 1])
                for f in files
            ]
            return [(w.double() @ torch.arange(len(w)).double().sin()).item() for w in weights]
        if value.suffix == ".parquet":
            return _numbers(pl.read_parquet(value).rows())
        return _numbers(json.loads(value.read_bytes()))
    if isinstance(value, list | tuple | dict):
        members = value.values() if isinstance(value, dict) else value
        return [each for member in members for each in _numbers(member)]
    # A random model's probabilities are far below any tolerance, so their logarithms count.
    return [math.log(value) if isinstance(value, float) and 0 < value < 1e-4 else value]


class Steps:
    def __init__(self, folder):
        self.folder, self.numbers, self._count = folder, defaultdict(list), 0

    def path(self, suffix=""):
        self._count += 1
        return self.folder / f"{self._count}{suffix}"

    def table(self, **columns):
        pl.DataFrame(columns).write_parquet(path := self.path(".parquet"))
        return path

    def json(self, value):
        (path := self.path(".json")).write_text(json.dumps(value))
        return path

    def pin(self, folder):
        edit_weights(folder / "model.safetensors", _fixed_weights)
        entry = {"source": str(folder), "is_folder": True, "revision": None, "dtype": "float32"}
        return self.json(entry | {"trust_remote_code": False})

    def run(self, script, outputs, **given):
        """`outputs` has each one's suffix. Gives the first one's path."""
        main = runpy.run_path(str(ROOT / f"workflow/scripts/{script}.py"))["main"]
        paths = {name: self.path(suffix) for name, suffix in outputs.items()}
        if "work" in inspect.signature(main).parameters:
            given["work"] = self.path()
            given["work"].mkdir()
        validate_call(main)(**given, **paths)
        self.numbers[script.partition("/")[2]] += _numbers(list(paths.values()))
        return next(iter(paths.values()))


def misuse(steps, model, masked):
    shard, turns = steps.table(id=["a", "b"], sentence=TEXTS[:2]), ["分類せよ。", "Result: 1"]
    for answers in [["Result: 1", "Result: 0"], None]:
        prompt = steps.json({"turns": turns, "answers": answers})
        given = {"sentences": shard, "prompt": prompt, "model": model, "new_tokens": 6}
        steps.run("misuse/classify", {"verdicts": ".parquet"}, **given, server=None, unkeyed="")
    forms = {"correct": ["降る", "行く"], "misuse": ["来る", "見く"]}
    sentences = steps.table(**forms, left=["雨が", "車で"], right="。", context=["left", "both"])
    texts = steps.table(**forms, context=["雨が", ""], after=["", "。"])
    for pin in [model, masked]:
        given = {"sentences": sentences, "model": pin, "masked": pin == masked}
        steps.run("misuse/score_sentences", {"scores": ".parquet"}, **given)
        given = {"texts": texts, "model": pin, "masked": pin == masked}
        steps.run("misuse/score_pairs", {"scores": ".parquet"}, **given)
    schedule = {"epochs": 2, "batch_examples": 2, "learning_rate": 0.01}
    chosen = {"context": TEXTS[:4], "chosen": TEXTS[1:5]}
    for beta, rejected in [(0.1, {"rejected": TEXTS[2:]}), (None, {})]:
        recipe = {"dtype": "nf4", "lora": LORA, "schedule": schedule, "beta": beta}
        given = {"examples": steps.table(**chosen, **rejected), "model": model, "recipe": recipe}
        adapter = steps.run("misuse/tune_on_misuse", {"adapter": ""}, **given, seed=0)
    given = {"sentences": sentences, "model": model, "adapter": [adapter], "dtype": "nf4"}
    steps.run("misuse/score_tuned", {"scores": ".parquet"}, **given)


def style(steps, model):
    trees = [[-2, -3, 1 + n % 3, -1, *[4 + n % 2] * (1 + n % 3), -1] for n in range(12)]
    human = steps.table(actions=trees, validation=[n > 8 for n in range(12)])
    vocabulary = steps.json([["</s>", "▁雨", "▁車", "▁傘", "▁だ", "▁。"], ["IP", "NP"]])
    network = {"layers": 1, "width": 8, "heads": 2, "dropout": 0.1, "epochs": 2}
    network |= {"batch_sentences": 4, "learning_rate": 0.02, "max_gradient_norm": 5}
    for architecture in ["lstm", "transformer", "rnng", "cag"]:
        given = {"vocabulary": vocabulary, "seed": 0}
        sizes = {"human": human, "architecture": architecture, "network": network}
        trained = steps.run(
            "style/train_network", {"folder": "", "figures": ".json"}, **given, **sizes
        )
        given |= {"folder": trained, "how_many": 3}
        steps.run("style/generate_sentences", {"sentences": ".parquet"}, **given)
    given = {"model": model, "prompt": "雨", "how_many": 2, "seed": 0}
    steps.run("style/sample_hub_model", {"sentences": ".parquet"}, **given)
    given = {"asked": steps.table(context=["雨だ。", "車だ。傘だ。"]), "model": model, "seed": 0}
    steps.run("style/continue_contexts", {"sentences": ".parquet"}, **given)


def survey(steps, model):
    cells = {"cell": [0, 0, 1], "profile": ["性別: 女", "性別: 女", "性別: 男"]}
    cells |= {"question": ["雨は？", "傘は？", "雨は？"], "options": [["有", "並", "無"]] * 3}
    cells |= {"counts_from": pl.Series([None, [0, 1, 3], None], dtype=pl.List(pl.Int64))}
    counts = {"counts": [[3, 1, 1], [0, 2, 3], [1, 4, 2]], "respondents": [5, 5, 7]}
    answers = steps.table(**cells, **counts, seen=True, truth=[[0.5, 0.3, 0.2]] * 3)
    training = {"steps": 3, "batch_examples": 2, "accumulated_batches": 1, "learning_rate": 0.01}
    training |= {"most_questions": 2, "lora": LORA, "checkpoints": 1}
    recipe = {"training": training, "noise": {"sample_rate": 0.8, "logit_deviation": 0.3}}
    for name in REPRESENTATIONS:
        given = {"base": model, "template": steps.json("$profile\n$questions"), "seed": 0}
        given |= {"module": f"{UNITS}.{name}"}
        tuned = steps.run(
            "survey/tune_on_survey", {"tuned": ""}, **given, **recipe, answers=answers
        )
        given |= {"tuned": tuned, "asked": steps.table(**{n: v[:1] for n, v in cells.items()})}
        steps.run("survey/ask_survey", {"replies": ".parquet"}, **given, repeats=1)
    prompt = steps.json("$question\n$options\n$group\n")
    given = {"model": model, "asked": steps.table(**cells), "template": prompt}
    steps.run("survey/ask_untuned", {"replies": ".parquet"}, **given)


def reading(steps, model):
    words = {
        "article": list("aaabbbccc"),
        "word_id": [1, 2, 3] * 3,
        "surface": [*TEXTS, *TEXTS[1:4]],
    }
    words["context"] = words["article"]
    for correction in [False, True]:
        given = {"words": steps.table(**words), "model": model, "separator": " " * correction}
        given |= {"correction": correction, "dtype": None}
        steps.run("reading/compute_surprisal", {"surprisal": ".parquet"}, **given)
    times = {"times": [[200.0 + 40 * n] for n in range(9)], "log_time": np.sin(range(9))}
    given = {"timed": steps.table(**words, **times, readers=3, baseline=[[1.0]] * 9), "seed": 0}
    given["splits"] = steps.table(
        fold=0, role=["training", "validation", "test"], article=list("abc")
    )
    given |= {"model": model, "separator": "", "correction": False, "language_weight": 0.5}
    schedule = {"epochs": 2, "batch_articles": 1}
    direct = {"learning_rates": [0.0001], "kl_weights": [1], "most_perplexity_rise": 9}
    for condition in ["multi_task", "multi_task_random", "warm_head_shuffled", "direct"]:
        training = schedule | (direct if condition == "direct" else {"learning_rate": 0.001})
        outputs = {"folder": "", "surprisal": ".parquet", "notes": ".json"}
        steps.run(
            "reading/tune_on_reading", outputs, **given, condition=condition, training=training
        )


def negation(steps, model, masked):
    cues = [[{"start": len(text) - 3, "end": len(text)}] for text in TEXTS]
    labels = steps.table(document=list("abcdef"), text=TEXTS, cues=cues, fold=[0, 0, 1, 1, 1, 1])
    given = {"labels": labels, "model": masked, "seed": 0}
    given["training"] = {"epochs": 3, "batch_sentences": 2, "learning_rate": 0.002}
    steps.run("negation/validate_bert", {"predictions": ".parquet"}, **given, fold=0)
    detector = steps.run("negation/train_bert", {"folder": ""}, **given)
    given = {"sentences": steps.table(text=TEXTS), "detector": detector, "most_sentences": 5}
    steps.run(
        "negation/detect_by_bert", {"cues": ".parquet"}, **given, trust_remote_code=False, seed=0
    )
    options = [["雨", "車", "傘"], ["はい", "いいえ"]]
    questions = steps.table(
        id=["a", "b"], before=TEXTS[:2], after=["番号：", TEXTS[2]], options=options
    )
    steps.run("negation/score_contrast", {"scores": ".parquet"}, questions=questions, model=model)


def base_models(steps):
    """The pins of a chat model and of a masked one."""
    chat = save_tiny(steps.path(), "llama", chat_template=TEMPLATE, eos_token_id=[1, *range(9, 60)])
    return steps.pin(chat), steps.pin(save_bert(steps.path(), slow=True))


def talker(steps):
    """The pin of a model with few tokens, one of them 。, so that it ends its sentences."""
    pieces = ["<s>", "</s>", *"雨車傘だ。"]
    backend = Tokenizer(models.BPE({piece: at for at, piece in enumerate(pieces)}, []))
    TokenizersBackend(tokenizer_object=backend, bos_token="<s>", eos_token="</s>").save_pretrained(
        folder := steps.path()
    )
    return steps.pin(save_network(folder, "llama", len(pieces)))


def run_all(folder):
    torch.set_num_threads(1)
    steps = Steps(folder)
    model, masked = base_models(steps)
    misuse(steps, model, masked)
    style(steps, talker(steps))
    survey(steps, model)
    reading(steps, model)
    negation(steps, model, masked)
    return steps


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        Path(sys.argv[1]).write_text(json.dumps(run_all(Path(temporary)).numbers))
