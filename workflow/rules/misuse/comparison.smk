# People against models, untuned and tuned.
from rashisa.misuse import variants
from rashisa.misuse.settings import ItemTable

tuning, item_sets = settings.misuse.tuning, settings.misuse.item_sets
published = [name for name in item_sets if name != "survey"]
SURVEYED = [rules.count_answers.output.surveyed] * ("survey" in item_sets)


def needed_for_examples(wildcards):
    if wildcards.variant.startswith("sft"):
        return [rules.filter_corrections.output.dataset]
    return SURVEYED * (wildcards.variant.startswith("dpo") and tuning.preferences == "survey")


def all_scores(_wildcards):
    untuned = [f"{MISUSE}/scores/{model}.parquet" for model in settings.misuse.models]
    tuned = [
        f"{MISUSE}/tuned_scores/{model}@{variant}@{seed}.parquet"
        for model in settings.misuse.tuned_models
        for variant, seed in variants.of(tuning, models[model].dtype)
    ]
    return available(untuned + tuned)


def item_table(wildcards):
    name = wildcards.item_set
    own = settings.misuse.item_tables.get(name, ItemTable())
    if not own.source:
        return sources.resource_table(f"misuse/{name}.tsv", own)
    needs = "It needs the columns misuse, correct and q_human, as docs/misuse.md describes."
    return sources.table(own.source, own, name, needs=needs)


rule read_items:
    input:
        files=lambda w: item_table(w).files(),
        carriers=resource("misuse/carriers.tsv"),
    output:
        pairs=f"{MISUSE}/item_sets/{{item_set}}.parquet",
    params:
        parsing=lambda w: item_table(w).parsing,
        item_set="{item_set}",
        origin=lambda w: item_table(w).origin(),
    shell:
        CHEAP


rule build_items:
    input:
        sets=lambda w: available(
            expand(rules.read_items.output.pairs, item_set=published) + SURVEYED
        ),
    output:
        pairs=f"{MISUSE}/pairs.parquet",
        sentences=f"{MISUSE}/sentences.parquet",
    params:
        contexts=settings.misuse.contexts,
    shell:
        CHEAP


rule score_sentences:
    input:
        sentences=rules.build_items.output.sentences,
        model=models.of_job,
    output:
        scores=f"{MISUSE}/scores/{{model}}.parquet",
    resources:
        mem_mb=models.memory_mb,
        runtime=90,
        gpu=models.gpus,
    params:
        masked=lambda w: models[w.model].masked,
    shell:
        COSTLY


rule prepare_examples:
    input:
        pairs=rules.build_items.output.pairs,
        sentences=rules.build_items.output.sentences,
        needed=needed_for_examples,
    output:
        examples=f"{MISUSE}/tuning/{{variant}}/examples.parquet",
        scored=f"{MISUSE}/tuning/{{variant}}/sentences.parquet",
    params:
        variant="{variant}",
        preferences=tuning.preferences,
        folds=tuning.folds,
        seed=settings.seed,
    shell:
        CHEAP


rule check_tuning:
    input:
        model=models.of_job,
    output:
        checked=f"{MISUSE}/tunable/{{model}}.json",
    params:
        dtype=tuning.dtype,
    shell:
        CHEAP


rule tune_on_misuse:
    input:
        examples=rules.prepare_examples.output.examples,
        model=rules.check_tuning.output.checked,
    output:
        adapter=directory(f"{MISUSE}/adapters/{{model}}/{{variant}}@{{seed}}"),
    resources:
        mem_mb=models.memory_mb,
        runtime=90,
        gpu=tuning.gpus,
    params:
        recipe=lambda w: variants.recipe(tuning, w.variant),
        seed="{seed}",
    shell:
        COSTLY


rule score_tuned:
    input:
        sentences=rules.prepare_examples.output.scored,
        model=rules.check_tuning.output.checked,
        adapter=lambda w: (
            [] if variants.is_untuned(w.variant) else [rules.tune_on_misuse.output.adapter]
        ),
    output:
        scores=f"{MISUSE}/tuned_scores/{{model}}@{{variant}}@{{seed}}.parquet",
    resources:
        mem_mb=models.memory_mb,
        runtime=90,
        gpu=models.gpus,
    params:
        dtype=tuning.dtype,
    shell:
        COSTLY


rule tabulate_misuse:
    input:
        pairs=rules.build_items.output.pairs,
        scores=all_scores,
    output:
        **figures(MISUSE, "agreement"),
        by_seed=f"{MISUSE}/by_seed.parquet",
        item_table=f"{MISUSE}/tables/items.csv",
        alignment=f"{MISUSE}/tables/alignment.csv",
    params:
        seed=settings.seed,
    shell:
        LARGE


targets.evidence["misuse"] = {
    "by_seed": [rules.tabulate_misuse.output.by_seed],
    "respondents": [rules.count_answers.output.table] * bool(SURVEYED),
}
targets.check_data("read_corrections", "read_development_labels", "count_answers", "read_items")
