from rashisa.app.reading_corpora import EYETRACK_FILES, ReadingCorpus
from rashisa.reading import runs
from rashisa.reading.settings import Contents, Context

READING, reading = f"{RESULTS}/reading", settings.reading
READING_RUN = "{condition}@{measure}@{seed}"
reading_model = models[reading.model]
# Tuned models are scored in float32, so the untuned model that they are compared with is too.
AS_TUNED = "" if reading_model.dtype == "float32" else "@float32"
READ = {name: ReadingCorpus(sources, name, own) for name, own in reading.corpora.items()}
scored_corpus = ReadingCorpus(sources, FOR_THE_SCORECARD, reading.scorecard)
READABLE = READ | {FOR_THE_SCORECARD: scored_corpus}
MAIN, main_corpus = f"{READING}/corpora/{reading.corpus}", READ[reading.corpus]
COMPARES = any(
    len(c.untuned_models or reading.untuned_models) > 1 for c in reading.corpora.values()
)


def of_each_corpus(name):
    return lambda _: available([f"{READING}/corpora/{corpus}/{name}.parquet" for corpus in READ])


def untuned_surprisals(_wildcards):
    return available(
        [
            f"{READING}/surprisal/{name}/{model}.parquet"
            for name, own in reading.corpora.items()
            for model in own.untuned_models or reading.untuned_models
        ]
    )


def corpus_origins(_wildcards):
    return {name: corpus.origin() for name, corpus in READ.items()}


# The words are read separately from the times, so that changing a time re-runs no model.
rule read_words:
    input:
        files=lambda w: READABLE[w.corpus].times.files(),
        text=lambda w: READABLE[w.corpus].text_files(),
    output:
        words=f"{READING}/corpora/{{corpus}}/words.parquet",
    params:
        form=lambda w: READABLE[w.corpus].form.for_words(),
        context=lambda w: READABLE[w.corpus].settings.part(Context),
    shell:
        LARGE


rule read_corpus:
    input:
        files=lambda w: READABLE[w.corpus].times.files(),
        text=lambda w: READABLE[w.corpus].text_files(),
    output:
        predictors=f"{READING}/corpora/{{corpus}}/predictors.parquet",
        times=f"{READING}/corpora/{{corpus}}/times.parquet",
    params:
        form=lambda w: READABLE[w.corpus].form,
        contents=lambda w: READABLE[w.corpus].settings.part(Contents),
        fills_skips=lambda w: READABLE[w.corpus].fills_skips,
    shell:
        LARGE


if eyetrack := next((c for c in READ.values() if c.settings.format == "bccwj-eyetrack"), None):

    rule write_text_sheet:
        input:
            files=lambda w: [sources.file(eyetrack.source, name) for name in EYETRACK_FILES[:2]],
        output:
            sheet=f"{READING}/tasks/text.xlsx",
        shell:
            CHEAP

    targets.retire(
        rules.write_text_sheet.output,
        lambda: eyetrack.format == "tables" or eyetrack.text.is_there(),
    )


rule compute_surprisal:
    input:
        words=rules.read_words.output.words,
        model=models.of_job,
    output:
        surprisal=f"{READING}/surprisal/{{corpus}}/{{model}}{{precision}}.parquet",
    wildcard_constraints:
        model="[^/@]+",
        precision="(@float32)?",
    resources:
        mem_mb=models.memory_mb,
        runtime=90,
        gpu=models.gpus,
    params:
        separator=lambda w: READABLE[w.corpus].settings.separator,
        correction=lambda w: READABLE[w.corpus].settings.word_boundary_correction,
        dtype=lambda w: w.precision[1:] or None,
    shell:
        COSTLY


rule tabulate_untuned:
    input:
        predictors=of_each_corpus("predictors"),
        times=of_each_corpus("times"),
        surprisals=untuned_surprisals,
    output:
        **figures(READING, "untuned"),
        **({"paired": f"{READING}/tables/untuned_differences.csv"} if COMPARES else {}),
        table=f"{READING}/tables/untuned.csv",
    params:
        measures={name: own.measures for name, own in reading.corpora.items()},
        origins=corpus_origins,
    shell:
        LARGE


rule measure_reading:
    input:
        predictors=f"{READING}/corpora/{FOR_THE_SCORECARD}/predictors.parquet",
        times=f"{READING}/corpora/{FOR_THE_SCORECARD}/times.parquet",
        surprisal=f"{READING}/surprisal/{FOR_THE_SCORECARD}/{{model}}.parquet",
    output:
        measures=f"{READING}/measures/{{model}}.parquet",
    params:
        measure=reading.scorecard.measures[0],
        origin=scored_corpus.origin,
    shell:
        LARGE


rule list_words:
    input:
        words=of_each_corpus("predictors"),
        surprisals=untuned_surprisals,
    output:
        table=f"{READING}/lists/words.csv",
    params:
        licensed=[name for name, corpus in READ.items() if corpus.is_licensed],
        origins=corpus_origins,
    shell:
        CHEAP


rule split_articles:
    input:
        words=f"{MAIN}/words.parquet",
    output:
        splits=f"{READING}/splits.parquet",
    params:
        folds=reading.folds,
        validation=reading.validation_articles,
        trains=reading.conditions != ["untuned"],
        seed=settings.seed,
    shell:
        CHEAP


rule gather_times:
    input:
        words=f"{MAIN}/words.parquet",
        times=f"{MAIN}/times.parquet",
    output:
        timed=f"{READING}/timed/{{measure}}{{purpose}}.parquet",
    wildcard_constraints:
        measure="[^/@]+",
        purpose="(@direct)?",
    params:
        measure="{measure}",
        is_direct=lambda w: bool(w.purpose),
        average_readers=reading.average_readers,
        skips=lambda w: main_corpus.skips,
    shell:
        LARGE


def is_direct(wildcards):
    return wildcards.condition.startswith("direct")


rule tune_on_reading:
    input:
        timed=lambda w: f"{READING}/timed/{w.measure}{'@direct' * is_direct(w)}.parquet",
        splits=rules.split_articles.output.splits,
        model=lambda w: models.pinned(reading.model),
    output:
        surprisal=f"{READING}/tuned/{READING_RUN}.parquet",
        notes=f"{READING}/tuned/{READING_RUN}.json",
        folder=directory(f"{READING}/models/{READING_RUN}"),
    resources:
        mem_mb=lambda w: reading_model.memory_gb * 1024 * (1 + is_direct(w)),
        runtime=180,
        gpu=reading_model.gpus,
    params:
        separator=lambda w: reading.separator,
        correction=reading.word_boundary_correction,
        condition="{condition}",
        language_weight=lambda w: runs.language_weight(w.condition, reading.language_weight),
        training=lambda w: reading.direct if is_direct(w) else reading.training,
        seed="{seed}",
    shell:
        COSTLY


rule fit_conditions:
    input:
        times=f"{MAIN}/times.parquet",
        splits=rules.split_articles.output.splits,
        untuned=f"{READING}/surprisal/{reading.corpus}/{reading.model}{AS_TUNED}.parquet",
        tuned=[f"{READING}/tuned/{run}.parquet" for run in runs.training_runs(reading)],
        notes=[f"{READING}/tuned/{run}.json" for run in runs.training_runs(reading)],
    output:
        fits=f"{READING}/fits.parquet",
        curves=f"{READING}/curves.parquet",
    threads: 2
    resources:
        runtime=120,
    params:
        measures=reading.tuned,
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
        origin=main_corpus.origin,
        seed=settings.seed,
    shell:
        CHEAP


targets.evidence["reading"] = {"fits": [rules.fit_conditions.output.fits]}
targets.check_data(
    *["read_corpus", "read_words", "split_articles"],
    before=dict.fromkeys(
        ["read_words", "compute_surprisal"],
        lambda w: expand(rules.read_corpus.output.times, corpus=w["corpus"]),
    ),
)
