READING = f"{RESULTS}/reading"


rule read_corpus:
    input:
        word_table=lambda w: sources.table(settings.reading.corpus, "words"),
        time_table=lambda w: sources.table(settings.reading.corpus, "times"),
    output:
        words=f"{READING}/words.parquet",
        times=f"{READING}/times.parquet",
    log:
        f"{READING}/logs/read_corpus.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
        gpu=0,
    shell:
        CHEAP


rule compute_surprisal:
    input:
        words=rules.read_corpus.output.words,
        model=models.of_job,
    output:
        surprisal=f"{READING}/surprisal/{{model}}.parquet",
    log:
        f"{READING}/logs/compute_surprisal/{{model}}.log",
    threads: 4
    resources:
        mem_mb=models.memory_mb,
        runtime=90,
        gpu=models.gpus,
    params:
        separator=lambda w: settings.reading.separator,
    shell:
        COSTLY


rule tabulate_untuned:
    input:
        times=rules.read_corpus.output.times,
        surprisals=lambda w: available(
            expand(
                rules.compute_surprisal.output.surprisal,
                model=settings.reading.untuned_models,
            )
        ),
    output:
        table=f"{READING}/tables/untuned.csv",
    log:
        f"{READING}/logs/tabulate_untuned.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=2000,
        runtime=20,
        gpu=0,
    params:
        measures=settings.reading.measures,
        origin=lambda w: sources.origin(settings.reading.corpus),
    shell:
        CHEAP
