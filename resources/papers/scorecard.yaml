# The scorecard is no paper's, so it has no citation, no settings to keep and no claims.
question: How close does each model come to people, on the measures of all five studies?
figures:
  scorecard: Each model's place between a trivial baseline and people
  curves: The measures over the steps of training
tables:
  scorecard:
    title: The scorecard
    rows: [study, measure, model, step]
    values: {value: Value, baseline: Baseline, human: People, n: n, note: Note}
