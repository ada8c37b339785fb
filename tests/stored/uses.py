"""Open each kind of stored file in a folder, and give what comes of it.

0.1.0.zip holds files that release 0.1.0 wrote from tiny random models and the samples, and in
expected.json what these same calls gave under that release.
"""

import polars as pl
import torch

from rashisa.lm.model import load
from rashisa.lm.replies import ReplyCache
from rashisa.lm.scoring import score_choices
from rashisa.lm.tuned import load_tuned
from rashisa.lm.tuning import add_lora, tune_on_answers
from rashisa.misuse.answers import count_answers, read_questions
from rashisa.misuse.labelling import read_labels
from rashisa.misuse.settings import Exclusions
from rashisa.negation.annotation import read_annotations
from rashisa.negation.bert import load_detector
from rashisa.negation.items import read_items
from rashisa.negation.review import read_review
from rashisa.style.networks import load_network
from rashisa.style.sampling import sample

ITEMS = [("雨が", ["降る", "来る"])]


def train(folder, after_step=None):
    """It goes on from the checkpoint in `work`."""
    model = add_lora(load(folder / "base", "float32"), rank=2, alpha=4, seed=0)
    options = {"max_steps": 6, "learning_rate": 0.01, "per_device_train_batch_size": 1}
    options |= {"seconds_between_saves": 0, "after_step": after_step}
    tune_on_answers(model, [("雨が", "降る"), ("車で", "行く")], work=folder / "work", **options)
    return model


def saved_models(folder):
    adapted = load_tuned(load(folder / "base", "nf4"), folder / "adapter")
    scores = [score_choices(m, ITEMS)[0] for m in (adapted, load(folder / "reading", "float32"))]
    drawn = [sample(load_network(each), 3, 0)[0] for each in sorted(folder.glob("networks/*"))]
    (cues,) = load_detector(folder / "detector").find_cues(["雨は降らない。"])
    return [scores, drawn, [(cue.start, cue.end, cue.pos, cue.final) for cue in cues]]


def checkpoints(folder):
    steps = []
    with torch.random.fork_rng():
        return [score_choices(train(folder, steps.append), ITEMS), steps]


def reply_caches(folder):
    return sorted(ReplyCache(folder / "replies").replies.items())


def sheets_and_keys(folder):
    limits = Exclusions(lowest_check_accuracy=0.7, fewest_seconds=60, fewest_answers=3)
    questions = read_questions([folder / "questions.jsonl"])
    items, counts = count_answers(folder / "answers.xlsx", questions, limits)
    key = {item.id: item for item in read_items(folder / "sample-pairs-key.jsonl")}
    answers = read_annotations(folder / "sample-pairs-annotator1.xlsx", "similarity", key)
    kept, decisions = read_review(folder / "sample-pairs-review.xlsx", "sample-pairs")
    return [
        read_labels(folder / "development.xlsx", "development").select("id", "truth").rows(),
        [
            items.select(pl.col("q_human")).rows(),
            [n for n in counts.values() if isinstance(n, int)],
        ],
        [[id_, sorted(answer or [])] for id_, answer in answers.items()],
        [[item.id for item in kept], list(decisions.values())],
    ]


USES = [saved_models, checkpoints, reply_caches, sheets_and_keys]
