# These rules run on the login node, because compute nodes are often offline.


rule download:
    output:
        file=f"{sources.downloads}/{{source}}/{{file}}",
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
    params:
        source=lambda w: models[w.model].source,
        revision=lambda w: models[w.model].revision,
        dtype=lambda w: models[w.model].dtype,
        trust_remote_code=lambda w: models[w.model].trust_remote_code,
        system_message=lambda w: models[w.model].system_message,
        unkeyed=models.earlier_pin,
    shell:
        CHEAP
