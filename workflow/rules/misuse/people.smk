# Sheets for people, and what comes back. Once a sheet is filled, it is not drawn again.
labels, answers = settings.misuse.labels, settings.misuse.answers
ISSUED = Path(f"{MISUSE}/tasks/issued")


rule write_development_sheet:
    input:
        corrections=rules.read_corrections.output.corrections,
        prompts=resource("misuse/prompt.yaml"),
    output:
        sheet=f"{MISUSE}/tasks/development.xlsx",
    params:
        how_many=labels.development_items,
        seed=settings.seed,
    shell:
        CHEAP


rule write_audit_sheet:
    input:
        corrections=rules.filter_corrections.output.cognitive,
        prompts=resource("misuse/prompt.yaml"),
    output:
        sheet=f"{MISUSE}/tasks/audit.xlsx",
    params:
        how_many=labels.audit_items,
        seed=settings.seed,
    shell:
        CHEAP


rule tabulate_audit:
    input:
        sheet=filled_labels("audit"),
        cognitive=rules.filter_corrections.output.cognitive,
    output:
        table=f"{MISUSE}/tables/audit.csv",
    params:
        origin=lambda w: sources.origin(labels.source),
    shell:
        CHEAP


rule write_questionnaire:
    input:
        dataset=rules.filter_corrections.output.dataset,
        checks=resource("misuse/checks.tsv"),
    output:
        questions=f"{MISUSE}/tasks/questions.jsonl",
        sheet=f"{MISUSE}/tasks/answers.xlsx",
        upload=f"{MISUSE}/tasks/yahoo.tsv",
    params:
        questionnaire=settings.misuse.questionnaire,
        seed=settings.seed,
        issued=ISSUED,
    shell:
        CHEAP


rule count_answers:
    input:
        sheet=lambda w: sources.table(answers.source, "answers", ".xlsx"),
        questions=lambda w: sources.issued(answers.source, "questions.jsonl", ISSUED),
    output:
        surveyed=f"{MISUSE}/surveyed.parquet",
        table=f"{MISUSE}/tables/respondents.csv",
    params:
        answers=answers,
        origin=lambda w: sources.origin(answers.source),
    shell:
        CHEAP


targets.retire(rules.write_development_sheet.output, labels.source, "development")
targets.retire(rules.write_audit_sheet.output, labels.source, "audit")
targets.retire(rules.write_questionnaire.output, answers.source, "answers")
