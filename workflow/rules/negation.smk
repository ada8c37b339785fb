from rashisa.jobs.code import PACKAGE

NEGATION = f"{RESULTS}/negation"
benchmarks = settings.negation.benchmarks


rule detect_by_rules:
    input:
        files=lambda w: [
            sources.file(benchmarks[w.dataset].source, file)
            for file in benchmarks[w.dataset].files
        ],
        rules=PACKAGE / "negation/cue_rules.yaml",
    output:
        cues=f"{NEGATION}/cues/rules/{{dataset}}.parquet",
    log:
        f"{NEGATION}/logs/detect_by_rules/{{dataset}}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
        gpu=0,
    params:
        dataset="{dataset}",
        texts=lambda w: benchmarks[w.dataset].texts,
        origin=lambda w: sources.origin(benchmarks[w.dataset].source),
    shell:
        CHEAP


rule tabulate_cues:
    input:
        cues=lambda w: available(
            expand(rules.detect_by_rules.output.cues, dataset=settings.negation.datasets)
        ),
    output:
        frequency=f"{NEGATION}/tables/frequency.csv",
        pos=f"{NEGATION}/tables/pos.csv",
        position=f"{NEGATION}/tables/position.csv",
    log:
        f"{NEGATION}/logs/tabulate_cues.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=2000,
        runtime=5,
        gpu=0,
    shell:
        CHEAP
