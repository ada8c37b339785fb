from rashisa.text.treebank import treebank_files

STYLE, style = f"{RESULTS}/style", settings.style
TRAINED = {f"{model}@{seed}": model for model in style.models for seed in style.seeds}
RIVALS = [*TRAINED, "bigram", *style.texts, *style.hub_models]
NEEDS_TEXT = "It is plain text, or a table with the column text, as docs/style.md describes."


def trees(_wildcards):
    needs = "Put Penn-style trees there, as docs/style.md describes."
    return sources.files(style.treebank, treebank_files, needs=needs)


def treebank_origin(wildcards):
    return sources.origin(style.treebank, trees(wildcards))


def own_text(name):
    own = style.texts[name]
    return sources.table(
        own.source, own, name, lambda: sources.files(own.source, needs=NEEDS_TEXT), NEEDS_TEXT
    )


def text_origins(_wildcards):
    return {name: own_text(name).origin() for name in style.texts}


def per_corpus(folder, corpora):
    """A hub model or a text that waits does not hold up the others."""
    return lambda _: available([f"{STYLE}/{folder}/{corpus}.parquet" for corpus in corpora])


def is_ready(corpus):
    return not driver.graph.waits_for(f"{STYLE}/sentences/{corpus}.parquet")


rule read_treebank:
    input:
        files=trees,
    output:
        sentences=f"{STYLE}/sentences/human.parquet",
        vocabulary=f"{STYLE}/vocabulary.json",
    params:
        validation_share=style.validation_share,
        vocabulary_size=style.vocabulary_size,
        seed=settings.seed,
    shell:
        LARGE


rule train_network:
    input:
        human=rules.read_treebank.output.sentences,
        vocabulary=rules.read_treebank.output.vocabulary,
    output:
        folder=directory(f"{STYLE}/networks/{{model}}@{{seed}}"),
        figures=f"{STYLE}/networks/{{model}}@{{seed}}.json",
    resources:
        mem_mb=8000,
        runtime=180,
        gpu=1,
    params:
        architecture="{model}",
        network=lambda w: style.networks[w.model],
        seed="{seed}",
    shell:
        COSTLY


rule generate_sentences:
    input:
        folder=rules.train_network.output.folder,
        vocabulary=rules.read_treebank.output.vocabulary,
    output:
        sentences=f"{STYLE}/sentences/{{model}}@{{seed}}.parquet",
    resources:
        mem_mb=8000,
        runtime=30,
        gpu=1,
    params:
        how_many=style.sentences,
        seed="{seed}",
    shell:
        COSTLY


rule generate_bigrams:
    input:
        human=rules.read_treebank.output.sentences,
        vocabulary=rules.read_treebank.output.vocabulary,
    output:
        sentences=f"{STYLE}/sentences/bigram.parquet",
    params:
        how_many=style.sentences,
        seed=settings.seed,
    shell:
        CHEAP


rule read_text:
    input:
        files=lambda w: own_text(w.name).files(),
    output:
        sentences=f"{STYLE}/sentences/{{name}}.parquet",
        counts=f"{STYLE}/texts/{{name}}.parquet",
    wildcard_constraints:
        name=one_of(style.texts),
    params:
        parsing=lambda w: own_text(w.name).parsing,
    shell:
        LARGE


rule check_corpora:
    input:
        human=rules.read_treebank.output.sentences,
        texts=lambda w: available(
            expand(rules.read_text.output.sentences, name=style.texts), needed=False
        ),
    output:
        checked=f"{STYLE}/checked.txt",
    params:
        generated=style.sentences,
        stylometry=style.stylometry,
    shell:
        CHEAP


if style.texts:

    rule tabulate_texts:
        input:
            counts=lambda w: available(expand(rules.read_text.output.counts, name=style.texts)),
        output:
            table=f"{STYLE}/tables/texts.csv",
        params:
            origins=text_origins,
        shell:
            CHEAP


rule sample_hub_model:
    input:
        model=models.of_job,
    output:
        sentences=f"{STYLE}/sentences/{{model}}.parquet",
    wildcard_constraints:
        model=one_of(style.hub_models),
    resources:
        mem_mb=models.memory_mb,
        runtime=120,
        gpu=models.gpus,
    params:
        prompt=lambda w: style.hub_prompt,
        how_many=style.sentences,
        seed=settings.seed,
    shell:
        COSTLY


rule extract_features:
    input:
        sentences=f"{STYLE}/sentences/{{corpus}}.parquet",
    output:
        features=f"{STYLE}/features/{{corpus}}.parquet",
    shell:
        LARGE


rule classify_authors:
    input:
        human=f"{STYLE}/features/human.parquet",
        other=rules.extract_features.output.features,
    output:
        runs=f"{STYLE}/accuracy/{{corpus}}.parquet",
        clues=f"{STYLE}/telltales/{{corpus}}.parquet",
    threads: 4
    resources:
        mem_mb=8000,
        runtime=120,
    params:
        is_control=lambda w: w.corpus == "human",
        most_sentences=style.sentences,
        stylometry=style.stylometry,
        seed=settings.seed,
    shell:
        LARGE


rule tabulate_accuracy:
    input:
        runs=per_corpus("accuracy", [*RIVALS, "human"]),
        clues=per_corpus("telltales", RIVALS),
    output:
        all_runs=f"{STYLE}/runs.parquet",
        accuracy=f"{STYLE}/tables/accuracy.csv",
        telltales=f"{STYLE}/tables/telltales.csv",
    params:
        models=TRAINED,
        origin=treebank_origin,
        origins=text_origins,
    shell:
        CHEAP


rule tabulate_networks:
    input:
        human=rules.read_treebank.output.sentences,
        vocabulary=rules.read_treebank.output.vocabulary,
        figures=[f"{STYLE}/networks/{run}.json" for run in TRAINED],
        sentences=per_corpus("sentences", RIVALS),
    output:
        networks=f"{STYLE}/tables/networks.csv",
        copies=f"{STYLE}/tables/copies.csv",
    params:
        corpora=lambda w: [name for name in RIVALS if is_ready(name)],
        models=TRAINED,
        origin=treebank_origin,
        origins=text_origins,
    shell:
        LARGE


rule plot_components:
    input:
        features=per_corpus("features", ["human", *RIVALS]),
    output:
        **figures(STYLE, "scatter", "boxes", "loading"),
        loadings=f"{STYLE}/lists/loadings.csv",
    params:
        models=TRAINED,
        most_sentences=style.sentences,
        pooled=max(style.stylometry.sentences_per_sample),
        component=style.loading_component,
        seed=settings.seed,
        origin=lambda w: "; ".join(dict.fromkeys([treebank_origin(w), *text_origins(w).values()])),
    shell:
        LARGE


targets.evidence["style"] = {"runs": [rules.tabulate_accuracy.output.all_runs]}
targets.check_data(
    *["read_treebank", "read_text", "check_corpora"],
    before=dict.fromkeys(
        ["train_network", "generate_sentences", "sample_hub_model", "classify_authors"],
        lambda _: [rules.check_corpora.output.checked],
    ),
)
