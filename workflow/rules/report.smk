from rashisa.app.ending import Ending

CRITERIA = RESOURCES / "claims.yaml"
EVIDENCE = {
    "misuse": [
        rules.tabulate_misuse.output.by_seed,
        *[rules.count_answers.output.table] * bool(SURVEYED),
    ],
    "style": [rules.tabulate_accuracy.output.all_runs],
    "survey": [rules.measure_distances.output.cells],
    "reading": [rules.fit_conditions.output.fits],
    "negation": [
        *expand(
            rules.count_cues.output.documents,
            detector=detectors,
            dataset=settings.negation.datasets,
        ),
        *[f"{NEGATION}/tables/importance.csv"] * bool(judged),
    ],
}


rule describe_table:
    input:
        result=f"{RESULTS}/{{study}}/tables/{{name}}.csv",
    output:
        markdown=f"{RESULTS}/{{study}}/tables/{{name}}.md",
        latex=f"{RESULTS}/{{study}}/tables/{{name}}.tex",
        provenance=f"{RESULTS}/{{study}}/tables/{{name}}.provenance.json",
    log:
        f"{RESULTS}/report/logs/describe_table/{{study}}/{{name}}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
        gpu=0,
    params:
        layout=lambda w: targets.paper(w.study).tables.get(w.name),
        lineage=lambda w: targets.lineage(f"{RESULTS}/{w.study}/tables/{w.name}.csv"),
    shell:
        CHEAP


rule describe_figure:
    input:
        result=f"{RESULTS}/{{study}}/figures/{{name}}.png",
    output:
        provenance=f"{RESULTS}/{{study}}/figures/{{name}}.provenance.json",
    log:
        f"{RESULTS}/report/logs/describe_figure/{{study}}/{{name}}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=500,
        runtime=10,
        gpu=0,
    params:
        lineage=lambda w: targets.lineage(f"{RESULTS}/{w.study}/figures/{w.name}.png"),
    shell:
        CHEAP


rule judge_claims:
    input:
        criteria=CRITERIA,
        evidence=lambda w: available(EVIDENCE[w.study], needed=False),
    output:
        verdicts=targets.verdicts("{study}"),
    log:
        f"{RESULTS}/report/logs/judge_claims/{{study}}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
        gpu=0,
    params:
        study="{study}",
        module="rashisa.{study}.claims",
        seed=settings.seed,
    shell:
        CHEAP


rule write_report:
    input:
        template=RESOURCES / "report.html.jinja",
        criteria=CRITERIA,
        results=targets.tables(*STUDIES),
        papers=[*map(targets.paper_file, STUDIES), *map(targets.manual_file, STUDIES)],
    output:
        page=f"{RESULTS}/report.html",
        claims=f"{RESULTS}/claims.csv",
    log:
        f"{RESULTS}/report/logs/write_report.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
        gpu=0,
    params:
        run=settings.run,
        studies=targets.studies,
    shell:
        CHEAP


Ending(targets, *rules.write_report.output)
