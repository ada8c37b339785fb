# Figures under `published` are the paper's, as it prints them. docs/terms.md has the headings.
citation: Arseny Tolmachev and 児玉壮平, 「LLM と分布表現」.
question: >-
  A model can be taught how a group answers a survey from single answers, or from the distribution
  written out. Which recovers the true distribution best, and does noise help on new questions?
settings:
  real: null
  model: Qwen/Qwen2.5-7B-Instruct
  personas: nemotron
  respondents: 10000
  representations: [individual, with_id, answer_probability, several, categorical, moments]
  training:
    steps: 12000
    batch_examples: 5
    accumulated_batches: 8
    learning_rate: 3.0e-05
    most_questions: 20
    lora: {rank: 8, alpha: 16}
    checkpoints: 6
  noise_levels:
    none: {}
    small: {sample_rate: 0.8, logit_deviation: 0.25}
    medium: {sample_rate: 0.5, logit_deviation: 0.5}
    large: {sample_rate: 0.2, logit_deviation: 1}
    full: {dirichlet: 0.8}
also_shown: [model, personas, income, noise, seeds, replicated.seeds, evaluation.test_cells, evaluation.samples]
always_differs: its questions and effect sizes are not public, so ours are different
figures:
  noise:
    title: Distance from the true distribution at each level of noise
    note: Lower is better. The vertical lines are 95% intervals. A run whose output is mostly unreadable has no point.
    terms: [representation, estimate]
  steps:
    title: Distance from the true distribution during training
    note: Lower is better. Each line is the mean over seeds at one level of noise.
    terms: [representation]
tables:
  distance:
    title: Table 3. Distance from the true distribution, and entropy
    rows: [representation, estimate, VALUE]
    columns: [questions, noise]
    values: [l2, entropy, unparsed, note]
    figure: noise
    published:
      - [representation, estimate, questions, noise, l2, entropy]
      - [individual, sampled, seen, none, "0.232", "0.774"]
      - [individual, sampled, seen, small, "0.244", "0.770"]
      - [individual, sampled, seen, medium, "0.237", "0.801"]
      - [individual, sampled, seen, large, "0.238", "0.792"]
      - [individual, sampled, seen, full, "0.340", "0.915"]
      - [individual, sampled, unseen, none, "0.373", "0.865"]
      - [individual, sampled, unseen, small, "0.376", "0.863"]
      - [individual, sampled, unseen, medium, "0.345", "0.888"]
      - [individual, sampled, unseen, large, "0.371", "0.864"]
      - [individual, sampled, unseen, full, "0.329", "0.930"]
      - [with_id, sampled, seen, none, "0.231", "0.792"]
      - [with_id, sampled, seen, small, "0.235", "0.770"]
      - [with_id, sampled, seen, medium, "0.238", "0.781"]
      - [with_id, sampled, seen, large, "0.233", "0.797"]
      - [with_id, sampled, seen, full, "0.345", "0.908"]
      - [with_id, sampled, unseen, none, "0.382", "0.883"]
      - [with_id, sampled, unseen, small, "0.375", "0.856"]
      - [with_id, sampled, unseen, medium, "0.395", "0.878"]
      - [with_id, sampled, unseen, large, "0.370", "0.844"]
      - [with_id, sampled, unseen, full, "0.340", "0.933"]
      - [answer_probability, sampled, seen, none, "0.196", "0.706"]
      - [answer_probability, sampled, seen, small, "0.197", "0.745"]
      - [answer_probability, sampled, seen, medium, "0.191", "0.763"]
      - [answer_probability, sampled, seen, large, "0.204", "0.835"]
      - [answer_probability, sampled, seen, full, "0.318", "0.947"]
      - [answer_probability, sampled, unseen, none, "0.358", "0.873"]
      - [answer_probability, sampled, unseen, small, "0.383", "0.888"]
      - [answer_probability, sampled, unseen, medium, "0.383", "0.865"]
      - [answer_probability, sampled, unseen, large, "0.373", "0.907"]
      - [answer_probability, sampled, unseen, full, "0.339", "0.947"]
      - [several, sampled, seen, none, "0.174", "0.824"]
      - [several, sampled, seen, small, "0.178", "0.808"]
      - [several, sampled, seen, medium, "0.175", "0.829"]
      - [several, sampled, seen, large, "0.177", "0.825"]
      - [several, sampled, seen, full, "0.292", "0.984"]
      - [several, sampled, unseen, none, "0.365", "0.914"]
      - [several, sampled, unseen, small, "0.367", "0.907"]
      - [several, sampled, unseen, medium, "0.354", "0.924"]
      - [several, sampled, unseen, large, "0.360", "0.914"]
      - [several, sampled, unseen, full, "0.326", "0.986"]
      - [categorical, parsed, seen, none, "0.152", "0.894"]
      - [categorical, parsed, seen, small, "0.156", "0.895"]
      - [categorical, parsed, seen, medium, "0.175", "0.907"]
      - [categorical, parsed, seen, large, "0.219", "0.914"]
      - [categorical, parsed, seen, full, "0.457", "0.753"]
      - [categorical, parsed, unseen, none, "0.354", "0.916"]
      - [categorical, parsed, unseen, small, "0.326", "0.938"]
      - [categorical, parsed, unseen, medium, "0.322", "0.943"]
      - [categorical, parsed, unseen, large, "0.353", "0.940"]
      - [categorical, parsed, unseen, full, "0.435", "0.755"]
      - [moments, parsed, seen, none, "0.172", "0.886"]
      - [moments, parsed, seen, small, "0.177", "0.880"]
      - [moments, parsed, seen, medium, "0.194", "0.897"]
      - [moments, parsed, seen, large, "0.220", "0.899"]
      - [moments, parsed, seen, full, "0.433", "0.705"]
      - [moments, parsed, unseen, none, "0.353", "0.889"]
      - [moments, parsed, unseen, small, "0.366", "0.899"]
      - [moments, parsed, unseen, medium, "0.331", "0.913"]
      - [moments, parsed, unseen, large, "0.360", "0.905"]
      - [moments, parsed, unseen, full, "0.476", "0.714"]
  untuned:
    title: Models that were not tuned on the survey
    rows: [questions, model]
    values: [l2, entropy, group_correlation, on_letters, note]
    percent: [on_letters]
  baselines:
    title: Baselines that need no language model
    rows: [questions, baseline]
    values: [l2, entropy, jensen_shannon, wasserstein]
  predictions:
    title: Predicted answers to new questions
    rows: [question, group, option]
    values: [share, unparsed]
    percent: [share, unparsed]
    digits: 1
  respondents:
    title: What was read of the real survey, and what was left out
    rows: [VALUE]
    values: [rows, dropped_missing_attribute, dropped_repeats, respondents, held_out, missing_answers, cells, cells_by_questions_too_small]
