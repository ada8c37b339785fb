# The scorecard belongs to no paper, so it has no citation, no settings to keep and no claims.
question: How close does each model come to people, on the measures of the five studies?
figures:
  scorecard:
    title: "The scorecard: from a trivial baseline to people"
    note: >-
      Further to the right is more like people. A dot is a model's value, and its line is the 95% interval.
      A series of checkpoints is shown at its last step.
  curves:
    title: The scorecard over the steps of training
    note: People are at the top of each panel, so some axes run downwards. The bands are 95% intervals.
tables:
  scorecard:
    title: Each model's values
    rows: [study, measure, model, step]
    values: [value, baseline, human, n, note]
    figure: scorecard
  differences:
    title: Paired differences between models
    rows: [measure, model, step, minus, minus_step]
    values: [difference, units]
