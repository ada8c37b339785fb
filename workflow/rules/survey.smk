SURVEY, survey = f"{RESULTS}/survey", settings.survey
ANSWERS = f"{SURVEY}/answers.parquet"


include: "survey/answers.smk"
include: "survey/runs.smk"
include: "survey/untuned.smk"


targets.evidence["survey"] = {
    "distances": [rules.measure_distances.output.cells] * bool(survey.runs())
}
targets.check_data(
    *(
        ["read_survey", "choose_cells"]
        if survey.real
        else ["draw_respondents"] * bool(survey.income)
    ),
    *["prepare_new_questions"] * bool(survey.real),
    before={"tune_on_survey": survey_checks},
)
