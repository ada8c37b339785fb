rule write_report:
    input:
        template=RESOURCES / "report.html.jinja",
        tables=targets.tables(*STUDIES),
    output:
        page=f"{RESULTS}/report.html",
    log:
        f"{RESULTS}/report/logs/write_report.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=1000,
        runtime=5,
        gpu=0,
    params:
        run=settings.run,
        statuses=targets.all_statuses,
    shell:
        CHEAP
