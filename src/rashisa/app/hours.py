"""Estimates of the GPU hours that jobs will take, on an H200."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import Any

from rashisa.app.driver import Driver
from rashisa.app.findings import GIGABYTE, Findings
from rashisa.app.graph import Node, study_of
from rashisa.app.plan import input_rows, loaded_bytes, models_among
from rashisa.app.settings import Settings

# Items a second, as docs/benchmarks.md reports them for a model of this size in bfloat16.
MEASURED_BYTES = 16 * GIGABYTE
PAIRS, DPO_PAIRS, SURVEY_EXAMPLES, LONG_REPLIES, SHORT_REPLIES = 1544, 137, 26.1, 105, 239
# An LSTM is taken to be as slow as an RNNG, and a Transformer as a CAG.
TREES = {"lstm": 882, "rnng": 882, "transformer": 599, "cag": 599}
# These are assumptions, and were not measured.
START_SECONDS, LOADED_BYTES_A_SECOND = 30, 0.2 * GIGABYTE
READING_WORDS, BERT_SENTENCES, BERT_TRAINING_SENTENCES = 200, 3000, 500
# These sizes are used for inputs that are not built yet.
PAPERS_CORRECTIONS, PAPERS_DATASET, PAPERS_TREES = 290_000, 81_517, 78_000
PAPERS_SEGMENTS, PAPERS_QUESTIONS, SENTENCES_A_SHARD, LABELLED = 1643, 56, 250_000, 20_000

AGENCYS_SENTENCES, KEYAKIS_CONTEXTS, JNLI_NEGS_ITEMS = 99, 5196, 1363
NOW, WAITING = "now", "once the missing inputs are there"
PERHAPS = "only if the changed code of a cheap step changes its output"

Rows = Callable[[float], float]
"""The rows of the job's first input if it is built, or else the given number."""
Seconds = Callable[[dict[str, Any], Rows, Settings], float]
"""From a job's params to its seconds of work."""


def _classify(_job: dict[str, Any], rows: Rows, settings: Settings) -> float:
    """Assume that every reply is generated, since the format has not been chosen yet."""
    misuse = settings.misuse
    corrections = misuse.corpus.most_rows or PAPERS_CORRECTIONS
    return rows(corrections / misuse.classifier.shards) / LONG_REPLIES


def _tune_on_misuse(job: dict[str, Any], rows: Rows, settings: Settings) -> float:
    recipe, misuse = job["recipe"], settings.misuse
    dataset = min(misuse.corpus.most_rows or PAPERS_DATASET, PAPERS_DATASET)
    # An example for SFT is half of a pair.
    pairs = rows(misuse.questionnaire.items) if recipe["beta"] else rows(dataset) / 2
    return float(pairs * recipe["schedule"]["epochs"] / DPO_PAIRS)


def _tune_on_survey(_job: dict[str, Any], _rows: Rows, settings: Settings) -> float:
    training = settings.survey.training
    return training.steps * training.batch_examples * training.accumulated_batches / SURVEY_EXAMPLES


def _ask_survey(job: dict[str, Any], _rows: Rows, settings: Settings) -> float:
    training, evaluation = settings.survey.training, settings.survey.evaluation
    prompts = (evaluation.test_cells + evaluation.validation_cells) * PAPERS_QUESTIONS
    return float(prompts * job["repeats"] * training.checkpoints / SHORT_REPLIES)


def _tune_on_reading(job: dict[str, Any], rows: Rows, settings: Settings) -> float:
    training = job["training"]
    tries = len(training.get("learning_rates", [0])) * len(training.get("kl_weights", [0]))
    passes = settings.reading.folds * training["epochs"] * tries
    return float(rows(PAPERS_SEGMENTS) * passes / READING_WORDS)


def _score_pairs(_job: dict[str, Any], rows: Rows, settings: Settings) -> float:
    return rows(settings.misuse.questionnaire.items * len(settings.misuse.contexts)) / PAIRS


def _train_bert(job: dict[str, Any], rows: Rows, _settings: Settings) -> float:
    return float(rows(LABELLED) * job["training"]["epochs"] / BERT_TRAINING_SENTENCES)


def _train_network(job: dict[str, Any], rows: Rows, _settings: Settings) -> float:
    return float(rows(PAPERS_TREES) * job["network"]["epochs"] / TREES[job["architecture"]])


# Any other rule's work is short beside starting and loading its model.
BY_MODEL_SIZE: dict[str, Seconds] = {
    "classify": _classify,
    "score_sentences": _score_pairs,
    "score_tuned": _score_pairs,
    # Each item is asked in three orders of its options, and each costs about as much as a pair.
    "score_contrast": lambda _job, rows, _settings: 3 * rows(JNLI_NEGS_ITEMS) / PAIRS,
    "score_pairs": lambda _job, rows, _settings: rows(AGENCYS_SENTENCES) / PAIRS,
    "continue_contexts": lambda _job, rows, _settings: rows(KEYAKIS_CONTEXTS) / SHORT_REPLIES,
    "tune_on_misuse": _tune_on_misuse,
    "tune_on_survey": _tune_on_survey,
    "ask_survey": _ask_survey,
    "tune_on_reading": _tune_on_reading,
    "sample_hub_model": lambda job, _rows, _settings: job["how_many"] / SHORT_REPLIES,
}
OF_FIXED_SIZE: dict[str, Seconds] = {
    "train_network": _train_network,
    "train_bert": _train_bert,
    "validate_bert": _train_bert,
    "detect_by_bert": lambda job, rows, _settings: (
        (job["most_sentences"] or rows(SENTENCES_A_SHARD)) / BERT_SENTENCES
    ),
}
DATA_PARALLEL = {"tune_on_misuse", "tune_on_survey"}
"""In these rules the GPUs work in parallel. Elsewhere they hold parts of one model, in turn."""


def _nearest_models(nodes: list[Node]) -> list[str]:
    """A job's own model. For a shard, whose classifier is picked later, it is every candidate."""
    parents = list(dict.fromkeys(parent for node in nodes for parent in node.parents))
    return models_among(parents) or (_nearest_models(parents) if parents else [])


class Hours:
    def __init__(self, driver: Driver) -> None:
        self.graph, self.settings = driver.graph, driver.settings
        self.unknown: set[str] = set()
        self._bytes_of = cache(self._model_bytes)

    def _model_bytes(self, name: str) -> float:
        if (size := loaded_bytes(self.settings.models[name])) is None:
            self.unknown.add(name)
        return size or MEASURED_BYTES

    def of(self, node: Node) -> float:
        if not (gpus := node.resource("gpu")):
            return 0
        rule, is_trial = node.job.rule, node.wildcards.get("job", "").startswith("trials/")
        size = max(map(self._bytes_of, _nearest_models([node])), default=0)

        def rows(assumed: float) -> float:
            assumed = self.settings.misuse.labels.development_items if is_trial else assumed
            return input_rows(self.graph, node) or assumed

        work = 0.0
        if estimate := BY_MODEL_SIZE.get(rule) or OF_FIXED_SIZE.get(rule):
            work = estimate(node.job.settings, rows, self.settings)
        work *= size / MEASURED_BYTES if rule in BY_MODEL_SIZE else 1
        work /= gpus if rule in DATA_PARALLEL else 1
        return gpus * (START_SECONDS + size / LOADED_BYTES_A_SECOND + work) / 3600


def gpu_hours(driver: Driver, running: list[Node]) -> Findings:
    """By study, for the jobs that would run now and for those that might."""
    graph, hours = driver.graph, Hours(driver)
    totals: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for node in graph.nodes.values():
        if (node.waits_for or node in running) and (needed := hours.of(node)):
            may_be_kept = (
                not node.waits_for and graph.is_stale(node) and graph.follows_only_code(node)
            )
            when = WAITING if node.waits_for else PERHAPS if may_be_kept else NOW
            for name in [study_of(node.rule), "total"]:
                totals[name][when] += needed
    lines = []
    for name in sorted(totals, key=lambda name: (name == "total", name)):
        more = [f"{totals[name][when]:.1f} more {when}" for when in totals[name] if when != NOW]
        lines.append("   and ".join([f"{name:9}{totals[name][NOW]:8.1f}", *more]))
    if hours.unknown:
        lines.append(f"Of unknown size, and counted as 8B: {', '.join(sorted(hours.unknown))}.")
    return Findings(lines)
