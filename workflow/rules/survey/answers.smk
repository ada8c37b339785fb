# Simulate or read the respondents' answers, and choose the cells that models are asked about.
from rashisa.files.settings import OwnFiles
from rashisa.survey.settings import Design


def survey_origin(_wildcards):
    return real_answers.origin() if survey.real else "simulated"


def persona_files(_wildcards):
    if survey.personas == "margins":
        return [resource("survey/margins.yaml")]
    return sources.files("personas")


def what_it_needs(columns):
    return f"It needs {columns}, as docs/survey.md describes."


def survey_tables(real):
    """The answers and the questions of a real survey."""
    needs = what_it_needs("a column for each attribute and question")
    answers = sources.table(real.source, real, "answers", needs=needs)
    if real.question_file:
        return answers, sources.resource_table(real.question_file, OwnFiles())
    needs = what_it_needs("question and options")
    return answers, sources.table(real.source, real, "questions", needs=needs, is_main=False)


if real := survey.real:
    real_answers, real_questions = survey_tables(real)

    rule read_survey:
        input:
            questions=[] if real.questions else real_questions.files,
            sheets=real_answers.files,
        output:
            answers=ANSWERS,
            counts=f"{SURVEY}/counts.parquet",
        params:
            design=real.part(Design),
            parsing=real_answers.parsing,
            of_questions=real_questions.parsing,
            seed=settings.seed,
        shell:
            LARGE

    rule tabulate_respondents:
        input:
            counts=rules.read_survey.output.counts,
        output:
            table=f"{SURVEY}/tables/respondents.csv",
        params:
            origin=survey_origin,
        shell:
            CHEAP

else:
    income = sources.resource_table("survey/income.tsv", OwnFiles())
    if own := survey.income:
        income = sources.table(own.source, own, "income", needs=what_it_needs("income and weight"))

    rule draw_respondents:
        input:
            personas=persona_files,
            attributes=resource("survey/attributes.yaml"),
            income=income.files,
        output:
            table=f"{SURVEY}/respondents.parquet",
        params:
            parsing=income.parsing,
            kind=survey.personas,
            how_many=survey.respondents,
            seed=settings.seed,
        shell:
            CHEAP

    rule simulate_answers:
        input:
            respondents=rules.draw_respondents.output.table,
            questions=resource("survey/questions.yaml"),
            rules=resource("survey/rules.yaml"),
        output:
            answers=ANSWERS,
        params:
            seed=settings.seed,
        shell:
            CHEAP


rule choose_cells:
    input:
        answers=ANSWERS,
    output:
        asked=f"{SURVEY}/asked/evaluated.parquet",
        truths=f"{SURVEY}/truths.parquet",
    params:
        test=survey.evaluation.test_cells,
        validation=survey.evaluation.validation_cells,
        seed=settings.seed,
    shell:
        CHEAP


rule tabulate_baselines:
    input:
        answers=ANSWERS,
        truths=rules.choose_cells.output.truths,
    output:
        table=f"{SURVEY}/tables/baselines.csv",
    params:
        samples=survey.evaluation.samples,
        origin=survey_origin,
        seed=settings.seed,
    shell:
        CHEAP
