SURVEY, survey = f"{RESULTS}/survey", settings.survey
ANSWERS = f"{SURVEY}/answers.parquet"


include: "survey/answers.smk"
include: "survey/runs.smk"


targets.evidence["survey"] = {"distances": [rules.measure_distances.output.cells]}
