# Sheets for people, and what comes back. Once a sheet is filled, it is not drawn again.
from rashisa.misuse.settings import Exclusions

answers = settings.misuse.answers
answered = sources.table(answers.source, answers, "answers", ".xlsx", FILL_IN)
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
        sheets=audit.files,
        cognitive=rules.filter_corrections.output.cognitive,
    output:
        table=f"{MISUSE}/tables/audit.csv",
    params:
        parsing=audit.parsing,
        origin=audit.origin,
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
        sheets=answered.files,
        questions=lambda w: sources.issued(answers.source, "questions.jsonl", ISSUED),
    output:
        surveyed=f"{MISUSE}/surveyed.parquet",
        table=f"{MISUSE}/tables/respondents.csv",
    params:
        exclusions=answers.part(Exclusions),
        parsing=answered.parsing,
        origin=answered.origin,
    shell:
        CHEAP


targets.retire(rules.write_development_sheet.output, development.is_there)
targets.retire(rules.write_audit_sheet.output, audit.is_there)
targets.retire(rules.write_questionnaire.output, answered.is_there)
