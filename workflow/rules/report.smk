rule describe_table:
    input:
        result=f"{RESULTS}/{{study}}/tables/{{name}}.csv",
        terms=targets.terms,
    output:
        markdown=f"{RESULTS}/{{study}}/tables/{{name}}.md",
        latex=f"{RESULTS}/{{study}}/tables/{{name}}.tex",
        provenance=f"{RESULTS}/{{study}}/tables/{{name}}.provenance.json",
    params:
        study="{study}",
        layout=lambda w: in_order(targets.paper(w.study).tables.get(w.name)),
        lineage=lambda w: targets.lineage(f"{RESULTS}/{w.study}/tables/{w.name}.csv"),
    shell:
        CHEAP


rule describe_figure:
    input:
        result=f"{RESULTS}/{{study}}/figures/{{name}}.png",
    output:
        provenance=f"{RESULTS}/{{study}}/figures/{{name}}.provenance.json",
    params:
        lineage=lambda w: targets.lineage(f"{RESULTS}/{w.study}/figures/{w.name}.png"),
    shell:
        CHEAP


rule judge_claims:
    input:
        unpack(targets.evidence_for),
    output:
        verdicts=targets.verdicts("{study}"),
    params:
        criteria=lambda w: in_order(targets.criteria),
        study="{study}",
        module="rashisa.{study}.claims",
        seed=settings.seed,
    shell:
        CHEAP


rule write_report:
    input:
        templates=targets.templates,
        results=targets.tables(*targets.reported),
        terms=targets.terms,
        manuals=targets.manuals,
    output:
        page=targets.report,
        claims=targets.claims,
    params:
        criteria=lambda w: in_order(targets.criteria),
        run=settings.run,
        studies=targets.studies,
        module=targets.cited_rows,
    shell:
        CHEAP
