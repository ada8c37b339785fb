# The corpora: the treebank, what networks and hub models write, and the user's own texts.
from rashisa.text.treebank import treebank_files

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


def style_origins(wildcards):
    """The data behind each corpus. A network's is the treebank that it was trained on."""
    origins = text_origins(wildcards) | dict.fromkeys(style.hub_models)
    if not style.uses_treebank:
        return origins
    return dict.fromkeys(["human", "bigram", *style.models], treebank_origin(wildcards)) | origins


def per_corpus(folder, corpora):
    """A hub model or a text that waits does not hold up the others."""
    return lambda _: available([f"{STYLE}/{folder}/{corpus}.parquet" for corpus in corpora])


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
        reference=f"{STYLE}/sentences/{style.reference}.parquet",
        texts=lambda w: available(
            expand(rules.read_text.output.sentences, name=style.texts), needed=False
        ),
    output:
        checked=f"{STYLE}/checked.txt",
    params:
        generated=GENERATED,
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
