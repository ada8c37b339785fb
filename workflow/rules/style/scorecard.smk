# A model continues real contexts, and its sentences are compared with the authors' own.

continuations = style.scorecard


def running_texts(_wildcards):
    needs = "Put Penn-style trees there, with one document in each file."
    return sources.matching(continuations.treebank, continuations.files, needs)


rule draw_contexts:
    input:
        files=running_texts,
    output:
        contexts=f"{STYLE}/contexts.parquet",
        asked=f"{STYLE}/asked.parquet",
    params:
        most=continuations.most_contexts,
        folds=continuations.folds,
        trees=continuations.trees,
        seed=settings.seed,
    shell:
        LARGE


rule continue_contexts:
    input:
        asked=rules.draw_contexts.output.asked,
        model=models.of_job,
    output:
        sentences=f"{STYLE}/continuations/{{model}}.parquet",
    resources:
        mem_mb=models.memory_mb,
        runtime=120,
        gpu=models.gpus,
    params:
        seed=settings.seed,
    shell:
        COSTLY


rule measure_style:
    input:
        contexts=rules.draw_contexts.output.contexts,
        sentences=rules.continue_contexts.output.sentences,
    output:
        measures=f"{STYLE}/measures/{{model}}.parquet",
    params:
        trees=continuations.trees,
        seed=settings.seed,
        origin=lambda w: sources.origin(continuations.treebank, running_texts(w)),
    shell:
        LARGE
