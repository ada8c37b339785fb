# From pairs of sentences to the data set of cognitive errors.
from rashisa.app.classifiers import Classifiers
from rashisa.misuse.corpus import pair_files

classifier, classifiers = settings.misuse.classifier, Classifiers(models, sources, MISUSE)
corpus, labels = settings.misuse.corpus, settings.misuse.labels
NEEDS_PAIRS = "It needs the columns pre_text and post_text, as docs/misuse.md describes."
corrected = sources.table(
    corpus.source,
    corpus,
    "pairs",
    lambda: sources.files(corpus.source, pair_files, own_first=True, needs=NEEDS_PAIRS),
    NEEDS_PAIRS,
)
FILL_IN = "Fill in a copy of that sheet from the run's misuse/tasks folder, and save it there."
development, audit = (
    sources.table(labels.source, labels, name, ".xlsx", FILL_IN)
    for name in ["development", "audit"]
)


wildcard_constraints:
    job=r"trials/[^/]+/\w+|shards/\d+",


rule read_corrections:
    input:
        files=corrected.files,
    output:
        corrections=f"{MISUSE}/corrections.parquet",
        counts=f"{MISUSE}/corrections.json",
    params:
        parsing=corrected.parsing,
        categories=corpus.categories,
        most_rows=corpus.most_rows,
        seed=settings.seed,
    shell:
        LARGE


rule read_development_labels:
    input:
        sheets=development.files,
    output:
        labels=f"{MISUSE}/development.parquet",
    params:
        parsing=development.parsing,
    shell:
        CHEAP


rule prepare_trial:
    input:
        labels=rules.read_development_labels.output.labels,
        prompts=resource("misuse/prompt.yaml"),
        pin=lambda w: classifiers.pins([w.model]),
    output:
        sentences=f"{MISUSE}/trials/{{model}}/{{format}}/sentences.parquet",
        prompt=f"{MISUSE}/trials/{{model}}/{{format}}/prompt.json",
        model=f"{MISUSE}/trials/{{model}}/{{format}}/model.json",
    params:
        answer_format=classifiers.format_of,
        unpinned=lambda w: classifiers.unpinned(w.model),
    shell:
        CHEAP


rule tabulate_classifiers:
    input:
        labels=rules.read_development_labels.output.labels,
        verdicts=lambda w: available(classifiers.trials),
    output:
        table=f"{MISUSE}/tables/classifier.csv",
    params:
        candidates=classifiers.tried,
        decision=classifier.decision,
        origin=development.origin,
    shell:
        CHEAP


rule pick_classifier:
    input:
        table=lambda w: classifiers.comparison(rules.tabulate_classifiers.output.table),
        pins=lambda w: classifiers.contenders(rules.tabulate_classifiers.output.table),
    output:
        choice=classifiers.choice,
        model=f"{MISUSE}/classifier_model.json",
    params:
        without_labels=classifier.without_labels,
        at_endpoint=classifiers.at_endpoint,
    shell:
        CHEAP


rule prepare_shard:
    input:
        corrections=rules.read_corrections.output.corrections,
        prompts=resource("misuse/prompt.yaml"),
        choice=rules.pick_classifier.output.choice,
        pin=rules.pick_classifier.output.model,
    output:
        sentences=f"{MISUSE}/shards/{{shard}}/sentences.parquet",
        prompt=f"{MISUSE}/shards/{{shard}}/prompt.json",
        model=f"{MISUSE}/shards/{{shard}}/model.json",
    params:
        shard="{shard}",
        shards=classifiers.shards,
    shell:
        CHEAP


if classifier.endpoint:

    rule classify_by_endpoint:
        input:
            sentences=f"{MISUSE}/{{job}}/sentences.parquet",
            prompt=f"{MISUSE}/{{job}}/prompt.json",
            model=f"{MISUSE}/{{job}}/model.json",
            key=lambda w: sources.api_key(classifier.endpoint),
        output:
            verdicts=f"{MISUSE}/{{job}}/verdicts.parquet",
        resources:
            mem_mb=8000,
        params:
            base_url=classifier.endpoint.base_url,
            new_tokens=classifier.new_tokens,
            unkeyed=(classifier.endpoint.limits, sources.replies),
        shell:
            CHEAP

else:

    rule classify:
        input:
            sentences=f"{MISUSE}/{{job}}/sentences.parquet",
            prompt=f"{MISUSE}/{{job}}/prompt.json",
            model=f"{MISUSE}/{{job}}/model.json",
        output:
            verdicts=f"{MISUSE}/{{job}}/verdicts.parquet",
        threads: 8
        resources:
            mem_mb=lambda w: classifiers.model_of(w).memory_gb * 1024,
            runtime=240,
            gpu=lambda w: classifiers.model_of(w).gpus,
        params:
            new_tokens=classifier.new_tokens,
            server=classifier.server,
            unkeyed=sources.replies,
        shell:
            COSTLY


rule filter_corrections:
    input:
        corrections=rules.read_corrections.output.corrections,
        counts=rules.read_corrections.output.counts,
        choice=rules.pick_classifier.output.choice,
        verdicts=[f"{MISUSE}/shards/{n}/verdicts.parquet" for n in range(classifiers.shards)],
    output:
        cognitive=f"{MISUSE}/cognitive.parquet",
        dataset=f"{MISUSE}/dataset.parquet",
        funnel=f"{MISUSE}/tables/funnel.csv",
    params:
        decision=classifier.decision,
        filters=settings.misuse.filter,
        terms=lambda w: sources.terms(corpus.source, corrected.files()),
    shell:
        LARGE
