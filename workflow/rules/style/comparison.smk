# How well each corpus is told from the reference, or from every other corpus.
from itertools import combinations


def is_ready(corpus):
    return not driver.graph.waits_for(f"{STYLE}/sentences/{corpus}.parquet")


def compared(kind, pairs):
    """`pairs` holds a corpus, and the corpus that it is set against."""
    return lambda _: available(
        [f"{STYLE}/{kind}/{second}/{first}.parquet" for first, second in pairs]
    )


def with_reference(corpora):
    return [(corpus, style.reference) for corpus in corpora]


def every_pair():
    """Two networks are compared seed by seed."""
    return with_reference(RIVALS) + [
        (first, second)
        for second, first in combinations(RIVALS, 2)
        if not {first, second} <= set(TRAINED) or first.split("@")[1] == second.split("@")[1]
    ]


rule extract_features:
    input:
        sentences=f"{STYLE}/sentences/{{corpus}}.parquet",
    output:
        features=f"{STYLE}/features/{{corpus}}.parquet",
    shell:
        LARGE


rule classify_authors:
    input:
        reference=f"{STYLE}/features/{{against}}.parquet",
        other=rules.extract_features.output.features,
    output:
        runs=f"{STYLE}/accuracy/{{against}}/{{corpus}}.parquet",
        importances=f"{STYLE}/importances/{{against}}/{{corpus}}.parquet",
    threads: 4
    resources:
        mem_mb=8000,
        runtime=120,
    params:
        most_sentences=lambda w: (
            None if {w.against, w.corpus} & set(style.texts) else style.sentences
        ),
        stylometry=style.stylometry,
        seed=settings.seed,
    shell:
        LARGE


rule tabulate_accuracy:
    input:
        runs=compared("accuracy", with_reference([*RIVALS, style.reference])),
        importances=compared("importances", with_reference(RIVALS)),
    output:
        all_runs=f"{STYLE}/runs.parquet",
        accuracy=f"{STYLE}/tables/accuracy.csv",
        telltales=f"{STYLE}/tables/telltales.csv",
    params:
        models=TRAINED,
        reference=style.reference,
        origins=style_origins,
    shell:
        CHEAP


if style.all_pairs:

    rule tabulate_corpus_pairs:
        input:
            runs=compared("accuracy", every_pair()),
        output:
            table=f"{STYLE}/tables/corpus_pairs.csv",
        params:
            models=TRAINED,
            origins=style_origins,
        shell:
            CHEAP


if TRAINED:

    rule tabulate_networks:
        input:
            human=rules.read_treebank.output.sentences,
            vocabulary=rules.read_treebank.output.vocabulary,
            figures=[f"{STYLE}/networks/{run}.json" for run in TRAINED],
            sentences=per_corpus("sentences", CORPORA[1:]),
        output:
            networks=f"{STYLE}/tables/networks.csv",
            copies=f"{STYLE}/tables/copies.csv",
        params:
            corpora=lambda w: [name for name in CORPORA[1:] if is_ready(name)],
            models=TRAINED,
            origins=style_origins,
        shell:
            LARGE


rule plot_components:
    input:
        features=per_corpus("features", [style.reference, *RIVALS]),
    output:
        **figures(STYLE, "scatter", "boxes", "loading"),
        loadings=f"{STYLE}/lists/loadings.csv",
    params:
        models=TRAINED,
        most_sentences=GENERATED,
        pooled=max(style.stylometry.sentences_per_sample),
        component=style.loading_component,
        seed=settings.seed,
        origin=lambda w: "; ".join(dict.fromkeys(filter(None, style_origins(w).values()))),
    shell:
        LARGE
