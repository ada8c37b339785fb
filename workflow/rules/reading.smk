from rashisa.reading import runs

READING, reading = f"{RESULTS}/reading", settings.reading
READING_RUN = "{condition}@{measure}@{seed}"
reading_model = models[reading.model]
# Tuned models are scored in float32, and so must the one be that they are compared with.
AS_TUNED = "" if reading_model.dtype == "float32" else "@float32"


def corpus_format(_wildcards=None):
    return "tables" if sources.has_table(reading.corpus, "words") else reading.format


def release_files(*names):
    return [sources.file(reading.corpus, name) for name in names]


def corpus_files(_wildcards):
    if corpus_format() == "tables":
        return [sources.table(reading.corpus, name) for name in ("words", "times")]
    if corpus_format() == "eyelink":
        return release_files(reading.eyelink.file)
    text = sources.table(reading.corpus, "text", ".xlsx")
    return [*release_files("fpt.csv", "fpt.tbl", "total.csv", "total.tbl"), text]


rule read_corpus:
    input:
        files=corpus_files,
    output:
        words=f"{READING}/words.parquet",
        times=f"{READING}/times.parquet",
    params:
        kind=corpus_format,
        eyelink=lambda w: reading.eyelink if corpus_format() == "eyelink" else None,
        language=reading.language,
    shell:
        LARGE


if reading.format == "bccwj-eyetrack":

    rule write_text_sheet:
        input:
            files=lambda w: release_files("fpt.csv", "fpt.tbl"),
        output:
            sheet=f"{READING}/tasks/text.xlsx",
        shell:
            CHEAP

    targets.retire(rules.write_text_sheet.output, reading.corpus, "text", "words")


rule compute_surprisal:
    input:
        words=rules.read_corpus.output.words,
        model=models.of_job,
    output:
        surprisal=f"{READING}/surprisal/{{model}}{{precision}}.parquet",
    wildcard_constraints:
        model="[^/@]+",
        precision="(@float32)?",
    resources:
        mem_mb=models.memory_mb,
        runtime=90,
        gpu=models.gpus,
    params:
        separator=lambda w: reading.separator,
        dtype=lambda w: w.precision[1:] or None,
    shell:
        COSTLY


rule tabulate_untuned:
    input:
        times=rules.read_corpus.output.times,
        surprisals=lambda w: available(
            expand(
                rules.compute_surprisal.output.surprisal,
                model=reading.untuned_models,
                precision="",
            )
        ),
    output:
        table=f"{READING}/tables/untuned.csv",
    params:
        measures=reading.measures,
        origin=lambda w: sources.origin(reading.corpus),
    shell:
        LARGE


rule split_articles:
    input:
        words=rules.read_corpus.output.words,
    output:
        splits=f"{READING}/splits.parquet",
    params:
        folds=reading.folds,
        validation=reading.validation_articles,
        seed=settings.seed,
    shell:
        CHEAP


rule gather_times:
    input:
        words=rules.read_corpus.output.words,
        times=rules.read_corpus.output.times,
    output:
        timed=f"{READING}/timed/{{measure}}.parquet",
    params:
        measure="{measure}",
        average_readers=reading.average_readers,
    shell:
        CHEAP


rule tune_on_reading:
    input:
        timed=rules.gather_times.output.timed,
        splits=rules.split_articles.output.splits,
        model=lambda w: models.pinned(reading.model),
    output:
        surprisal=f"{READING}/tuned/{READING_RUN}.parquet",
        notes=f"{READING}/tuned/{READING_RUN}.json",
        folder=directory(f"{READING}/models/{READING_RUN}"),
    resources:
        mem_mb=reading_model.memory_gb * 1024,
        runtime=180,
        gpu=reading_model.gpus,
    params:
        separator=lambda w: reading.separator,
        language_weight=lambda w: runs.language_weight(w.condition, reading.language_weight),
        random_times=lambda w: w.condition.endswith("random"),
        training=reading.training,
        seed="{seed}",
    shell:
        COSTLY


rule fit_conditions:
    input:
        times=rules.read_corpus.output.times,
        splits=rules.split_articles.output.splits,
        untuned=f"{READING}/surprisal/{reading.model}{AS_TUNED}.parquet",
        tuned=[f"{READING}/tuned/{run}.parquet" for run in runs.training_runs(reading)],
        notes=[f"{READING}/tuned/{run}.json" for run in runs.training_runs(reading)],
    output:
        fits=f"{READING}/fits.parquet",
        curves=f"{READING}/curves.parquet",
    threads: 2
    resources:
        runtime=120,
    params:
        measures=reading.measures,
    shell:
        LARGE


rule tabulate_conditions:
    input:
        fits=rules.fit_conditions.output.fits,
        curves=rules.fit_conditions.output.curves,
    output:
        **figures(READING, "perplexity", "training"),
        loglik=f"{READING}/tables/loglik.csv",
        crossvalidated=f"{READING}/tables/crossvalidated.csv",
    params:
        origin=lambda w: sources.origin(reading.corpus),
        seed=settings.seed,
    shell:
        CHEAP


targets.evidence["reading"] = {"fits": [rules.fit_conditions.output.fits]}
