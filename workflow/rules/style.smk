from rashisa.text.treebank_files import treebank_files

STYLE = f"{RESULTS}/style"


rule read_treebank:
    input:
        files=lambda w: sources.files(settings.style.treebank, treebank_files),
    output:
        sentences=f"{STYLE}/sentences/human.parquet",
        vocabulary=f"{STYLE}/vocabulary.json",
    log:
        f"{STYLE}/logs/read_treebank.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=4000,
        runtime=20,
        gpu=0,
    params:
        validation_share=settings.style.validation_share,
        vocabulary_size=settings.style.vocabulary_size,
        seed=settings.seed,
    shell:
        CHEAP


rule train_network:
    input:
        sentences=rules.read_treebank.output.sentences,
        vocabulary=rules.read_treebank.output.vocabulary,
    output:
        folder=directory(f"{STYLE}/networks/{{model}}/{{seed}}"),
    log:
        f"{STYLE}/logs/train_network/{{model}}/{{seed}}.log",
    threads: 4
    resources:
        mem_mb=8000,
        runtime=240,
        gpu=1,
    params:
        network=lambda w: settings.style.networks[w.model],
        seed="{seed}",
    shell:
        COSTLY


rule generate_sentences:
    input:
        folder=rules.train_network.output.folder,
        human=rules.read_treebank.output.sentences,
    output:
        sentences=f"{STYLE}/sentences/{{model}}/{{seed}}.parquet",
    log:
        f"{STYLE}/logs/generate_sentences/{{model}}/{{seed}}.log",
    threads: 4
    resources:
        mem_mb=8000,
        runtime=30,
        gpu=1,
    params:
        how_many=settings.style.sentences,
        seed="{seed}",
    shell:
        COSTLY


rule extract_features:
    input:
        sentences=f"{STYLE}/sentences/{{corpus}}.parquet",
        vocabulary=rules.read_treebank.output.vocabulary,
    output:
        features=f"{STYLE}/features/{{corpus}}.parquet",
    log:
        f"{STYLE}/logs/extract_features/{{corpus}}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=4000,
        runtime=20,
        gpu=0,
    shell:
        CHEAP


rule classify_authors:
    input:
        human=f"{STYLE}/features/human.parquet",
        other=rules.extract_features.output.features,
    output:
        runs=f"{STYLE}/accuracy/{{corpus}}.parquet",
    log:
        f"{STYLE}/logs/classify_authors/{{corpus}}.log",
    threads: 8
    resources:
        mem_mb=8000,
        runtime=120,
        gpu=0,
    params:
        corpus="{corpus}",
        most_sentences=settings.style.sentences,
        stylometry=settings.style.stylometry,
        seed=settings.seed,
    shell:
        CHEAP


rule tabulate_accuracy:
    input:
        control=f"{STYLE}/accuracy/human.parquet",
        runs=expand(
            f"{STYLE}/accuracy/{{model}}/{{seed}}.parquet",
            model=settings.style.models,
            seed=settings.style.seeds,
        ),
    output:
        table=f"{STYLE}/tables/accuracy.csv",
    log:
        f"{STYLE}/logs/tabulate_accuracy.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=1000,
        runtime=5,
        gpu=0,
    params:
        origin=lambda w: sources.origin(settings.style.treebank),
    shell:
        CHEAP
