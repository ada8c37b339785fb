# Find the cues, and count them.
from rashisa.jobs.code import PACKAGE

bert, detectors = settings.negation.bert, settings.negation.detectors
bert_model = models[bert.model]
SHARD = "{dataset}/{shard}"
CUE_RULES = PACKAGE / "negation/cue_rules.yaml"
NEEDS_CUES = "It needs the fields text and cues, as docs/negation.md describes."
RULE_LABELLED = bert.rule_labels.datasets if bert.rule_labels else []
cue_labels = bert.labels and sources.table(
    bert.labels.source,
    bert.labels,
    "cues",
    lambda: [sources.file(bert.labels.source, "cues.jsonl", NEEDS_CUES)],
)


def shards_of(kind, datasets):
    return [shard for dataset in datasets for shard in corpora.shards(kind, dataset)]


def bert_labels_origin(_wildcards):
    return "the rule detector's labels" if RULE_LABELLED else cue_labels.origin()


def counts_origin(wildcards):
    origin = corpora.origin(wildcards.dataset)
    if wildcards.detector == "rules":
        return origin
    return f"{origin}; detector trained on {bert_labels_origin(wildcards)}"


wildcard_constraints:
    shard=r"\d+",
    detector="rules|bert",


rule read_benchmark:
    input:
        files=corpora.shard_files,
    output:
        sentences=f"{NEGATION}/sentences/{SHARD}.parquet",
    params:
        texts=lambda w: corpora.benchmarks[w.dataset].texts,
        parsing=lambda w: corpora.table(w.dataset).parsing,
    shell:
        CHEAP


rule check_benchmark:
    input:
        files=lambda w: corpora.files(w.dataset),
        sentences=lambda w: corpora.shards("sentences", w.dataset),
    output:
        checked=f"{NEGATION}/checked/{{dataset}}.txt",
    params:
        dataset="{dataset}",
        texts=lambda w: corpora.benchmarks[w.dataset].texts,
        parsing=lambda w: corpora.table(w.dataset).parsing,
        task=lambda w: (
            corpora.task(w) if w.dataset in settings.negation.importance.datasets else None
        ),
        places=corpora.judged_files,
    shell:
        LARGE


def checked(wildcards):
    return expand(rules.check_benchmark.output.checked, dataset=wildcards["dataset"])


rule detect_by_rules:
    input:
        sentences=rules.read_benchmark.output.sentences,
        rules=CUE_RULES,
    output:
        cues=f"{NEGATION}/rules/{SHARD}.parquet",
    shell:
        CHEAP


rule gather_labels:
    input:
        labelled=cue_labels.files if cue_labels else [],
        sentences=lambda w: shards_of("sentences", RULE_LABELLED),
        cues=lambda w: shards_of("rules", RULE_LABELLED),
    output:
        labels=f"{NEGATION}/labels.parquet",
    params:
        parsing=cue_labels.parsing if cue_labels else {},
        how_many=bert.rule_labels.sentences if RULE_LABELLED else None,
        folds=bert.folds,
        seed=settings.seed,
    shell:
        LARGE


rule validate_bert:
    input:
        labels=rules.gather_labels.output.labels,
        model=lambda w: models.pinned(bert.model),
    output:
        predictions=f"{NEGATION}/folds/{{fold}}.parquet",
    resources:
        mem_mb=bert_model.memory_gb * 1024,
        runtime=60,
        gpu=1,
    params:
        fold="{fold}",
        training=bert.training,
        seed=settings.seed,
    shell:
        COSTLY


rule train_bert:
    input:
        labels=rules.gather_labels.output.labels,
        model=lambda w: models.pinned(bert.model),
    output:
        folder=directory(f"{NEGATION}/detector"),
    resources:
        mem_mb=bert_model.memory_gb * 1024,
        runtime=60,
        gpu=1,
    params:
        training=bert.training,
        seed=settings.seed,
    shell:
        COSTLY


rule detect_by_bert:
    input:
        sentences=rules.read_benchmark.output.sentences,
        detector=rules.train_bert.output.folder,
    output:
        cues=f"{NEGATION}/bert/{SHARD}.parquet",
    resources:
        mem_mb=bert_model.memory_gb * 1024,
        runtime=240,
        gpu=1,
    params:
        most_sentences=bert.most_sentences,
        trust_remote_code=bert_model.trust_remote_code,
        seed=settings.seed,
    shell:
        COSTLY


rule count_cues:
    input:
        sentences=lambda w: corpora.shards("sentences", w.dataset),
        cues=lambda w: corpora.shards(w.detector, w.dataset),
    output:
        documents=f"{NEGATION}/counts/{{detector}}@{{dataset}}.parquet",
    params:
        detector="{detector}",
        dataset="{dataset}",
        origin=counts_origin,
    shell:
        LARGE


COUNTS = expand(
    rules.count_cues.output.documents, detector=detectors, dataset=settings.negation.datasets
)


rule tabulate_cues:
    input:
        counts=lambda w: available(COUNTS),
    output:
        frequency=f"{NEGATION}/tables/frequency.csv",
        pos=f"{NEGATION}/tables/pos.csv",
        position=f"{NEGATION}/tables/position.csv",
    params:
        seed=settings.seed,
    shell:
        CHEAP


if "rules" in detectors and settings.negation.further_kinds:

    def read_by_rules():
        return corpora.read_by("rules", settings.negation.datasets)

    rule tabulate_further_cues:
        input:
            sentences=lambda w: shards_of("sentences", read_by_rules()),
            cues=lambda w: shards_of("rules", read_by_rules()),
        output:
            table=f"{NEGATION}/tables/further_cues.csv",
        params:
            kinds=settings.negation.further_kinds,
            origins=lambda w: {name: corpora.origin(name) for name in read_by_rules()},
            seed=settings.seed,
        shell:
            LARGE


if "bert" in detectors:

    rule tabulate_validation:
        input:
            predictions=expand(rules.validate_bert.output.predictions, fold=range(bert.folds)),
        output:
            table=f"{NEGATION}/tables/detector.csv",
        params:
            origin=bert_labels_origin,
            seed=settings.seed,
        shell:
            CHEAP


if len(detectors) > 1 and not all(map(corpora.is_licensed, settings.negation.datasets)):

    rule list_disagreements:
        input:
            sentences=lambda w: shards_of("sentences", corpora.comparable()),
            by_rules=lambda w: shards_of("rules", corpora.comparable()),
            by_bert=lambda w: shards_of("bert", corpora.comparable()),
        output:
            table=f"{NEGATION}/lists/disagreements.csv",
        params:
            origins=lambda w: {name: corpora.origin(name) for name in corpora.comparable()},
        shell:
            LARGE
