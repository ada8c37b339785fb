# Local rules, because compute nodes are often offline.


rule download:
    output:
        file=f"{sources.downloads}/{{source}}/{{file}}",
    log:
        f"{RESULTS}/data/logs/download/{{source}}/{{file}}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=500,
        runtime=60,
        gpu=0,
    params:
        link=sources.link,
        by_hand=lambda w: sources.by_hand(w.source, w.file),
    shell:
        CHEAP


rule fetch_model:
    input:
        folder=models.folder,
    output:
        pin=models.pattern,
    log:
        f"{RESULTS}/data/logs/fetch_model/{{model}}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=2000,
        runtime=600,
        gpu=0,
    params:
        source=lambda w: models[w.model].source,
        revision=lambda w: models[w.model].revision,
        dtype=lambda w: models[w.model].dtype,
        trust_remote_code=lambda w: models[w.model].trust_remote_code,
        system_message=lambda w: models[w.model].system_message,
    shell:
        CHEAP
