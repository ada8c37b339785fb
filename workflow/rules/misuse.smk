MISUSE = f"{RESULTS}/misuse"


rule build_items:
    input:
        figures=expand(RESOURCES / "misuse/{name}.tsv", name=settings.misuse.item_sets),
        carriers=RESOURCES / "misuse/carriers.tsv",
    output:
        pairs=f"{MISUSE}/pairs.parquet",
        sentences=f"{MISUSE}/sentences.parquet",
    log:
        f"{MISUSE}/logs/build_items.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=1000,
        runtime=5,
        gpu=0,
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
    log:
        f"{MISUSE}/logs/score_sentences/{{model}}.log",
    threads: 4
    resources:
        mem_mb=models.memory_mb,
        runtime=90,
        gpu=models.gpus,
    shell:
        COSTLY


rule tabulate_misuse:
    input:
        pairs=rules.build_items.output.pairs,
        scores=lambda w: available(
            expand(rules.score_sentences.output.scores, model=settings.misuse.models)
        ),
    output:
        item_table=f"{MISUSE}/tables/items.csv",
        alignment=f"{MISUSE}/tables/alignment.csv",
    log:
        f"{MISUSE}/logs/tabulate_misuse.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
        gpu=0,
    params:
        seed=settings.seed,
    shell:
        CHEAP
